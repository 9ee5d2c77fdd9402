package widget

import (
	"fyne.io/fyne/v2"
	toolkit "fyne.io/fyne/v2/widget"
)

const progressHeight = 4

// ProgressBar is a thin bar that fills from the left.
type ProgressBar struct {
	toolkit.BaseWidget
	fraction float32
}

// NewProgressBar returns an empty bar, which takes whatever width it is given.
func NewProgressBar() *ProgressBar {
	bar := new(ProgressBar)
	bar.ExtendBaseWidget(bar)
	return bar
}

// Set changes how much is done, from 0 to 1.
func (b *ProgressBar) Set(fraction float64) {
	clamped := float32(0)
	if fraction > 0 { // false for NaN too
		clamped = float32(min(fraction, 1))
	}
	if clamped != b.fraction {
		b.fraction = clamped
		b.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (b *ProgressBar) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(b) }

func (b *ProgressBar) minSize() fyne.Size { return fyne.NewSize(0, progressHeight) }

func (b *ProgressBar) paint(p *Painter) {
	top := snap((p.Height - progressHeight) / 2)
	bar := Box{Y: top, Width: p.Width, Height: progressHeight, Radius: progressHeight / 2, Fill: Control}
	p.Box(bar)
	bar.Width *= b.fraction
	bar.Fill = Accent
	p.Box(bar)
}
