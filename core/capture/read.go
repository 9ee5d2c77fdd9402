package capture

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"mcploupe/internal/rawjson"
)

// maxLine is above what the largest message becomes once it is escaped.
const maxLine = 1 << 30

// Open reads a capture up to its last whole record.
func Open(path string) (*Store, error) {
	handle, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot open the capture: %w", err)
	}
	store := &Store{path: path, file: handle}
	if err := store.index(); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open %s: %w", path, err), handle.Close())
	}
	return store, nil
}

// Refresh takes in the records that another process has added since.
func (s *Store) Refresh() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.writable {
		return nil
	}
	before := len(s.starts)
	err := s.index()
	if len(s.starts) > before {
		s.announce()
	}
	return err
}

// index finds the lines after s.end without decoding them.
func (s *Store) index() error {
	if s.end == 0 {
		if err := s.readHeader(); err != nil {
			return err
		}
	}
	reader := bufio.NewReaderSize(io.NewSectionReader(s.file, s.end, math.MaxInt64-s.end), 64<<10)
	var length int64
	var last byte
	for {
		piece, err := reader.ReadSlice('\n')
		length += int64(len(piece))
		if text := bytes.TrimSpace(piece); len(text) > 0 {
			last = text[len(text)-1]
		}
		switch {
		case length > maxLine:
			return fmt.Errorf("the line after record %d is longer than the limit of 1 GiB", len(s.starts))
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case errors.Is(err, io.EOF):
			// A last record is whole without its newline, which editors may strip.
			if last != '}' || !s.holdsJSON(s.end, length) {
				return nil
			}
		case err != nil:
			return err
		}
		if last != 0 {
			s.starts = append(s.starts, s.end)
		}
		s.end += length
		if err != nil {
			return s.endLine()
		}
		length, last = 0, 0
	}
}

// endLine gives a last line its missing newline before records are added.
func (s *Store) endLine() error {
	if !s.writable {
		return nil
	}
	return s.write([]byte("\n"))
}

func (s *Store) holdsJSON(start, length int64) bool {
	line := make([]byte, length)
	_, err := s.file.ReadAt(line, start)
	return err == nil && rawjson.Valid(line)
}

func (s *Store) readHeader() error {
	line, err := bufio.NewReaderSize(io.NewSectionReader(s.file, 0, maxHeader), maxHeader).ReadSlice('\n')
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		return err
	}
	if len(line) == 0 {
		return errors.New("the file is empty")
	}
	if err := checkHeader(line); err != nil {
		return err
	}
	s.end = int64(len(line))
	if err != nil {
		return s.endLine()
	}
	return nil
}

// Len returns the number of records.
func (s *Store) Len() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return int64(len(s.starts))
}

// Line returns a record as it stands in the file, with any fields that this
// release does not know. Positions count from 1, and equal Seq in a file that
// nobody has edited.
func (s *Store) Line(position int64) ([]byte, error) {
	s.mu.Lock()
	count := int64(len(s.starts))
	if position < 1 || position > count {
		s.mu.Unlock()
		return nil, fmt.Errorf("the capture has no record %d", position)
	}
	start, end := s.starts[position-1], s.end
	if position < count {
		end = s.starts[position]
	}
	s.mu.Unlock()

	line := make([]byte, end-start)
	if _, err := s.file.ReadAt(line, start); err != nil {
		return nil, fmt.Errorf("cannot read record %d of %s: %w", position, s.path, err)
	}
	return bytes.TrimSpace(line), nil
}

// Record reads the record at a position, counted as for Line.
func (s *Store) Record(position int64) (Record, error) {
	line, err := s.Line(position)
	if err != nil {
		return Record{}, err
	}
	return decodeLine(line, position), nil
}

// WriteTo copies the capture, up to its last whole record.
func (s *Store) WriteTo(w io.Writer) (int64, error) {
	s.mu.Lock()
	end := s.end
	s.mu.Unlock()
	return io.Copy(w, io.NewSectionReader(s.file, 0, end))
}

// Head reads a few records from the start of a capture, without indexing it.
// It stops early at a large record.
func Head(path string, count int) (records []Record, err error) {
	handle, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = handle.Close() }()
	lines := bufio.NewScanner(handle)
	lines.Scan()
	if err := checkHeader(lines.Bytes()); err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, err)
	}
	for len(records) < count && lines.Scan() {
		records = append(records, decodeLine(lines.Bytes(), int64(len(records)+1)))
	}
	return records, nil
}
