package capture

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
)

// blockSize is about how much is read or written at a time.
const blockSize = 256 << 10

// Len returns the number of records.
func (s *Store) Len() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return int64(s.starts.Len())
}

// Line returns a record as it stands in the file, with any fields that this
// release does not know. Positions count from 1, and equal Seq in a file that
// nobody has edited.
func (s *Store) Line(position int64) ([]byte, error) {
	block, _, err := s.readBlock(position, 1, nil)
	return bytes.TrimSpace(block), err
}

// Lines returns up to limit lines from a position on, as many as fit in one read.
// They come as one text, which reuses buffer if that is large enough.
func (s *Store) Lines(position int64, limit int, buffer []byte) (text []byte, count int, err error) {
	text, ends, err := s.readBlock(position, limit, buffer)
	return text, len(ends), err
}

// Record reads the record at a position, counted as for Line.
func (s *Store) Record(position int64) (Record, error) {
	var one [1]Record
	_, err := s.ReadRecords(position, one[:])
	return one[0], err
}

// ReadRecords fills records from a position on, with as many as fit in one read,
// and returns their number. Their Raw fields share one block of memory.
func (s *Store) ReadRecords(position int64, records []Record) (int, error) {
	block, ends, err := s.readBlock(position, len(records), nil)
	if err != nil {
		return 0, err
	}
	var decoder quickDecoder
	start := 0
	for i, end := range ends {
		decoded := decoder.decode(bytes.TrimSpace(block[start:end:end]), &records[i])
		if !decoded {
			// The decoder may have overwritten the line, so read it again.
			line, err := s.Line(position + int64(i))
			if err != nil {
				return i, err
			}
			records[i] = decodeLine(line, position+int64(i))
		}
		start = end
	}
	return len(ends), nil
}

// readBlock reads at most limit lines, and says where each ends.
func (s *Store) readBlock(position int64, limit int, buffer []byte) (block []byte, ends []int, err error) {
	start, ends := s.locate(position, limit)
	if len(ends) == 0 {
		return nil, nil, fmt.Errorf("the capture has no record %d", position)
	}
	size := ends[len(ends)-1]
	block = slices.Grow(buffer[:0], size)[:size]
	if _, err := s.file.ReadAt(block, start); err != nil {
		return nil, nil, fmt.Errorf("cannot read record %d of %s: %w", position, s.path, err)
	}
	return block, ends, nil
}

func (s *Store) locate(position int64, limit int) (start int64, ends []int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	count := s.starts.Len()
	if position < 1 || position > int64(count) {
		return 0, nil
	}
	next := int(position)
	start = *s.starts.At(next - 1)
	ends = make([]int, 0, min(limit, count-next+1))
	for end := start; len(ends) < cap(ends) && end-start < blockSize; next++ {
		end = s.end
		if next < count {
			end = *s.starts.At(next)
		}
		ends = append(ends, int(end-start))
	}
	return start, ends
}

// WriteTo copies the capture, up to its last whole record. The copy of a live capture counts as ended cleanly.
func (s *Store) WriteTo(w io.Writer) (int64, error) {
	s.mu.Lock()
	end := s.end
	s.mu.Unlock()
	line, err := s.headerLine()
	if err != nil {
		return 0, err
	}
	state, offset := findState(line)
	if state == stateOpen && !s.Interrupted() {
		copy(line[offset:], stateDone)
	}
	records := io.NewSectionReader(s.file, int64(len(line)), max(end-int64(len(line)), 0))
	return io.Copy(w, io.MultiReader(bytes.NewReader(line), records))
}

// Head reads a few records from the start of a capture, without indexing it.
// It stops early at a large record.
func Head(path string, count int) (records []Record, err error) {
	handle, err := openRegular(path, os.O_RDONLY)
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
