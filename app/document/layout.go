package document

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"mcploupe/internal/human"
)

const (
	tabWidth = 4
	// maxRowBytes ends a row of characters that have no width.
	maxRowBytes = 2 << 10
)

// Layout is a document broken into rows that fit a width, less what is folded.
type Layout struct {
	Doc *Document

	advance func(rune) float32
	ascii   [utf8.RuneSelf]float32
	// recent spares asking again for the width of other characters.
	recent [256]struct {
		char  rune
		width float32
	}
	width  float32
	folded map[int]bool
	rows   []rowStart
}

type rowStart struct{ line, offset int32 }

// Row is one row of a layout.
type Row struct {
	Line       int
	Start, End int
	// Indent is where a row that continues a line begins.
	Indent float32
	// First and Last say which of its line's rows it is.
	First, Last bool
}

// NewLayout returns a layout with no rows until it is given a width. Advance
// gives the width of a character.
func NewLayout(doc *Document, advance func(rune) float32) *Layout {
	layout := &Layout{Doc: doc, advance: advance, folded: map[int]bool{}}
	// The signs for control characters are in another font, which is not worth loading until one is met.
	for c := ' '; c <= '~'; c++ {
		layout.ascii[c] = advance(c)
	}
	layout.ascii['\t'] = tabWidth * layout.ascii[' ']
	return layout
}

// sign also gives a place to characters that have no width, in which text can hide.
func sign(r rune) rune {
	if r == '\u200b' || r == '\u2060' || r == '\ufeff' || r >= 0xe0000 && r <= 0xe007f {
		return '␣'
	}
	return human.Visible(r)
}

// Shown returns text as it is drawn, with a sign for each control character.
func Shown(text []byte) string {
	return strings.Map(sign, strings.ReplaceAll(string(text), "\t", strings.Repeat(" ", tabWidth)))
}

func (l *Layout) next(text []byte) (width float32, size int) {
	if text[0] < utf8.RuneSelf && l.ascii[text[0]] != 0 {
		return l.ascii[text[0]], 1
	}
	r, size := utf8.DecodeRune(text)
	known := &l.recent[uint8(r)]
	if known.char != r || known.width == 0 {
		known.char, known.width = r, l.advance(sign(r))
	}
	return known.width, size
}

// SetWidth wraps the lines anew, and reports whether the width was another.
func (l *Layout) SetWidth(width float32) bool {
	changed := width != l.width || l.rows == nil
	if l.width = width; changed {
		l.wrap()
	}
	return changed
}

func (l *Layout) wrap() {
	l.rows = slices.Grow(l.rows[:0], l.Doc.Lines()+len(l.Doc.Text)/max(1, int(l.width/l.ascii[' '])))
	surelyFits := int(l.width / l.ascii['W'])
	for line := 0; line < l.Doc.Lines(); line++ {
		start, text := l.Doc.starts[line], l.Doc.Line(line)
		l.rows = append(l.rows, rowStart{int32(line), start})
		if len(text) > surelyFits || !l.Doc.IsJSON && bytes.IndexByte(text, '\t') >= 0 {
			hanging := l.hanging(line)
			for at := l.fit(text, l.width); at < len(text); at += l.fit(text[at:], l.width-hanging) {
				l.rows = append(l.rows, rowStart{int32(line), start + int32(at)})
			}
		}
		if len(l.folded) > 0 && l.folded[line] {
			line = int(l.Doc.closers[line])
		}
	}
}

func (l *Layout) hanging(line int) float32 {
	if !l.Doc.IsJSON {
		return 0
	}
	return min(float32(l.Doc.indent(line)+2)*l.ascii[' '], l.width/2)
}

// fit returns how many bytes of text go on a row, ending after a space if one is near.
func (l *Layout) fit(text []byte, room float32) int {
	if columns := int(room / l.ascii['W']); l.ascii['i'] == l.ascii['W'] && 0 < columns && columns < len(text) && isPlainASCII(text[:columns+1]) {
		return fitColumns(text, columns)
	}
	for at, afterSpace := 0, 0; at < len(text); {
		width, size := l.next(text[at:])
		if room -= width; at > 0 && room < 0 && text[at] != ' ' || at > maxRowBytes {
			if afterSpace > at/2 {
				return afterSpace
			}
			return at
		}
		if at += size; text[at-1] == ' ' {
			afterSpace = at
		}
	}
	return len(text)
}

// fitColumns is fit for characters of one width, and many times faster.
func fitColumns(text []byte, columns int) int {
	for columns < min(len(text), maxRowBytes) && text[columns] == ' ' {
		columns++
	}
	if afterSpace := bytes.LastIndexByte(text[columns/2:columns], ' '); afterSpace >= 0 && columns < len(text) {
		return columns/2 + afterSpace + 1
	}
	return columns
}

