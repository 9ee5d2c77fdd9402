package capture

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"mcploupe/internal/base/rawjson"
)

// maxLine is above what the largest message becomes once it is escaped.
const maxLine = 1 << 30

const (
	// indexStep is how many records are added to the index at a time.
	indexStep = 1024
	wholeFile = math.MaxInt
)

// Open reads a capture up to its last whole record.
func Open(path string) (*Store, error) { return open(path, wholeFile) }

// OpenStart is Open for the first records only, so it is quick however large the file is. Refresh reads the rest.
func OpenStart(path string) (*Store, error) { return open(path, indexStep) }

func open(path string, maxRecords int) (*Store, error) {
	handle, err := openRegular(path, os.O_RDONLY)
	if err != nil {
		return nil, fmt.Errorf("cannot open the capture: %w", err)
	}
	store := &Store{path: path, file: handle}
	if err := store.index(maxRecords); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open %s: %w", path, err), handle.Close())
	}
	return store, nil
}

// Refresh reads the records that are not indexed yet, such as those that another process has added.
func (s *Store) Refresh() error {
	if s.writable {
		return nil
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.index(wholeFile)
}

// index finds the lines after s.end without decoding them, until the index has maxRecords.
func (s *Store) index(maxRecords int) error {
	if s.end == 0 {
		if err := s.readHeader(); err != nil {
			return err
		}
	}
	reader := bufio.NewReaderSize(io.NewSectionReader(s.file, s.end, math.MaxInt64-s.end), 64<<10)
	var starts []int64
	var length int64 // of the current line
	var last byte    // the current line's last byte that is not white space
	end := s.end
	defer func() { s.extend(starts, end) }()
	for {
		piece, err := reader.ReadSlice('\n')
		length += int64(len(piece))
		if text := bytes.TrimSpace(piece); len(text) > 0 {
			last = text[len(text)-1]
		}
		switch {
		case length > maxLine:
			return fmt.Errorf("the line after record %d is longer than the limit of 1 GiB", s.starts.Len()+len(starts))
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case errors.Is(err, io.EOF):
			// A last record is whole without its newline, which editors may strip.
			if last != '}' || !s.holdsJSON(end, length) {
				return nil
			}
		case err != nil:
			return err
		}
		if last != 0 {
			starts = append(starts, end)
		}
		end += length
		if err != nil {
			return nil
		}
		if len(starts) == indexStep {
			s.extend(starts, end)
			starts = starts[:0]
			if s.starts.Len() >= maxRecords {
				return nil
			}
		}
		length = 0
		last = 0
	}
}

// extend adds lines to the index.
func (s *Store) extend(starts []int64, end int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, start := range starts {
		s.starts.Append(start)
	}
	s.end = end
	if len(starts) > 0 {
		s.notifyChanged()
	}
}

func (s *Store) holdsJSON(start, length int64) bool {
	line := make([]byte, length)
	_, err := s.file.ReadAt(line, start)
	return err == nil && rawjson.Valid(line)
}

func (s *Store) headerLine() ([]byte, error) {
	line, err := bufio.NewReader(io.NewSectionReader(s.file, 0, maxHeader)).ReadBytes('\n')
	if errors.Is(err, io.EOF) {
		return line, nil
	}
	return line, err
}

func (s *Store) readHeader() error {
	line, err := s.headerLine()
	if err != nil {
		return err
	}
	if len(line) == 0 {
		return errors.New("the file is empty")
	}
	if err := checkHeader(line); err != nil {
		return err
	}
	s.end = int64(len(line))
	return nil
}
