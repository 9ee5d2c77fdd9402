package capture

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/google/uuid"

	"mcploupe/internal/base/chunked"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// file is what a store needs of an *os.File; tests put a full disk behind it.
type file interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Truncate(size int64) error
}

// Store is a capture file and an index of its lines. It is safe for concurrent
// use. Appending to a nil *Store does nothing.
type Store struct {
	path     string
	file     file
	writable bool

	// writing is held while the file is written or indexed, which can be slow.
	writing sync.Mutex
	batch   batch
	closed  bool
	// lost counts the records dropped since the last good write, and totalLost all of them.
	lost, totalLost int64
	lastLossErr     error

	// mu is never held during I/O. Changing starts, end or lostErr takes both locks.
	mu      sync.Mutex
	starts  chunked.List[int64] // where each record's line begins
	end     int64               // where the last whole line ends
	lostErr error
	grown   chan struct{}
}

// Create opens a capture for writing, readable by its owner only. It adds to
// an existing capture, and refuses to touch a file that is anything else.
func Create(path string) (*Store, error) {
	handle, err := openRegular(path, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return nil, fmt.Errorf("cannot write the capture: %w", err)
	}
	store := &Store{path: path, file: handle, writable: true}
	if err := store.prepare(handle); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot write the capture %s: %w", path, err), handle.Close())
	}
	return store, nil
}

// openRegular refuses pipes and devices, since records are read back by their offset.
func openRegular(path string, flags int) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return os.OpenFile(path, flags, 0o600)
}

// prepare locks the file, and writes its header or indexes its records.
func (s *Store) prepare(handle *os.File) error {
	// A file system without locks is used as it is.
	if err := lock(handle); errors.Is(err, errLocked) {
		return err
	}
	info, err := handle.Stat()
	if err != nil {
		return err
	}
	if info.Size() == 0 {
		head := header{Format: formatName, Version: formatVersion, ID: uuid.NewString(), Created: time.Now(), State: stateOpen}
		line := append(rawjson.MustEncode(head), '\n')
		if _, err := handle.WriteAt(line, 0); err != nil {
			return errors.Join(err, handle.Truncate(0))
		}
		s.end = int64(len(line))
		return handle.Chmod(0o600)
	}
	if err := s.index(wholeFile); err != nil {
		return err
	}
	if err := s.endLastLine(info.Size()); err != nil {
		return err
	}
	return s.reopen()
}

// endLastLine ends a line that a crash or an editor cut short, so that the next record stands alone.
func (s *Store) endLastLine(size int64) error {
	var last [1]byte
	if _, err := s.file.ReadAt(last[:], size-1); err != nil || last[0] == '\n' {
		return err
	}
	if _, err := s.file.WriteAt([]byte("\n"), size); err != nil {
		return err
	}
	return s.index(wholeFile)
}

// Path returns the name of the file.
func (s *Store) Path() string { return s.path }

// Err returns why records are being lost at present, or nil.
func (s *Store) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lostErr
}

// Changed returns a channel that is closed at the next change of Len or Err.
func (s *Store) Changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.grown == nil {
		s.grown = make(chan struct{})
	}
	return s.grown
}

func (s *Store) notifyChanged() {
	if s.grown != nil {
		close(s.grown)
		s.grown = nil
	}
}

// Close closes the file. It reports how many records could not be written, if any.
func (s *Store) Close() error {
	if s == nil {
		return nil
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	var err error
	if s.writable {
		err = s.finish()
	}
	return errors.Join(err, s.file.Close())
}

// finish marks the capture as ended cleanly, unless its last records are lost and no gap record says so.
func (s *Store) finish() (err error) {
	if s.lost > 0 {
		s.startBatch() // which adds the gap record
		s.commit()
	}
	if s.lost == 0 {
		_, err = s.setState(stateDone)
	}
	if s.totalLost > 0 {
		return fmt.Errorf("%s is missing %s: %w", s.path, human.Count(s.totalLost, "record"), s.lastLossErr)
	}
	return err
}