// isPlainASCII looks at eight bytes at a time for one that is below a space or above 127.
func isPlainASCII(text []byte) bool {
	const spaces, highBits = 0x2020202020202020, 0x8080808080808080
	for ; len(text) >= 8; text = text[8:] {
		if word := binary.LittleEndian.Uint64(text); (word|(word-spaces))&highBits != 0 {
			return false
		}
	}
	return !slices.ContainsFunc(text, func(c byte) bool { return c < ' ' || c >= utf8.RuneSelf })
}

// Rows returns the number of rows.
func (l *Layout) Rows() int { return len(l.rows) }

// Row returns a row.
func (l *Layout) Row(index int) Row {
	line, start := int(l.rows[index].line), int(l.rows[index].offset)
	row := Row{Line: line, Start: start, End: l.Doc.end(line), First: start == int(l.Doc.starts[line]), Last: true}
	if index+1 < len(l.rows) && int(l.rows[index+1].line) == line {
		row.End, row.Last = int(l.rows[index+1].offset), false
	}
	if !row.First {
		row.Indent = l.hanging(line)
	}
	return row
}

// RowAt returns the row that holds a byte offset.
func (l *Layout) RowAt(offset int) int {
	return max(0, sort.Search(len(l.rows), func(row int) bool { return int(l.rows[row].offset) > offset })-1)
}

// OffsetAt returns the place in a row that is nearest to x.
func (l *Layout) OffsetAt(row Row, x float32) int {
	at := row.Start
	for x -= row.Indent; at < row.End; {
		width, size := l.next(l.Doc.Text[at:row.End])
		if x < width/2 {
			break
		}
		x, at = x-width, at+size
	}
	return at
}

// Folded reports whether the inside of a line's object or array is hidden.
func (l *Layout) Folded(line int) bool { return l.folded[line] }

// Toggle folds or unfolds a line.
func (l *Layout) Toggle(line int) {
	if l.folded[line] {
		delete(l.folded, line)
	} else if l.Doc.Foldable(line) {
		l.folded[line] = true
	}
	l.wrap()
}

// FoldAll folds everything below the top level, or unfolds everything.
func (l *Layout) FoldAll(fold bool) {
	clear(l.folded)
	for opener, closer := range l.Doc.closers {
		if fold && opener > 0 && closer != 0 {
			l.folded[opener] = true
		}
	}
	l.wrap()
}

// Reveal unfolds whatever hides an offset.
func (l *Layout) Reveal(offset int) {
	line, before := l.Doc.LineAt(offset), len(l.folded)
	for opener := range l.folded {
		if opener < line && line <= int(l.Doc.closers[opener]) {
			delete(l.folded, opener)
		}
	}
	if len(l.folded) != before {
		l.wrap()
	}
}

// Hidden sums up a folded line, such as "3 fields", and gives the text that closes it.
func (l *Layout) Hidden(line int) (summary, closing string) {
	doc, count := l.Doc, 0
	closer := int(doc.closers[line])
	for child := line + 1; child < closer; child = max(child, int(doc.closers[child])) + 1 {
		count++
	}
	closing, noun := strings.TrimSpace(string(doc.Line(closer))), "item"
	if closing[0] == '}' {
		noun = "field"
	}
	return human.Count(count, noun), closing
}

// Style is what a span of text is, for its colour.
type Style uint8

// The styles.
const (
	Ordinary Style = iota
	Key
	String
	Literal
)

// Span is a stretch of a row with one style.
type Span struct {
	Start, End int
	Style      Style
}

// Spans cuts a row into its styles.
func (l *Layout) Spans(row Row) []Span {
	if !l.Doc.IsJSON {
		return []Span{{row.Start, row.End, Ordinary}}
	}
	text, base := l.Doc.Line(row.Line), int(l.Doc.starts[row.Line])
	keyEnd, valueStart := l.Doc.parts(row.Line)
	value := Literal
	switch text[valueStart] {
	case '"':
		value = String
	case '{', '[', '}', ']':
		value = Ordinary
	}
	valueEnd := len(bytes.TrimSuffix(text, []byte(",")))
	var spans []Span
	for _, span := range []Span{{0, keyEnd, Key}, {keyEnd, valueStart, Ordinary}, {valueStart, valueEnd, value}, {valueEnd, len(text), Ordinary}} {
		if span.Start, span.End = max(base+span.Start, row.Start), min(base+span.End, row.End); span.Start < span.End {
			spans = append(spans, span)
		}
	}
	return spans
}

// Indent returns how far in the text of a line begins.
func (l *Layout) Indent(line int) float32 { return float32(l.Doc.indent(line)) * l.ascii[' '] }
