package widget

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

const (
	cellPadding    = 8
	minColumnWidth = 40
	// maxColumnWidth holds unless the table has width to spare.
	maxColumnWidth = 280
	// measuredRows is how many rows, spread over the table, decide the widths of its columns.
	measuredRows  = 40
	sideBarHeight = 9
)

// Cell is the text of one place in a table.
type Cell struct {
	Span
	AlignRight bool
}

// width adds up the characters as truncate does, so that a column of this width does not cut the text.
func (c Cell) width() (width float32) {
	for _, char := range c.Text {
		width += c.Style.advance(char)
	}
	return width
}

// Table is a List with columns under a header. It scrolls sideways, and its cursor is on one cell.
type Table struct {
	List
	// View is the table with its header and its horizontal scroll bar, and is what goes into a layout.
	View *fyne.Container
	// Column is the column of the cursor.
	Column int
	// Mark returns the symbol after a column's name, such as an arrow, or "".
	Mark func(column int) string
	// OnHeader is called for a click on a column's name, and for Enter in the column.
	OnHeader func(column int)
	// OnCopy and OnFind are what Ctrl+C and Ctrl+F do.
	OnCopy, OnFind func()

	cell   func(row, column int) Cell
	names  []string
	widths []float32
	// textWidths is what each column needs for its text. It is nil once the user has resized a column.
	textWidths  []float32
	offset      float32
	header, bar *Surface
}

// NewTable returns a table with no columns. All its callbacks, and its Menu, must be set.
func NewTable(count func() int, cell func(row, column int) Cell) *Table {
	t := &Table{cell: cell}
	rowHeight := Code.lineHeight() + 4
	t.init(t, int(rowHeight), count, t.paintCells)
	t.OnTap = func(_ int, x float32) { t.selectColumn(t.columnAt(x)) }
	t.OnKey = t.key
	t.OnWheel = t.wheelSideways
	t.OnDrag = func(movedX float32) { t.scrollSideways(t.offset - movedX) }

	wheel := func(event *fyne.ScrollEvent) { t.scrollSideways(t.offset - event.Scrolled.DX - event.Scrolled.DY) }
	t.header = NewSurface(rowHeight, t.paintHeader)
	t.header.OnWheel = wheel
	t.header.HasEdgeAt = func(x float32) bool { return t.columnEndingAt(x) >= 0 }
	t.header.OnDrag = func(_, x, movedX float32) { t.resizeColumn(x-movedX, movedX) }
	t.header.OnTap = func(x float32) {
		if x+t.offset < t.left(len(t.widths)) {
			t.OnHeader(t.columnAt(x))
		}
	}
	t.bar = NewSurface(sideBarHeight, t.paintBar)
	t.bar.OnWheel = wheel
	t.bar.OnTap = t.dragBar
	t.bar.OnDrag = func(_, x, _ float32) { t.dragBar(x) }
	t.View = Column(0, t.header, Grow(t), t.bar)
	return t
}

// SetColumns names the columns, and fits them to the rows.
func (t *Table) SetColumns(names []string) {
	if !slices.Equal(names, t.names) {
		t.Column = 0
		t.offset = 0
	}
	t.names = names
	t.widths = make([]float32, len(names))
	t.textWidths = make([]float32, len(names))
	for column, name := range names {
		width := headerStyle().Width(name) + Code.Width(" ▲")
		for sample := range min(t.count(), measuredRows) {
			row := max(sample, sample*(t.count()-1)/(measuredRows-1))
			cell := t.cell(row, column)
			width = max(width, cell.width())
		}
		t.textWidths[column] = snap(max(width+2*cellPadding+1, minColumnWidth))
	}
	t.fitColumns()
}

// fitColumns shares the spare width among the columns whose text is cut.
func (t *Table) fitColumns() {
	var missing float32
	for column, width := range t.textWidths {
		t.widths[column] = min(width, maxColumnWidth)
		missing += width - t.widths[column]
	}
	if spare := t.Size().Width - t.left(len(t.widths)); spare > 0 && missing > 0 {
		share := min(spare/missing, 1)
		for column, width := range t.textWidths {
			t.widths[column] += float32(int(share * (width - t.widths[column])))
		}
	}
	t.scrollSideways(t.offset)
}

func headerStyle() Style { return Style{Bold: true, Size: Code.Size} }

// left returns where a column begins, before scrolling.
func (t *Table) left(column int) (x float32) {
	for _, width := range t.widths[:column] {
		x += width
	}
	return x
}

func (t *Table) columnAt(x float32) int {
	x += t.offset
	for column, width := range t.widths {
		x -= width
		if x < 0 {
			return column
		}
	}
	return len(t.widths) - 1
}

func (t *Table) maxOffset() float32 { return max(0, t.left(len(t.widths))-t.Size().Width) }

func (t *Table) scrollSideways(offset float32) {
	t.offset = snap(min(max(offset, 0), t.maxOffset()))
	t.Refresh()
	t.header.Refresh()
	t.bar.Refresh()
}

// Resize implements fyne.CanvasObject.
func (t *Table) Resize(size fyne.Size) {
	if size != t.Size() {
		t.List.Resize(size)
		t.fitColumns()
	}
}

func (t *Table) paintCells(p *Painter, row int) {
	t.eachColumnInView(p, func(column int, x, width float32) {
		if row == t.Cursor && column == t.Column {
			p.Box(Box{X: x, Width: width, Height: p.Height, Stroke: Accent})
		}
		cell := t.cell(row, column)
		if cell.AlignRight {
			p.TextRight(x+width-cellPadding, cell.Style.truncate(cell.Text, width-2*cellPadding), cell.Style)
		} else {
			p.Text(x+cellPadding, x+width-cellPadding, cell.Text, cell.Style)
		}
	})
}

func (t *Table) paintHeader(p *Painter) {
	p.Fill(Chrome)
	p.Box(Box{Y: p.Height - 1, Width: p.Width, Height: 1, Fill: Line})
	t.eachColumnInView(p, func(column int, x, width float32) {
		p.Box(Box{X: x + width - 1, Width: 1, Height: p.Height, Fill: Line})
		limit := p.TextRight(x+width-cellPadding, t.Mark(column), Code.In(Accent))
		p.Text(x+cellPadding, limit, t.names[column], headerStyle())
	})
}

func (t *Table) eachColumnInView(p *Painter, paint func(column int, x, width float32)) {
	x := -t.offset
	for column, width := range t.widths {
		if x+width > 0 && x < p.Width {
			paint(column, x, width)
		}
		x += width
	}
}

func (t *Table) thumbWidth() float32 {
	view := t.Size().Width
	return max(minThumbHeight, view*view/(view+t.maxOffset()))
}

func (t *Table) paintBar(p *Painter) {
	if t.maxOffset() > 0 {
		x := t.offset / t.maxOffset() * (p.Width - t.thumbWidth())
		p.Box(Box{X: x + 2, Y: 2, Width: t.thumbWidth() - 4, Height: 5, Radius: 2, Fill: theme.ColorNameScrollBar})
	}
}

// CreateRenderer implements fyne.Widget.
func (t *Table) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(t) }
