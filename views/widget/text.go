package widget

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"mcploupe/app/document"
	"mcploupe/internal/base/human"
)

// maxProse is how much text a Text is given. It is painted whole, so more goes to a Viewer.
const maxProse = 4 << 10

// Text is wrapped text that can be selected and copied. It is as high as its rows.
type Text struct {
	focusable
	style   Style
	layout  *document.Layout
	scroll  scroller
	margin  float32
	content string

	// anchor and caret are the ends of the selection, as offsets in the document.
	anchor, caret int
	pointer       pointerState
	// find is set where the text can be searched.
	find func()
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
	t.style, t.scroll.pitch = style, style.pitch()
	t.layout = document.NewLayout(document.Plain(""), style.advance)
	t.extend(self)
}

// Set changes the text and its colour.
func (t *Text) Set(text string, ink Color) {
	if text == t.content && ink == t.style.Color {
		return
	}
	t.content, t.style.Color = text, ink
	t.SetDocument(document.Plain(human.Cut(text, maxProse)))
	SetVisible(t.self, text != "")
}

// SetDocument shows a document from its start, unless it is the one shown.
func (t *Text) SetDocument(doc *document.Document) {
	if doc != t.layout.Doc {
		t.layout, t.scroll.offset, t.anchor, t.caret = document.NewLayout(doc, t.style.advance), 0, 0, 0
		t.self.Refresh()
	}
}

// left is where the text begins, after the margin and the signs for folding.
func (t *Text) left() float32 {
	if t.layout.Doc.IsJSON {
		return t.margin + 12
	}
	return t.margin
}

// rewrap keeps the first row in view where it is.
func (t *Text) rewrap(width float32) {
	top := 0
	if t.layout.Rows() > 0 {
		top = t.layout.Row(min(t.scroll.rowAt(0), t.layout.Rows()-1)).Start
	}
	if width > 0 && t.layout.SetWidth(max(40, width-t.left()-t.margin-2)) {
		t.scroll.offset = float64(t.layout.RowAt(top)) * float64(t.scroll.pitch)
	}
}

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(t) }

func (t *Text) least() fyne.Size {
	t.rewrap(t.Size().Width)
	return fyne.NewSize(0, float32(max(1, t.layout.Rows()))*t.scroll.pitch)
}

func (t *Text) paint(p *Painter) {
	t.rewrap(p.Width)
	t.paintRows(p, max(p.Height, float32(t.layout.Rows())*t.scroll.pitch))
}

var syntaxColors = map[document.Style]Color{document.Key: Accent, document.String: Success, document.Literal: Violet}

func (t *Text) paintRows(p *Painter, height float32) {
	t.scroll.measure(t.layout.Rows(), height)
	t.scroll.paint(p, func(index int) {
		row := t.layout.Row(index)
		x := t.left() + row.Indent
		if line := t.layout.Doc.Line(row.Line); t.layout.Doc.IsDiff && len(line) > 0 && line[0] != ' ' {
			p.Fill(map[byte]Color{'-': Removed, '+': Added}[line[0]])
		}
		t.paintSelection(p, x, row)
		for _, span := range t.layout.Spans(row) {
			style := t.style
			if color, ok := syntaxColors[span.Style]; ok {
				style.Color = color
			}
			if span.Start < span.End {
				x = p.uncut(x, document.Shown(t.layout.Doc.Text[span.Start:span.End]), style)
			}
		}
		t.paintFold(p, x, row)
	})
}

func (t *Text) paintSelection(p *Painter, x float32, row document.Row) {
	from, to := t.selection()
	if from == to || to <= row.Start || from > row.End {
		return
	}
	widthTo := func(offset int) float32 {
		return t.style.Width(document.Shown(t.layout.Doc.Text[row.Start:min(max(offset, row.Start), row.End)]))
	}
	p.Box(Box{X: x + widthTo(from), Width: max(3, widthTo(to)-widthTo(from)), Height: p.Height, Fill: theme.ColorNameSelection})
}

func (t *Text) paintFold(p *Painter, x float32, row document.Row) {
	if !t.layout.Doc.Foldable(row.Line) {
		return
	}
	sign := "▾"
	if t.layout.Folded(row.Line) {
		sign = "▸"
		if summary, closing := t.layout.Hidden(row.Line); row.Last {
			p.Spans(x+spanGap, p.Width, Styled(summary, Code.In(Muted)), Styled(closing, Code))
		}
	}
	if row.First {
		p.uncut(t.left()+t.layout.Indent(row.Line)-12, sign, Code.In(Muted))
	}
}
