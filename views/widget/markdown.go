package widget

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"mcploupe/app/document"
	"mcploupe/app/markdown"
)

// markdownText paints rendered Markdown, which can be selected and copied. It is as high as its rows.
type markdownText struct {
	focusable
	doc *markdown.Document
	// layout is nil until the width is known. wrappedAt is that width.
	layout    *markdown.Layout
	wrappedAt float32
	scroll    scroller
	margin    float32
	color     Color
	onLink    func(address string)

	// anchor and caret are the ends of the selection, as offsets in the document's plain text.
	anchor, caret int
	mouse         markdownMouse
}

// markdownScroller is a markdownText that scrolls.
type markdownScroller struct {
	markdownText
	// maxRows, if set, makes it as high as its text up to that many rows.
	maxRows int
	// find is set where the source can be searched.
	find func()
}

func (m *markdownText) init(self fyne.Widget, onLink func(string)) {
	m.onLink = onLink
	m.scroll.rowHeight = Style{}.lineHeight()
	m.extend(self)
}

func (m *markdownText) setDocument(doc *markdown.Document) {
	m.doc = doc
	m.layout = nil
	m.scroll.offset = 0
	m.anchor, m.caret = 0, 0
	m.self.Refresh()
}

var headingSizes = [...]float32{1: 17, 2: 15, 3: 14, 6: 0}

func (m *markdownText) styleOf(format markdown.Format) Style {
	style := Style{Color: m.color, Size: headingSizes[format.Heading], Bold: format.Bold, Italic: format.Italic}
	if format.Code {
		style = Style{Mono: true, Size: max(Code.Size, style.Size-1)}
	}
	switch {
	case format.Muted:
		style.Color = Muted
	case format.Link != "":
		style.Color = Accent
	case format.Bold:
		style.Color = Foreground
	}
	return style
}

// advance measures a character as it is shown, which differs for a tab or an invisible one.
func (m *markdownText) advance(char rune, format markdown.Format) (width float32) {
	style := m.styleOf(format)
	if ' ' <= char && char <= '~' {
		return style.advance(char)
	}
	for _, shown := range document.Shown([]byte(string(char))) {
		width += style.advance(shown)
	}
	return width
}

func (m *markdownText) measure(text string, format markdown.Format) float32 {
	return m.styleOf(format).Width(text)
}

// rewrap reports whether there is anything to show.
func (m *markdownText) rewrap(width float32) bool {
	const barWidth = 10
	if m.doc != nil && width > 0 && (m.layout == nil || width != m.wrappedAt) {
		m.wrappedAt = width
		metrics := markdown.Metrics{RowHeight: m.scroll.rowHeight, Advance: m.advance, Measure: m.measure}
		m.layout = m.doc.Layout(max(40, width-m.margin-max(m.margin, barWidth)), metrics)
	}
	return m.layout != nil
}

// CreateRenderer implements fyne.Widget.
func (m *markdownText) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(m) }

func (m *markdownText) minSize() fyne.Size {
	if !m.rewrap(m.Size().Width) {
		return fyne.NewSize(0, m.scroll.rowHeight)
	}
	return fyne.NewSize(0, m.layout.Height)
}

func (m *markdownText) paint(p *Painter) {
	if m.rewrap(p.Width) {
		m.paintRows(p, 0, m.layout.Height)
	}
}

// CreateRenderer implements fyne.Widget.
func (s *markdownScroller) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(s) }

func (s *markdownScroller) minSize() fyne.Size {
	if s.maxRows == 0 {
		return fyne.NewSize(0, s.scroll.rowHeight)
	}
	size := s.markdownText.minSize()
	if s.layout != nil && len(s.layout.Rows) > s.maxRows {
		size.Height = s.layout.Rows[s.maxRows-1].Top + s.scroll.rowHeight
	}
	return size
}

// Find is what Ctrl+F does while the text has the focus.
func (s *markdownScroller) Find() {
	if s.find != nil {
		s.find()
	}
}

func (s *markdownScroller) paint(p *Painter) {
	if !s.rewrap(p.Width) {
		return
	}
	// The scroller counts whole rows, so it gets the rows in view and those that are still to come.
	overflow := math.Ceil(float64(max(0, s.layout.Height-p.Height) / s.scroll.rowHeight))
	s.scroll.measure(int(p.Height/s.scroll.rowHeight)+int(overflow), p.Height)
	s.paintRows(p, float32(s.scroll.offset), p.Height)
	s.scroll.paint(p, func(int) {})
}

// Scrolled implements fyne.Scrollable.
func (s *markdownScroller) Scrolled(event *fyne.ScrollEvent) {
	s.scroll.wheelOrPass(s, event)
}

func (m *markdownText) paintRows(p *Painter, top, height float32) {
	p.Height = m.scroll.rowHeight
	rows := m.layout.Rows
	for i := m.layout.RowAt(top); i < len(rows) && rows[i].Top < top+height; i++ {
		row := rows[i]
		p.Top = row.Top - top
		m.paintBackground(p, row)
		for level, x := range row.Bars {
			bar := Box{X: m.margin + x, Width: 3, Height: p.Height, Fill: Border}
			if i > 0 && level < len(rows[i-1].Bars) {
				bar.Y = -row.Gap
				bar.Height += row.Gap
			}
			p.Box(bar)
		}
		for _, piece := range row.Pieces {
			m.paintPiece(p, piece, row.Kind)
		}
	}
}

func (m *markdownText) paintBackground(p *Painter, row markdown.Row) {
	band := Box{X: m.margin + row.Left, Width: row.Right - row.Left, Height: p.Height, Fill: Chrome}
	rule := Box{X: band.X, Y: p.Height - 1, Width: band.Width, Height: 1, Fill: Line}
	switch {
	case row.Kind == markdown.CodeBlock || row.Kind == markdown.TableHeader:
		p.Box(band)
	case row.Kind == markdown.TableRow && row.Last:
		p.Box(rule)
	case row.Kind == markdown.Rule:
		rule.Y = p.Height / 2
		rule.Fill = Border
		p.Box(rule)
	}
}

func (m *markdownText) paintPiece(p *Painter, piece markdown.Piece, kind markdown.Kind) {
	x := m.margin + piece.X
	text := m.layout.Shown(piece)
	if piece.Checkbox {
		p.CheckBox(x+2, text == "[x]")
		return
	}
	if piece.Code && kind != markdown.CodeBlock {
		p.Box(Box{X: x - 1, Y: 2, Width: piece.Width + 2, Height: p.Height - 3, Radius: 3, Fill: Control})
	}
	if from, to := m.selection(); from < to && from < piece.End && to > piece.Start {
		fromX, toX := m.layout.X(piece, from), m.layout.X(piece, to)
		left, right := min(fromX, toX), max(fromX, toX)
		p.Box(Box{X: m.margin + left, Width: right - left, Height: p.Height, Fill: theme.ColorNameSelection})
	}
	p.drawRun(x, text, m.styleOf(piece.Format))
	if piece.Strike {
		p.Box(Box{X: x, Y: p.Height/2 + 1, Width: piece.Width, Height: 1, Fill: Muted})
	}
}
