package capture

import "time"

// Append writes a record, and returns its Seq. If the write
// fails it returns 0, and the next one that succeeds begins with a gap record.
func (s *Store) Append(record Record) int64 {
	if !s.begin() {
		return 0
	}
	defer s.writing.Unlock()
	seq := s.add(record)
	written := s.commit()
	if !written {
		return 0
	}
	return seq
}

// AppendBatch writes several records at once. Fill passes each to add, which
// returns its Seq. Fill must not call the store. If the result is false, no
// record was written and their Seqs will be reused.
func (s *Store) AppendBatch(fill func(add func(Record) int64)) bool {
	if !s.begin() {
		fill(func(Record) int64 { return 0 })
		return false
	}
	defer s.writing.Unlock()
	fill(s.add)
	return s.commit()
}

// batch is the lines that are on their way to the file.
type batch struct {
	starts []int64
	// lines will be written at offset. Earlier lines of the batch are in the file, but not committed.
	lines  []byte
	offset int64
	err    error
}

// begin locks s.writing and starts a batch. It returns false, with no lock, if the store cannot be written.
func (s *Store) begin() bool {
	if s == nil || !s.writable {
		return false
	}
	s.writing.Lock()
	if s.closed {
		s.writing.Unlock()
		return false
	}
	s.startBatch()
	return true
}

func (s *Store) startBatch() {
	s.batch = batch{starts: s.batch.starts[:0], lines: s.batch.lines[:0], offset: s.end}
	if s.lost > 0 {
		s.add(Record{Kind: KindGap, Lost: s.lost, Error: s.lostErr.Error()})
	}
}

func (s *Store) add(record Record) int64 {
	b := &s.batch
	b.starts = append(b.starts, b.offset+int64(len(b.lines)))
	record.Seq = int64(s.starts.Len() + len(b.starts))
	if record.Exchange == NewExchange {
		record.Exchange = record.Seq
	}
	if record.Time.IsZero() {
		record.Time = time.Now()
	}
	b.lines = appendLine(b.lines, &record, s.flush)
	if len(b.lines) > blockSize {
		b.lines = s.flush(b.lines)
	}
	return record.Seq
}

// flush writes lines, and returns the emptied buffer unless it has grown too large to keep.
func (s *Store) flush(lines []byte) []byte {
	b := &s.batch
	if b.err == nil {
		_, b.err = s.file.WriteAt(lines, b.offset)
	}
	b.offset += int64(len(lines))
	if cap(lines) > 4*blockSize {
		return nil
	}
	return lines[:0]
}

// commit makes the batch part of the capture, or counts it as lost.
func (s *Store) commit() bool {
	b := &s.batch
	b.lines = s.flush(b.lines)
	if b.err != nil {
		// If this fails too, the next line overwrites the fragment.
		_ = s.file.Truncate(s.end)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.notifyChanged()
	s.lostErr = b.err
	if b.err != nil {
		dropped := int64(len(b.starts)) - min(s.lost, 1) // not counting the batch's gap record
		s.lost += dropped
		s.totalLost += dropped
		s.lastLossErr = b.err
		return false
	}
	for _, start := range b.starts {
		s.starts.Append(start)
	}
	s.end = b.offset
	s.lost = 0
	return true
}
