package eventlog

import (
	"bytes"
	"encoding/binary"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"mcploupe/core/capture"
)

// matcher applies a filter to the rows of one table.
type matcher struct {
	filter Filter
	// found has, for each text of the filter, the positions of the records that contain it.
	found []bitset
}

func newMatcher(filter Filter, records int64) *matcher {
	m := &matcher{filter: filter}
	for range filter.texts {
		m.found = append(m.found, newBitset(int(records)+1))
	}
	return m
}

// scan looks for the filter's texts in a record's bytes. It may turn the bytes to lower case.
func (m *matcher) scan(position int64, raw []byte) {
	if len(m.found) == 0 {
		return
	}
	raw = lower(raw)
	for i, text := range m.filter.texts {
		if bytes.Contains(raw, text.lowered) {
			m.found[i].set(int(position), true)
		}
	}
}

// search scans the records up to last, on every core. One that cannot be read matches no text.
func (m *matcher) search(store *capture.Store, last int64, cancelled func() bool) {
	if len(m.found) == 0 {
		return
	}
	needles := m.needles()
	forEachGroup(int(last)+1, cancelled, func() func(from, to int) {
		records := make([]capture.Record, blockRecords)
		var buffer []byte
		return func(from, to int) {
			for from = max(from, 1); from < to && !cancelled(); {
				lines, count, err := store.Lines(int64(from), min(blockRecords, to-from), buffer)
				if err != nil {
					return
				}
				buffer = lines
				if mayMatch(lines, needles) {
					read, _ := store.ReadRecords(int64(from), records[:count])
					for i := range read {
						m.scan(int64(from+i), records[i].Raw)
					}
				}
				from += count
			}
		}
	})
}

// needles returns what to look for in undecoded lines: for each text, its longest piece that JSON does not escape.
func (m *matcher) needles() [][]byte {
	needles := [][]byte{[]byte(`\u`)} // any character may be written this way
	escaped := func(char rune) bool { return char < ' ' || strings.ContainsRune(`"\/`, char) || char == utf8.RuneError }
	for _, text := range m.filter.texts {
		pieces := append(bytes.FieldsFunc(text.lowered, escaped), nil)
		needles = append(needles, slices.MaxFunc(pieces, func(a, b []byte) int { return len(a) - len(b) }))
	}
	return needles
}

// mayMatch reports whether lines of the file are worth decoding. It may turn them to lower case.
func mayMatch(lines []byte, needles [][]byte) bool {
	if bytes.Contains(lines, []byte(`Base64"`)) {
		return true
	}
	lines = lower(lines)
	return slices.ContainsFunc(needles, func(needle []byte) bool { return containsByRarestByte(lines, needle) })
}

// containsByRarestByte is bytes.Contains, which stops at each occurrence of the needle's first byte.
// That is slow for a backslash in escaped JSON: see the filter by text in the capture row of make bench.
func containsByRarestByte(text, needle []byte) bool {
	if len(needle) == 0 {
		return true
	}
	sample := text[:min(len(text), 4<<10)]
	count := func(at int) int { return bytes.Count(sample, needle[at:at+1]) }
	rarest := 0
	for at := range needle {
		if count(at) < count(rarest) {
			rarest = at
		}
	}
	for len(text) >= len(needle) {
		start := bytes.IndexByte(text[rarest:], needle[rarest])
		if start < 0 {
			return false
		}
		if text[start] == needle[0] && bytes.HasPrefix(text[start:], needle) {
			return true
		}
		text = text[start+1:]
	}
	return false
}

// scratch holds the buffers that one goroutine reuses for each row.
type scratch struct {
	more  []int64
	steps []Step
	label []byte
}

// passes tests the row at an index. Row holds its rowFields.
func (m *matcher) passes(rows *packedRows, index int, row *Row, buffers *scratch) bool {
	if len(m.found) > 0 {
		buffers.more = rows.appendMore(buffers.more[:0], index)
		row.More = buffers.more
	}
	if m.filter.readsSteps {
		buffers.steps = rows.appendSteps(buffers.steps[:0], index)
		row.Steps = buffers.steps
	}
	return m.matches(row, buffers)
}

func (m *matcher) matches(row *Row, buffers *scratch) bool {
	if !m.filter.matchesKeys(row) {
		return false
	}
	for i, text := range m.filter.texts {
		inRecord := func(position int64) bool { return m.found[i].has(int(position)) }
		found := inRecord(row.Position) || slices.ContainsFunc(row.More, inRecord) ||
			bytes.Contains(buffers.lowerLabel(row), text.lowered)
		if found == text.negated {
			return false
		}
	}
	return true
}

// lowerLabel returns the row's title, sign and summary in lower case.
func (s *scratch) lowerLabel(row *Row) []byte {
	label := append(s.label[:0], row.Method...)
	if row.Method != "" && row.Name != "" {
		label = append(label, ' ')
	}
	label = append(append(label, row.Name...), ' ')
	label = append(append(label, row.Sign()...), ' ')
	s.label = append(label, row.Summary...)
	return lower(s.label)
}

// lower is bytes.ToLower, in place as long as no letter beyond ASCII has to change. It works on
// eight bytes at a time, which the capture row of make bench needs for its filter by text.
func lower(text []byte) []byte {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for i := 0; i < len(text); {
		for ; i+8 <= len(text); i += 8 {
			word := binary.LittleEndian.Uint64(text[i : i+8])
			if word&highs != 0 {
				break
			}
			// Each sum carries into a byte's high bit: the first from 'A' up, the second past 'Z'.
			capitals := (word + (0x80-'A')*ones) &^ (word + (0x7f-'Z')*ones) & highs
			binary.LittleEndian.PutUint64(text[i:i+8], word|capitals>>2)
		}
		if i == len(text) {
			break
		}
		if text[i] < utf8.RuneSelf {
			if 'A' <= text[i] && text[i] <= 'Z' {
				text[i] += 'a' - 'A'
			}
			i++
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		i += size
		if size == 1 || unicode.ToLower(r) != r {
			return bytes.ToLower(text)
		}
	}
	return text
}

// forEachGroup divides the numbers below count among workers, one bitset group at a time.
func forEachGroup(count int, cancelled func() bool, newWorker func() func(from, to int)) {
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count/groupSize+1) {
		workers.Go(func() {
			for work := newWorker(); !cancelled(); {
				from := int(taken.Add(groupSize)) - groupSize
				if from >= count {
					return
				}
				work(from, min(from+groupSize, count))
			}
		})
	}
	workers.Wait()
}
