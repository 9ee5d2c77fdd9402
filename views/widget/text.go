package widget

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"mcploupe/app/document"
	"mcploupe/internal/base/human"
)

// maxTextBytes is the most that a Text shows, since it paints all its rows. Use a Viewer for more.
const maxTextBytes = 4 << 10

// Text is wrapped text that can be selected and copied. It is as high as its rows.
type Text struct {
	focusable
	style  Style
	layout *document.Layout
	scroll scroller
	margin float32
	// gutter is the width of the line numbers.
	gutter  float32
	content string

	// anchor and caret are the ends of the selection, as offsets in the document.
	anchor, caret int
	pointer       pointerState
	// find is set where the text can be searched.
	find func()

	// maxRows is 0 for no limit. cut says whether rows are left out, and onCut reports when that changes.
	maxRows int
	cut     bool
	onCut   func()
}

// NewText returns wrapped text. Empty text is hidden.
func NewText(text string, style Style) *Text {
	view := new(Text)
	view.init(view, style)
	view.Hidden = true
	view.Set(text, style.Color)
	return view
}

func (t *Text) init(self fyne.Widget, style Style) {
	t.style = style
	t.scroll.rowHeight = style.lineHeight()
	t.layout = t.newLayout(document.Plain(""))
	t.extend(self)
}

func (t *Text) newLayout(doc *document.Document) *document.Layout {
	layout := document.NewLayout(doc, t.style.advance)
	layout.Measure = t.style.Width
	return layout
}

// Set changes the text and its color.
func (t *Text) Set(text string, textColor Color) {
	if text == t.content && textColor == t.style.Color {
		return
	}
	t.content = text
	t.style.Color = textColor
	t.SetDocument(document.Plain(human.Cut(text, maxTextBytes)))
	SetVisible(t.self, text != "")
}

// SetDocument shows a document from its start, unless it is the one shown.
func (t *Text) SetDocument(doc *document.Document) {
	if doc != t.layout.Doc {
		t.layout = t.newLayout(doc)
		t.scroll.offset = 0
		t.anchor, t.caret = 0, 0
		t.self.Refresh()
	}
}

// LimitRows shows only the first rows, or with 0 all. It calls onCut when the answer of IsCut changes.
func (t *Text) LimitRows(rows int, onCut func()) {
	t.maxRows = rows
	t.onCut = onCut
	t.self.Refresh()
}

// IsCut reports whether rows are left out at the current width.
func (t *Text) IsCut() bool { return t.cut }

func (t *Text) shownRows() int {
	if t.maxRows > 0 {
		return min(t.layout.Rows(), t.maxRows)
	}
	return t.layout.Rows()
}

// left is where the text begins, after the margin and the fold arrows or line numbers.
func (t *Text) left() float32 {
	if t.layout.Doc.IsJSON {
		return t.margin + 12
	}
	return t.margin + t.gutter
}

// rewrap keeps the first row in view where it is.
func (t *Text) rewrap(width float32) {
	if width <= 0 {
		return
	}
	top := 0
	if t.layout.Rows() > 0 {
		top = t.layout.Row(min(t.scroll.rowAt(0), t.layout.Rows()-1)).Start
	}
	changed := t.layout.SetWidth(max(40, width-t.left()-t.margin-2))
	if changed {
		t.scroll.offset = float64(t.layout.RowAt(top)) * float64(t.scroll.rowHeight)
	}
}

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(t) }

func (t *Text) minSize() fyne.Size {
	t.rewrap(t.Size().Width)
	if cut := t.shownRows() < t.layout.Rows(); cut != t.cut {
		t.cut = cut
		t.onCut()
	}
	return fyne.NewSize(0, float32(max(1, t.shownRows()))*t.scroll.rowHeight)
}

func (t *Text) paint(p *Painter) {
	t.rewrap(p.Width)
	t.paintRows(p, max(p.Height, float32(t.shownRows())*t.scroll.rowHeight))
}

var (
	syntaxColors = map[document.Style]Color{document.Key: Accent, document.String: Success, document.Literal: Violet}
	diffColors   = map[byte]Color{'-': Removed, '+': Added}
)

func (t *Text) paintRows(p *Painter, height float32) {
	t.scroll.measure(t.shownRows(), height)
	t.scroll.paint(p, func(index int) { t.paintRow(p, t.layout.Row(index), true) })
}

func (t *Text) paintRow(p *Painter, row document.Row, withSelection bool) {
	doc := t.layout.Doc
	if line := doc.Line(row.Line); doc.IsDiff && len(line) > 0 && line[0] != ' ' {
		p.Fill(diffColors[line[0]])
	}
	if withSelection {
		t.paintSelection(p, row)
	}
	x := t.left() + row.Indent
	for _, piece := range t.layout.Pieces(row) {
		style := t.style
		if color, ok := syntaxColors[piece.Style]; ok {
			style.Color = color
		}
		x = p.drawRun(x, piece.Shown(doc.Text), style)
	}
	t.paintFold(p, x, row)
}

func (t *Text) paintSelection(p *Painter, row document.Row) {
	from, to := t.selection()
	if from == to || to <= row.Start || from > row.End {
		return
	}
	stretches := t.layout.Cover(row, from, to)
	if stretches == nil && row.Last {
		stretches = append(stretches, document.Stretch{X: t.layout.XAt(row, row.End), Width: 3}) // only the line break
	}
	for _, stretch := range stretches {
		p.Box(Box{X: t.left() + stretch.X, Width: stretch.Width, Height: p.Height, Fill: theme.ColorNameSelection})
	}
}

func (t *Text) paintFold(p *Painter, x float32, row document.Row) {
	if !t.layout.Doc.Foldable(row.Line) {
		return
	}
	arrow := "▾"
	if t.layout.Folded(row.Line) {
		arrow = "▸"
		if summary, closing := t.layout.Hidden(row.Line); row.Last {
			p.Spans(x+spanGap, p.Width, Styled(summary, Code.In(Muted)), Styled(closing, Code))
		}
	}
	if row.First {
		p.drawText(t.left()+t.layout.Indent(row.Line)-12, arrow, Code.In(Muted))
	}
}
