package views

import (
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"mcploupe/app/timeline"
	"mcploupe/views/widget"
)

const (
	zoomStep = 1.5
	// panStep is the share of the width that a key pans by.
	panStep = 0.2
	// wheelNotch is how far Fyne says that one notch of the wheel scrolls.
	wheelNotch    = 25
	tickSpacing   = 52
	overviewPitch = 5
)

// timelineAxis is the overview strip and the ruler above the waterfall, and the zooming and panning of all three.
type timelineAxis struct {
	pane            *timelinePane
	model           *timeline.Timeline
	overview, ruler *widget.Surface
	fit             *widget.Button
	marks           timeline.Ruler
}

func newTimelineAxis(pane *timelinePane) *timelineAxis {
	a := &timelineAxis{pane: pane, model: pane.model}
	a.overview = widget.NewSurface(26, a.paintOverview)
	a.overview.SetTip("The whole capture. Click to go there, or drag over a part to zoom to it.")
	a.overview.OnTap = a.goTo
	a.overview.OnDrag = a.selectRange
	a.overview.OnWheel = func(event *fyne.ScrollEvent) { a.zoom(wheelFactor(event), 0.5) }

	a.ruler = widget.NewSurface(22, a.paintRuler)
	a.ruler.SetTip("Scroll to zoom (W, S), and drag to pan (A, D). Click Start or Duration to sort.")
	a.ruler.OnTap = a.tapHeading
	a.ruler.OnDrag = func(_, _, moved float32) { a.drag(moved) }
	a.ruler.OnWheel = a.wheel

	a.fit = widget.NewButton("Fit", widget.Chip, a.fitToRows).WithTip("Fit the time axis to the rows on screen (F)")
	pane.list.BeforePaint = a.prepare
	pane.list.OnDrag = a.drag
	pane.list.OnWheel = func(event *fyne.ScrollEvent) bool {
		taken := event.Scrolled.DX != 0 || shortcutKeyIsDown()
		if taken {
			a.wheel(event)
		}
		return taken
	}
	return a
}

func shortcutKeyIsDown() bool {
	driver, ok := fyne.CurrentApp().Driver().(desktop.Driver)
	return ok && driver.CurrentKeyModifiers()&fyne.KeyModifierShortcutDefault != 0
}

func wheelFactor(event *fyne.ScrollEvent) float64 {
	return math.Pow(zoomStep, float64(-event.Scrolled.DY/wheelNotch))
}

func (a *timelineAxis) columns() timelineColumns { return columnsFor(a.pane.list.Size().Width) }

// prepare runs before the list is painted, since the axis depends on the lines in view.
func (a *timelineAxis) prepare(first, last int) {
	a.model.LinesInView(first, last)
	a.marks = a.model.Axis.Ruler(int(a.columns().barsWidth() / tickSpacing))
	a.fit.Set("Fit", !a.model.Zoomed)
	a.ruler.Refresh()
	a.overview.Refresh()
}

func (a *timelineAxis) zoom(factor, fraction float64) {
	a.model.Zoom(factor, fraction)
	a.pane.list.Refresh()
}

func (a *timelineAxis) pan(fraction float64) {
	a.model.Pan(fraction)
	a.pane.list.Refresh()
}

func (a *timelineAxis) drag(moved float32) { a.pan(float64(-moved / a.columns().barsWidth())) }

func (a *timelineAxis) wheel(event *fyne.ScrollEvent) {
	if event.Scrolled.DX != 0 {
		a.drag(event.Scrolled.DX)
		return
	}
	columns := a.columns()
	fraction := (event.Position.X - columns.bars) / columns.barsWidth()
	a.zoom(wheelFactor(event), float64(min(max(fraction, 0), 1)))
}

func (a *timelineAxis) fitToRows() {
	a.model.Zoomed = false
	a.pane.list.Refresh()
}

func (a *timelineAxis) zoomToSelected() {
	line, _, found := a.model.Find(a.pane.shown)
	if found {
		a.model.ZoomToExchange(line.Row)
		a.pane.list.Refresh()
	}
}

// selectedFraction is where the selected line begins, so that zooming by key keeps it in view.
func (a *timelineAxis) selectedFraction() float64 {
	line, _, found := a.model.Find(a.pane.shown)
	start, _ := a.model.Span(line)
	if fraction := a.model.Axis.Fraction(start); found && fraction >= 0 && fraction <= 1 {
		return fraction
	}
	return 0.5
}

func (a *timelineAxis) key(name fyne.KeyName) bool {
	switch name {
	case fyne.KeyW, fyne.KeyPlus, fyne.KeyEqual:
		a.zoom(1/zoomStep, a.selectedFraction())
	case fyne.KeyS, fyne.KeyMinus:
		a.zoom(zoomStep, a.selectedFraction())
	case fyne.KeyA:
		a.pan(-panStep)
	case fyne.KeyD:
		a.pan(panStep)
	case fyne.KeyF:
		a.fitToRows()
	case fyne.KeyZ:
		a.zoomToSelected()
	default:
		return false
	}
	return true
}

func (a *timelineAxis) timeInOverview(x float32) time.Time {
	return a.model.Overview().Time(float64(min(max(x/a.overview.Size().Width, 0), 1)))
}

func (a *timelineAxis) goTo(x float32) {
	at := a.timeInOverview(x)
	if a.model.Zoomed {
		a.model.Center(at)
	}
	a.pane.scrollTo(at)
}

func (a *timelineAxis) selectRange(startX, x, _ float32) {
	from := a.timeInOverview(min(startX, x))
	a.model.ZoomTo(from, a.timeInOverview(max(startX, x)))
	a.pane.scrollTo(from)
}

func (a *timelineAxis) tapHeading(x float32) {
	columns := a.columns()
	if x < columns.title || x > columns.barsEnd {
		a.pane.sortByDuration(x > columns.barsEnd)
	}
}
