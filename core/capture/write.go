package capture

import "time"

// Append writes a record, and returns the Seq that it gave it. If the write
// fails it returns 0, and the next one that succeeds begins with a gap record.
func (s *Store) Append(record Record) int64 {
	if !s.begin() {
		return 0
	}
	defer s.writing.Unlock()
	if seq := s.add(record); s.commit() {
		return seq
	}
	return 0
}

// AppendBatch is Append for several records that share one write. Fill hands each
// to add, which returns its Seq, and must not call the store. If the result is
// false none of them was written, and their Seqs will be given again.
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
	// lines belong at offset. What comes before is written, but not yet part of the capture.
	lines  []byte
	offset int64
	err    error
}

// begin takes the writer's turn, unless the store cannot be written.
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
	if b.lines = appendLine(b.lines, &record, s.spill); len(b.lines) > blockSize {
		b.lines = s.spill(b.lines)
	}
	return record.Seq
}

// spill writes lines, and returns their memory to be filled again.
func (s *Store) spill(lines []byte) []byte {
	b := &s.batch
	if b.err == nil {
		_, b.err = s.file.WriteAt(lines, b.offset)
	}
	if b.offset += int64(len(lines)); cap(lines) > 4*blockSize {
		return nil
	}
	return lines[:0]
}

// commit makes the batch part of the capture, or counts it as lost.
func (s *Store) commit() bool {
	b := &s.batch
	if b.lines = s.spill(b.lines); b.err != nil {
		// If this fails too, the next line overwrites the fragment.
		_ = s.file.Truncate(s.end)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.announce()
	if s.lostErr = b.err; b.err != nil {
		s.lost += int64(len(b.starts)) - min(s.lost, 1) // the gap record is no loss
		return false
	}
	for _, start := range b.starts {
		s.starts.Append(start)
	}
	s.end, s.lost = b.offset, 0
	return true
}
