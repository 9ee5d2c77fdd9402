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

// chooser applies a filter to the rows of one table.
type chooser struct {
	filter Filter
	// found has, for each text of the filter, the positions of the records that hold it.
	found []bitset
}

func newChooser(filter Filter, records int64) *chooser {
	c := &chooser{filter: filter}
	for range filter.texts {
		c.found = append(c.found, newBitset(int(records)+1))
	}
	return c
}

// note looks for the texts in a record's bytes, which it turns to lower case.
func (c *chooser) note(position int64, raw []byte) {
	if len(c.found) == 0 {
		return
	}
	raw = lower(raw)
	for i, text := range c.filter.texts {
		if bytes.Contains(raw, text.lowered) {
			c.found[i].set(int(position), true)
		}
	}
}

// search notes the records up to last. Those that cannot be read hold no text.
func (c *chooser) search(store *capture.Store, last int64, givenUp func() bool) {
	if len(c.found) == 0 {
		return
	}
	marks := c.marks()
	mayHold := func(lines []byte) bool {
		if bytes.Contains(lines, []byte(`Base64"`)) {
			return true
		}
		lines = lower(lines)
		return slices.ContainsFunc(marks, func(mark []byte) bool { return bytes.Contains(lines, mark) })
	}
	inGroups(int(last)+1, givenUp, func() func(from, to int) {
		records := make([]capture.Record, blockRecords)
		var room []byte
		return func(from, to int) {
			for from = max(from, 1); from < to && !givenUp(); {
				lines, count, err := store.Lines(int64(from), min(blockRecords, to-from), room)
				if err != nil {
					return
				}
				if room = lines; mayHold(lines) {
					read, _ := store.ReadRecords(int64(from), records[:count])
					for i := range read {
						c.note(int64(from+i), records[i].Raw)
					}
				}
				from += count
			}
		}
	})
}

// marks are such that lines of the file with none of them, and no base 64, have none of the texts, and need no decoding.
func (c *chooser) marks() [][]byte {
	marks := [][]byte{[]byte(`\u`)} // any character may be escaped
	escaped := func(char rune) bool { return char < ' ' || strings.ContainsRune(`"\/`, char) || char == utf8.RuneError }
	for _, text := range c.filter.texts {
		pieces := append(bytes.FieldsFunc(text.lowered, escaped), nil)
		marks = append(marks, slices.MaxFunc(pieces, func(a, b []byte) int { return len(a) - len(b) }))
	}
	return marks
}

// scratch is the memory that one goroutine uses again for each row.
type scratch struct {
	more  []int64
	steps []Step
	label []byte
}

// passes judges the row at an index, of which row is the head.
func (c *chooser) passes(rows *packedRows, index int, row *Row, room *scratch) bool {
	if len(c.found) > 0 {
		room.more = rows.appendMore(room.more[:0], index)
		row.More = room.more
	}
	if c.filter.readsSteps {
		room.steps = rows.appendSteps(room.steps[:0], index)
		row.Steps = room.steps
	}
	return c.matches(row, room)
}

func (c *chooser) matches(row *Row, room *scratch) bool {
	if !c.filter.matchesKeys(row) {
		return false
	}
	for i, text := range c.filter.texts {
		found := func(position int64) bool { return c.found[i].has(int(position)) }
		holds := found(row.Position) || slices.ContainsFunc(row.More, found) || bytes.Contains(room.lowerLabel(row), text.lowered)
		if holds == text.negated {
			return false
		}
	}
	return true
}

// lowerLabel is the row's title, sign and summary.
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

// lower is bytes.ToLower, in place as long as no letter beyond ASCII has to change.
func lower(text []byte) []byte {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for i := 0; i < len(text); {
		for ; i+8 <= len(text); i += 8 {
			word := binary.LittleEndian.Uint64(text[i : i+8])
			if word&highs != 0 {
				break
			}
			capitals := (word + (0x80-'A')*ones) &^ (word + (0x7f-'Z')*ones) & highs
			binary.LittleEndian.PutUint64(text[i:i+8], word|capitals>>2)
		}
		if i == len(text) {
			break
		}
		if text[i] < utf8.RuneSelf {
			if text[i]-'A' <= 'Z'-'A' {
				text[i] += 'a' - 'A'
			}
			i++
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if i += size; size == 1 || unicode.ToLower(r) != r {
			return bytes.ToLower(text)
		}
	}
	return text
}

// inGroups shares the numbers below count out among workers, a group of a bitset at a time.
func inGroups(count int, givenUp func() bool, newWorker func() func(from, to int)) {
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count/groupSize+1) {
		workers.Go(func() {
			giveWay()
			for work := newWorker(); !givenUp(); {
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
