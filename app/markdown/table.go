package markdown

import (
	"bytes"
	"slices"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

const (
	cellPadding    = 8
	minColumnWidth = 56
)

type table struct {
	alignments []gfm.Alignment
	rows       [][][]Span
}

func (b *builder) table(node *gfm.Table) {
	whole := &table{alignments: node.Alignments}
	for row := node.FirstChild(); row != nil; row = row.NextSibling() {
		kind := TableRow
		if row.Kind() == gfm.KindTableHeader {
			kind = TableHeader
		}
		b.startLine(kind)
		current := b.current()
		current.table = whole
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			if cell != row.FirstChild() {
				b.text = append(b.text, '\t')
			}
			b.inlines(cell, Format{Bold: kind == TableHeader})
			if cell == row.LastChild() {
				b.excessCells(cell)
			}
			current.cells = append(current.cells, current.spans)
			current.spans = nil
		}
		whole.rows = append(whole.rows, current.cells)
	}
}

// excessCells writes the cells for which the header has no column. GFM drops them.
func (b *builder) excessCells(last ast.Node) {
	if last.Lines().Len() == 0 {
		return
	}
	rest, _, _ := bytes.Cut(b.source[last.Lines().At(0).Stop:], []byte("\n"))
	if excess := bytes.Trim(rest, "| \t\r"); len(excess) > 0 {
		b.write(append([]byte(" | "), excess...), Format{})
	}
}

// columnWidths gives narrow columns what they need, and shares the rest among the wide ones.
func (w *wrapper) columnWidths(t *table, available float32) []float32 {
	widths := make([]float32, len(t.alignments))
	for _, cells := range t.rows {
		for column, cell := range cells {
			widths[column] = max(widths[column], w.widthOf(cell...)+2*cellPadding+1)
		}
	}
	for i, width := range slices.Sorted(slices.Values(widths)) {
		share := available / float32(len(widths)-i)
		if width > share {
			for column := range widths {
				widths[column] = min(widths[column], share)
			}
			break
		}
		available -= width
	}
	return widths
}

// tableRow lays cells side by side, or below each other if the columns would be too narrow to read.
func (w *wrapper) tableRow(l *line, left float32) (rows [][]Piece, right float32) {
	if l.kind == TableHeader {
		w.columns = w.columnWidths(l.table, w.width-left)
	}
	if float32(len(w.columns))*minColumnWidth > w.width-left {
		for _, cell := range l.cells {
			rows = append(rows, w.wrap(cell, left+cellPadding, w.width-cellPadding)...)
		}
		return rows, w.width
	}
	for column, cell := range l.cells {
		right = left + w.columns[column]
		for i, pieces := range w.wrap(cell, left+cellPadding, right-cellPadding) {
			if i == len(rows) {
				rows = append(rows, nil)
			}
			align(pieces, l.table.alignments[column], right-cellPadding)
			rows[i] = append(rows[i], pieces...)
		}
		left = right
	}
	return rows, right
}

func align(pieces []Piece, alignment gfm.Alignment, right float32) {
	if len(pieces) == 0 || alignment != gfm.AlignRight && alignment != gfm.AlignCenter {
		return
	}
	last := pieces[len(pieces)-1]
	shift := max(0, right-last.X-last.Width)
	if alignment == gfm.AlignCenter {
		shift /= 2
	}
	for i := range pieces {
		pieces[i].X += shift
	}
}
