package widget

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

const (
	barHitWidth    = 12
	minThumbHeight = 24
	wheelFactor    = 2
)

// scroller is the scroll position in rows of equal height. It uses float64, which stays exact
// for millions of rows. It lives in the widget, since Fyne discards renderers that are not drawn.
type scroller struct {
	rowHeight  float32
	rows       int
	viewHeight float32
	offset     float64
}

// maxOffset is on a whole row, so that following the end never cuts off the top row.
func (s *scroller) maxOffset() float64 {
	return float64(max(0, s.rows-max(1, int(s.viewHeight/s.rowHeight)))) * float64(s.rowHeight)
}

func (s *scroller) moveTo(offset float64) {
	s.offset = float64(int(min(max(offset, 0), s.maxOffset())))
}

func (s *scroller) measure(rows int, viewHeight float32) {
	s.rows = rows
	s.viewHeight = viewHeight
	s.moveTo(s.offset)
}

func (s *scroller) atEnd() bool { return s.offset >= s.maxOffset()-1 }

func (s *scroller) rowAt(y float32) int { return int((s.offset + float64(y)) / float64(s.rowHeight)) }

func (s *scroller) page() int { return max(1, int(s.viewHeight/s.rowHeight)-1) }

func (s *scroller) reveal(row int) {
	top := float64(row) * float64(s.rowHeight)
	s.moveTo(min(max(s.offset, top+float64(s.rowHeight-s.viewHeight)), top))
}

func (s *scroller) wheel(event *fyne.ScrollEvent) {
	s.moveTo(s.offset - wheelFactor*float64(event.Scrolled.DY))
}

func (s *scroller) thumbHeight() float32 {
	return max(minThumbHeight, s.viewHeight*s.viewHeight/float32(s.maxOffset()+float64(s.viewHeight)))
}

func (s *scroller) onBar(at fyne.Position, width float32) bool {
	return s.maxOffset() > 0 && at.X >= width-barHitWidth
}

func (s *scroller) dragBar(y float32) {
	s.moveTo(s.maxOffset() * float64((y-s.thumbHeight()/2)/max(1, s.viewHeight-s.thumbHeight())))
}

// paint calls row for each visible row, and then draws the scroll bar.
func (s *scroller) paint(p *Painter, row func(int)) {
	p.Height = s.rowHeight
	for index := s.rowAt(0); index < s.rows && index <= s.rowAt(s.viewHeight-1); index++ {
		p.Top = float32(float64(index)*float64(s.rowHeight) - s.offset)
		row(index)
	}
	p.Top = 0
	p.Height = s.viewHeight
	if s.maxOffset() > 0 {
		y := float32(s.offset/s.maxOffset()) * (s.viewHeight - s.thumbHeight())
		p.Box(Box{X: p.Width - 7, Y: y + 2, Width: 5, Height: s.thumbHeight() - 4, Radius: 2, Fill: theme.ColorNameScrollBar})
	}
}

// keyStep returns how many rows a key moves by, or 0.
func (s *scroller) keyStep(key fyne.KeyName) int {
	switch key {
	case fyne.KeyUp:
		return -1
	case fyne.KeyDown:
		return 1
	case fyne.KeyPageUp:
		return -s.page()
	case fyne.KeyPageDown:
		return s.page()
	case fyne.KeyHome:
		return -s.rows
	case fyne.KeyEnd:
		return s.rows
	}
	return 0
}
