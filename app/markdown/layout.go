package markdown

import (
	"slices"
	"sort"
	"unicode/utf8"
)

const (
	indentWidth = 22
	codePadding = 8
	// maxRowBytes ends a row of characters that have no width.
	maxRowBytes = 2 << 10
)

// Metrics is what a layout needs to know of the fonts.
type Metrics struct {
	RowHeight float32
	Advance   func(rune, Format) float32
	// Measure gives the width of a text whose letters may join. Only right-to-left text needs it.
	Measure func(string, Format) float32
}

// Piece is the part of a span that is on one row.
type Piece struct {
	Span
	X, Width    float32
	RightToLeft bool
}

// Row is one row on the screen.
type Row struct {
	Kind Kind
	Top  float32
	// Left and Right are the edges of a code block, a rule or a table.
	Left, Right float32
	// Gap is the space above the row.
	Gap float32
	// Bars has the position of each quote's bar.
	Bars []float32
	// Last is false if the row's line goes on in the next row.
	Last   bool
	Pieces []Piece
	// start is where the row's line begins in the text.
	start int
}

// Layout is a document wrapped to a width.
type Layout struct {
	Rows   []Row
	Height float32

	text    []byte
	metrics Metrics
}

type wrapper struct {
	*Layout
	width float32
	// columns has the widths of the current table.
	columns []float32
}

// Layout wraps the document. It takes time in proportion to its size.
func (d *Document) Layout(width float32, metrics Metrics) *Layout {
	w := wrapper{Layout: &Layout{text: d.Plain.Text, metrics: metrics}, width: width}
	for i := range d.lines {
		w.addLine(&d.lines[i])
	}
	return w.Layout
}

func (w *wrapper) indent(depth int) float32 { return min(float32(depth)*indentWidth, w.width/2) }

func (w *wrapper) addLine(l *line) {
	row := Row{Kind: l.kind, Left: w.indent(l.depth), Right: w.width, start: l.start}
	for _, depth := range l.quotes {
		row.Bars = append(row.Bars, w.indent(depth)+4)
	}
	if l.spaced {
		row.Gap = float32(int(w.metrics.RowHeight * 0.4))
	}
	marker := Piece{Span: l.marker, Width: w.widthOf(l.marker)}
	marker.X = max(0, row.Left-marker.Width-2)
	left := max(row.Left, marker.Width)

	var wrapped [][]Piece
	switch l.kind {
	case TableHeader, TableRow:
		wrapped, row.Right = w.tableRow(l, row.Left)
	case CodeBlock:
		wrapped = w.wrap(l.spans, left+codePadding, w.width-codePadding)
	default:
		wrapped = w.wrap(l.spans, left, w.width)
	}
	for i, pieces := range wrapped {
		if i == 0 && marker.Start < marker.End {
			pieces = slices.Insert(pieces, 0, marker)
		}
		row.Pieces = pieces
		row.Top = w.Height + row.Gap
		row.Last = i == len(wrapped)-1
		w.Rows = append(w.Rows, row)
		w.Height = row.Top + w.metrics.RowHeight
		row.Gap = 0
	}
}

func (l *Layout) widthOf(spans ...Span) (width float32) {
	for _, span := range spans {
		for _, char := range string(l.text[span.Start:span.End]) {
			width += l.metrics.Advance(char, span.Format)
		}
	}
	return width
}

// wrap returns at least one row.
func (w *wrapper) wrap(spans []Span, left, right float32) (rows [][]Piece) {
	spans = slices.Clone(spans)
	for len(spans) > 0 || rows == nil {
		end := w.fit(spans, right-left)
		var pieces []Piece
		x := left
		for len(spans) > 0 && spans[0].Start < end {
			span := spans[0]
			if span.End > end {
				span.End = end
				spans[0].Start = end
			} else {
				spans = spans[1:]
			}
			piece := Piece{Span: span, X: x, Width: w.widthOf(span)}
			pieces = append(pieces, piece)
			x += piece.Width
		}
		rows = append(rows, w.inVisualOrder(pieces))
	}
	return rows
}

// fit returns the offset at which a row ends: after a space, unless one word fills the row.
func (w *wrapper) fit(spans []Span, width float32) (end int) {
	afterSpace := 0
	for _, span := range spans {
		for end = span.Start; end < span.End; {
			char, size := utf8.DecodeRune(w.text[end:span.End])
			width -= w.metrics.Advance(char, span.Format)
			used := end - spans[0].Start
			if used > 0 && width < 0 && char != ' ' || used > maxRowBytes {
				if afterSpace > 0 {
					return afterSpace
				}
				return end
			}
			end += size
			if char == ' ' {
				afterSpace = end
			}
		}
	}
	return end
}

// RowAt returns the index of the first row that ends below y, or the number of rows.
func (l *Layout) RowAt(y float32) int {
	return sort.Search(len(l.Rows), func(i int) bool { return l.Rows[i].Top+l.metrics.RowHeight > y })
}
