// Package document prepares text of any size for the viewer: its lines, its
// folds and colors if it is JSON, and its rows at a given width.
package document

import (
	"bytes"
	"slices"
	"sort"
	"sync"
	"unicode"
)

// Document is text that does not change, unless it is Editable. Making one takes time in proportion to
// its size, so large ones are made off the UI thread.
type Document struct {
	Text   []byte
	IsJSON bool
	// IsDiff says that a line which starts with - or + was removed or added.
	IsDiff bool

	// isTypedJSON says to color the text as JSON, although it is not laid out as a tree.
	isTypedJSON bool
	starts      []int32
	// closers has, for a line that opens an object or array, the line that closes it. It is 0 for other lines.
	closers  []int32
	lower    func() []byte
	deferred *deferred
	// spareRows is a buffer for rows, which the first layout takes over.
	spareRows []rowStart
}

// Plain returns a document of text as it is.
func Plain[T string | []byte](content T) *Document {
	text := []byte(content)
	starts := make([]int32, 1, bytes.Count(text, []byte("\n"))+1)
	for at := 0; ; {
		newline := bytes.IndexByte(text[at:], '\n')
		at += newline + 1
		if newline < 0 || at == len(text) {
			return newDocument(text, starts)
		}
		starts = append(starts, int32(at))
	}
}

// typicalRowBytes is a guess at the size of a wrapped row.
const typicalRowBytes = 48

func newDocument(text []byte, starts []int32) *Document {
	return &Document{
		Text:   text,
		starts: starts,
		lower:  sync.OnceValue(func() []byte { return lowerSameLength(text) }),
		// Touching new memory is most of the cost of a large layout, so it is done here, off the UI thread.
		spareRows: slices.Repeat([]rowStart{{}}, len(starts)+len(text)/typicalRowBytes),
	}
}

// Lines returns the number of lines.
func (d *Document) Lines() int { return len(d.starts) }

// Line returns a line without its ending.
func (d *Document) Line(line int) []byte { return d.Text[d.starts[line]:d.end(line)] }

func (d *Document) end(line int) int {
	start, end := int(d.starts[line]), len(d.Text)
	if line+1 < len(d.starts) {
		end = int(d.starts[line+1])
	}
	if end > start && d.Text[end-1] == '\n' {
		end--
		if end > start && d.Text[end-1] == '\r' {
			end--
		}
	}
	return end
}

// LineAt returns the line that holds a byte offset.
func (d *Document) LineAt(offset int) int {
	return max(0, sort.Search(len(d.starts), func(line int) bool { return int(d.starts[line]) > offset })-1)
}

// WordAt returns the bounds of the word around an offset.
func (d *Document) WordAt(offset int) (start, end int) {
	inWord := func(r rune) bool {
		return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || r == '_' || r == '-'
	}
	line := d.LineAt(offset)
	before := d.Text[d.starts[line]:offset]
	after := d.Text[offset:max(offset, d.end(line))]
	start = int(d.starts[line]) + len(bytes.TrimRightFunc(before, inWord))
	end = offset + len(after) - len(bytes.TrimLeftFunc(after, inWord))
	return start, end
}
