package capture

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/google/uuid"

	"mcploupe/internal/rawjson"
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

	mu      sync.Mutex
	starts  []int64 // where each record's line begins
	end     int64   // where the last whole line ends
	lost    int64   // records dropped since the last good write
	lostErr error
	grown   chan struct{}
	closed  bool
}

// Create opens a capture for writing, readable by its owner only. It adds to
// an existing capture, and refuses to touch a file that is anything else.
func Create(path string) (*Store, error) {
	handle, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot write the capture: %w", err)
	}
	store := &Store{path: path, file: handle, writable: true}
	if err := store.prepare(handle); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot write the capture %s: %w", path, err), handle.Close())
	}
	return store, nil
}

func (s *Store) prepare(handle *os.File) error {
	if err := lock(handle); err != nil {
		return err
	}
	info, err := handle.Stat()
	if err != nil {
		return err
	}
	if info.Size() == 0 {
		head := header{Format: formatName, Version: formatVersion, ID: uuid.NewString(), Created: time.Now()}
		if err := s.write(append(rawjson.MustEncode(head), '\n')); err != nil {
			return err
		}
		return handle.Chmod(0o600)
	}
	if err := s.index(); err != nil {
		return err
	}
	if s.end < info.Size() {
		// End the line that a crash cut short, so that the next record stands alone.
		if _, err := handle.WriteAt([]byte("\n"), info.Size()); err != nil {
			return err
		}
	}
	return s.index()
}

// Path returns the name of the file.
func (s *Store) Path() string { return s.path }

// Append writes a record, and returns the Seq that it gave it. If the write
// fails it returns 0, and the next one that succeeds begins with a gap record.
func (s *Store) Append(record Record) int64 {
	if s == nil {
		return 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.writable || s.closed {
		return 0
	}
	if record.Time.IsZero() {
		record.Time = time.Now()
	}
	seq, err := int64(0), s.writeGap()
	if err == nil {
		seq, err = s.writeRecord(record)
	}
	if err != nil {
		s.lost++
		s.lostErr = err
	}
	s.announce()
	return seq
}

func (s *Store) writeGap() error {
	if s.lost == 0 {
		return nil
	}
	_, err := s.writeRecord(Record{Time: time.Now(), Kind: KindGap, Lost: s.lost, Error: s.lostErr.Error()})
	if err == nil {
		s.lost, s.lostErr = 0, nil
	}
	return err
}

func (s *Store) writeRecord(record Record) (int64, error) {
	record.Seq = int64(len(s.starts)) + 1
	if record.Exchange == NewExchange {
		record.Exchange = record.Seq
	}
	start := s.end
	if err := s.write(appendLine(nil, record)); err != nil {
		return 0, err
	}
	s.starts = append(s.starts, start)
	return record.Seq, nil
}

func (s *Store) write(line []byte) error {
	if _, err := s.file.WriteAt(line, s.end); err != nil {
		// If this fails too, the next line overwrites the fragment.
		_ = s.file.Truncate(s.end)
		return err
	}
	s.end += int64(len(line))
	return nil
}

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

func (s *Store) announce() {
	if s.grown != nil {
		close(s.grown)
		s.grown = nil
	}
}

// Close closes the file. It reports records that were lost and have no gap record.
func (s *Store) Close() error {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	err := s.writeGap()
	if err != nil {
		err = fmt.Errorf("the last %d records are missing from %s: %w", s.lost, s.path, err)
	}
	return errors.Join(err, s.file.Close())
}
