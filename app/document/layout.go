package document

import (
	"sort"
	"strings"
	"unicode/utf8"

	"mcploupe/internal/base/human"
)

const (
	tabWidth = 4
	// maxRowBytes ends a row of characters that have no width.
	maxRowBytes = 2 << 10
)

// Layout is a document broken into rows that fit a width, without the lines that are folded.
type Layout struct {
	Doc *Document
	// Measure gives the width of a text as it is drawn. At first it adds up the characters' widths.
	Measure func(string) float32

	advance func(rune) float32
	ascii   [utf8.RuneSelf]float32
	// recent caches the widths of characters beyond ASCII.
	recent [256]struct {
		char  rune
		width float32
	}
	width  float32
	folded map[int]bool
	rows   []rowStart
	// scanned is how far typed JSON has been colored.
	scanned scanState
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
	// Control characters are left out: their symbols are in a fallback font, which is loaded only when needed.
	for c := ' '; c <= '~'; c++ {
		layout.ascii[c] = advance(c)
	}
	layout.ascii['\t'] = tabWidth * layout.ascii[' ']
	layout.Measure = layout.addAdvances
	return layout
}

// visibleRune returns a symbol for a control character, or for a zero-width one in which text could hide.
func visibleRune(r rune) rune {
	if r == '\u200b' || r == '\u2060' || r == '\ufeff' || r >= 0xe0000 && r <= 0xe007f {
		return '␣'
	}
	return human.Visible(r)
}

// Shown returns text as it is drawn, with a symbol for each control character.
func Shown(text []byte) string {
	return strings.Map(visibleRune, strings.ReplaceAll(string(text), "\t", strings.Repeat(" ", tabWidth)))
}

// Rows returns the number of rows.
func (l *Layout) Rows() int { return len(l.rows) }

// Row returns a row.
func (l *Layout) Row(index int) Row {
	line := int(l.rows[index].line)
	start := int(l.rows[index].offset)
	row := Row{Line: line, Start: start, End: l.Doc.end(line), Last: true}
	row.First = start == int(l.Doc.starts[line])
	if index+1 < len(l.rows) && int(l.rows[index+1].line) == line {
		row.End = int(l.rows[index+1].offset)
		row.Last = false
	}
	if !row.First {
		row.Indent = l.hangingIndent(line)
	}
	return row
}

// RowAt returns the row that holds a byte offset.
func (l *Layout) RowAt(offset int) int {
	return max(0, sort.Search(len(l.rows), func(row int) bool { return int(l.rows[row].offset) > offset })-1)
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
	line := l.Doc.LineAt(offset)
	before := len(l.folded)
	for opener := range l.folded {
		if opener < line && line <= int(l.Doc.closers[opener]) {
			delete(l.folded, opener)
		}
	}
	if len(l.folded) != before {
		l.wrap()
	}
}

// Hidden summarizes a folded line, such as "3 fields", and gives the text that closes it.
func (l *Layout) Hidden(line int) (summary, closing string) {
	doc := l.Doc
	closer := int(doc.closers[line])
	count := 0
	for child := line + 1; child < closer; child = max(child, int(doc.closers[child])) + 1 {
		count++
	}
	closing = strings.TrimSpace(string(doc.Line(closer)))
	if closing[0] == '}' {
		return human.Count(count, "field"), closing
	}
	return human.Count(count, "item"), closing
}

// Indent returns how far in the text of a line begins.
func (l *Layout) Indent(line int) float32 { return float32(l.Doc.indent(line)) * l.ascii[' '] }
