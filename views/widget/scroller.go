package widget

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

const (
	barGrip     = 12
	minThumb    = 24
	wheelFactor = 2
)

// scroller is the position in a run of rows of one height. It counts in
// float64, which stays exact for millions of rows, and lives outside any renderer.
type scroller struct {
	pitch  float32
	rows   int
	view   float32
	offset float64
}

// farthest is on a whole row, so that following the end never cuts the first.
func (s *scroller) farthest() float64 {
	return float64(max(0, s.rows-max(1, int(s.view/s.pitch)))) * float64(s.pitch)
}

func (s *scroller) moveTo(offset float64) { s.offset = float64(int(min(max(offset, 0), s.farthest()))) }

func (s *scroller) measure(rows int, view float32) {
	s.rows, s.view = rows, view
	s.moveTo(s.offset)
}

func (s *scroller) atEnd() bool { return s.offset >= s.farthest()-1 }

func (s *scroller) rowAt(y float32) int { return int((s.offset + float64(y)) / float64(s.pitch)) }

func (s *scroller) page() int { return max(1, int(s.view/s.pitch)-1) }

func (s *scroller) reveal(row int) {
	top := float64(row) * float64(s.pitch)
	s.moveTo(min(max(s.offset, top+float64(s.pitch-s.view)), top))
}

func (s *scroller) wheel(event *fyne.ScrollEvent) {
	s.moveTo(s.offset - wheelFactor*float64(event.Scrolled.DY))
}

func (s *scroller) thumb() float32 {
	return max(minThumb, s.view*s.view/float32(s.farthest()+float64(s.view)))
}

func (s *scroller) onBar(at fyne.Position, width float32) bool {
	return s.farthest() > 0 && at.X >= width-barGrip
}

func (s *scroller) dragBar(y float32) {
	s.moveTo(s.farthest() * float64((y-s.thumb()/2)/max(1, s.view-s.thumb())))
}

// paint has each visible row drawn in its band, and then draws the bar.
func (s *scroller) paint(p *Painter, row func(int)) {
	p.Height = s.pitch
	for index := s.rowAt(0); index < s.rows && index <= s.rowAt(s.view-1); index++ {
		p.Top = float32(float64(index)*float64(s.pitch) - s.offset)
		row(index)
	}
	if p.Top, p.Height = 0, s.view; s.farthest() > 0 {
		y := float32(s.offset/s.farthest()) * (s.view - s.thumb())
		p.Box(Box{X: p.Width - 7, Y: y + 2, Width: 5, Height: s.thumb() - 4, Radius: 2, Fill: theme.ColorNameScrollBar})
	}
}

// keyStep returns how many rows a key moves by, or 0.
func (s *scroller) keyStep(key fyne.KeyName) int {
	return map[fyne.KeyName]int{
		fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -s.page(), fyne.KeyPageDown: s.page(), fyne.KeyHome: -s.rows, fyne.KeyEnd: s.rows,
	}[key]
}
