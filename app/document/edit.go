package document

import (
	"bytes"
	"slices"
	"strings"
	"sync"
)

// rewrapReach is how far past an edit a long line is wrapped again. Beyond it the old rows stay, after one
// short row, so a keystroke in a line of megabytes costs no more than in a short line.
const rewrapReach = 32 << 10

// Editable returns a document that Layout.Replace may change. With isJSON it is colored as JSON, valid or not.
func Editable(text string, isJSON bool) *Document {
	doc := Plain(text)
	if strings.HasSuffix(text, "\n") {
		doc.starts = append(doc.starts, int32(len(text))) // the caret can stand on the empty last line
	}
	doc.isTypedJSON = isJSON
	return doc
}

// Replace changes a range of an Editable document, and wraps the rows around it again.
func (l *Layout) Replace(start, end int, text []byte) {
	linesBefore := l.Doc.Lines()
	l.Doc.replace(start, end, text)
	l.scanned = scanState{}
	if l.rows == nil {
		return
	}
	// A shorter word may now fit on the row above, and a row can be half empty.
	first := l.RowAt(start)
	for range 2 {
		if first > 0 && l.rows[first-1].line == l.rows[first].line {
			first--
		}
	}
	next := first + 1
	for next < len(l.rows) && int(l.rows[next].offset) < end {
		next++
	}
	addedBytes := int32(len(text) - (end - start))
	addedLines := int32(l.Doc.Lines() - linesBefore)
	later := l.rows[next:]
	for i := range later {
		later[i].offset += addedBytes
		later[i].line += addedLines
	}
	fresh, replaced := l.wrapUntilInStep(l.rows[first], later, start+len(text)+rewrapReach)
	l.rows = slices.Replace(l.rows, first, next+replaced, fresh...)
}

// wrapUntilInStep wraps from a row on, until it meets one of the old rows. It says how many of those it passed.
func (l *Layout) wrapUntilInStep(row rowStart, old []rowStart, reach int) (fresh []rowStart, passed int) {
	for {
		fresh = append(fresh, row)
		following, ok := l.rowAfter(row)
		if !ok {
			return fresh, len(old)
		}
		for passed < len(old) && old[passed].offset <= following.offset {
			inStep := old[passed].offset == following.offset
			outOfReach := int(row.offset) > reach && old[passed].offset > row.offset
			if inStep || outOfReach {
				return fresh, passed
			}
			passed++
		}
		row = following
	}
}

func (l *Layout) rowAfter(row rowStart) (following rowStart, ok bool) {
	line := int(row.line)
	rest := l.Doc.Text[row.offset:l.Doc.end(line)]
	if fitting := l.fit(rest, l.width); fitting < len(rest) {
		return rowStart{row.line, row.offset + int32(fitting)}, true
	}
	if line+1 == l.Doc.Lines() {
		return rowStart{}, false
	}
	return rowStart{row.line + 1, l.Doc.starts[line+1]}, true
}

func (d *Document) replace(start, end int, text []byte) {
	firstLine := d.LineAt(start)
	lastLine := d.LineAt(end)
	later := d.starts[lastLine+1:]
	for i := range later {
		later[i] += int32(len(text) - (end - start))
	}
	var starts []int32
	at := start
	for line := range bytes.Lines(text) {
		at += len(line)
		if line[len(line)-1] == '\n' {
			starts = append(starts, int32(at))
		}
	}
	d.starts = slices.Replace(d.starts, firstLine+1, lastLine+1, starts...)
	d.Text = slices.Replace(d.Text, start, end, text...)
	d.lower = sync.OnceValue(func() []byte { return lowerSameLength(d.Text) })
}
