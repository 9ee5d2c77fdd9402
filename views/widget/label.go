package widget

import (
	"slices"

	"fyne.io/fyne/v2"
	toolkit "fyne.io/fyne/v2/widget"
)

// Span is a piece of a label.
type Span struct {
	Text  string
	Style Style
	Badge bool
}

// Styled returns a span of text.
func Styled(text string, style Style) Span { return Span{Text: text, Style: style} }

// Badge returns a span that is a word in a pill.
func Badge(text string, textColor Color) Span {
	return Span{Text: text, Style: Small.In(textColor), Badge: true}
}

const spanGap = 6

// Label is one line of spans, cut at the end where it does not fit.
type Label struct {
	toolkit.BaseWidget
	spans   []Span
	fitText bool
}

// NewLabel returns a label that takes whatever width it is given.
func NewLabel(spans ...Span) *Label {
	label := &Label{spans: spans}
	label.ExtendBaseWidget(label)
	return label
}

// FitText makes the label as wide as its text.
func (l *Label) FitText() *Label {
	l.fitText = true
	return l
}

// Set changes the spans.
func (l *Label) Set(spans ...Span) {
	if !slices.Equal(spans, l.spans) {
		l.spans = spans
		l.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (l *Label) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(l) }

func (l *Label) minSize() fyne.Size {
	size := fyne.NewSize(0, Style{}.lineHeight())
	for _, span := range l.spans {
		size.Height = max(size.Height, span.Style.lineHeight())
		if l.fitText && span.Badge {
			size.Width += BadgeWidth(span.Text) + spanGap
		} else if l.fitText {
			size.Width += span.Style.Width(span.Text) + spanGap
		}
	}
	return size
}

func (l *Label) paint(p *Painter) { p.Spans(0, p.Width, l.spans...) }

// Spans draws spans from x up to limit, and returns where they end.
func (p *Painter) Spans(x, limit float32, spans ...Span) float32 {
	for _, span := range spans {
		switch {
		case span.Text == "":
		case !span.Badge:
			x = p.Text(x, limit, span.Text, span.Style) + spanGap
		case x+BadgeWidth(span.Text) <= limit:
			x = p.Badge(x, span.Text, span.Style.Color) + spanGap
		}
	}
	return x
}

// Canvas is a widget that a function paints.
type Canvas struct {
	toolkit.BaseWidget
	size fyne.Size
	draw func(*Painter)
}

// NewCanvas returns a widget with a minimum size.
func NewCanvas(minSize fyne.Size, draw func(*Painter)) *Canvas {
	canvas := &Canvas{size: minSize, draw: draw}
	canvas.ExtendBaseWidget(canvas)
	return canvas
}

// CreateRenderer implements fyne.Widget.
func (c *Canvas) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(c) }

func (c *Canvas) minSize() fyne.Size { return c.size }
func (c *Canvas) paint(p *Painter)   { c.draw(p) }
