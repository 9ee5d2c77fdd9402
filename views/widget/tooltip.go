package widget

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	toolkit "fyne.io/fyne/v2/widget"

	"mcploupe/app/document"
)

const (
	tipDelay    = 500 * time.Millisecond
	tipMaxWidth = 360
	tipPadding  = 6
	// tipMargin is the distance from the control, and from the window's edges.
	tipMargin = 4
)

var tipStyle = Style{Size: 12}

// Tipped gives a control a tooltip, and returns the object to put in a layout.
// To hide the control, hide that object.
func Tipped(object fyne.CanvasObject, text string) fyne.CanvasObject {
	if control, ok := object.(interface{ SetTip(string) }); ok {
		control.SetTip(text)
		return object
	}
	area := &tipArea{text: text}
	area.ExtendBaseWidget(area)
	// The area lies underneath, so that a control inside the object still sees the pointer.
	return container.NewStack(area, object)
}

// tipArea watches the pointer for an object that does not do so itself.
type tipArea struct {
	toolkit.BaseWidget
	text string
}

func (a *tipArea) CreateRenderer() fyne.WidgetRenderer {
	return toolkit.NewSimpleRenderer(new(fyne.Container))
}

func (a *tipArea) MouseIn(*desktop.MouseEvent)    { tooltip.schedule(a, a.text) }
func (a *tipArea) MouseMoved(*desktop.MouseEvent) {}
func (a *tipArea) MouseOut()                      { tooltip.hide() }

// tooltip is the tip that is shown or about to be. There is one, as there is one pointer. It belongs to the UI thread.
var tooltip tipState

type tipState struct {
	timer *time.Timer
	// layer is where the tip is drawn, or nil.
	layer *tipLayer
	// generation invalidates a timer that had already fired when it was stopped.
	generation int
}

// schedule shows a tip once the pointer has rested on a control.
func (s *tipState) schedule(control fyne.CanvasObject, text string) {
	s.hide()
	if text == "" {
		return
	}
	generation := s.generation
	s.timer = time.AfterFunc(tipDelay, func() {
		fyne.Do(func() {
			if generation == s.generation {
				s.show(control, text)
			}
		})
	})
}

// show draws the tip in the top dialog, or else in the window. It does nothing if the control is no longer there.
func (s *tipState) show(control fyne.CanvasObject, text string) {
	root := topRoot(control)
	if !contains(root, control) {
		return
	}
	Walk(root, func(object fyne.CanvasObject) bool {
		layer, found := object.(*tipLayer)
		if found {
			s.layer = layer
			layer.show(control, text)
		}
		return found
	})
}

func (s *tipState) hide() {
	s.generation++
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
	if s.layer != nil {
		s.layer.clear()
		s.layer = nil
	}
}

// tipLayer covers a window or a dialog and draws its tip. It handles no input, so clicks pass
// through it. A Fyne pop-up would take both the clicks and the focus.
type tipLayer struct {
	toolkit.BaseWidget
	lines []string
	box   Box
}

func newTipLayer() *tipLayer {
	layer := new(tipLayer)
	layer.ExtendBaseWidget(layer)
	return layer
}

// show centers the tip under the control, or above it where there is no space below.
func (l *tipLayer) show(control fyne.CanvasObject, text string) {
	bounds := l.Size()
	l.lines = wrapLines(text, tipStyle, min(tipMaxWidth, bounds.Width-2*(tipPadding+tipMargin)))
	var width float32
	for _, line := range l.lines {
		width = max(width, tipStyle.Width(line)+2*tipPadding)
	}
	height := float32(len(l.lines))*tipStyle.lineHeight() + tipPadding

	driver := fyne.CurrentApp().Driver()
	origin := driver.AbsolutePositionForObject(control).Subtract(driver.AbsolutePositionForObject(l))
	x := origin.X + (control.Size().Width-width)/2
	y := origin.Y + control.Size().Height + tipMargin
	if y+height+tipMargin > bounds.Height {
		y = origin.Y - tipMargin - height
	}
	x = max(tipMargin, min(x, bounds.Width-tipMargin-width))
	y = max(tipMargin, y)
	l.box = Box{X: snap(x), Y: snap(y), Width: width, Height: height, Radius: radius, Fill: Raised, Stroke: Border}
	l.Refresh()
}

func (l *tipLayer) clear() {
	l.lines = nil
	l.Refresh()
}

func (l *tipLayer) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(l) }
func (l *tipLayer) minSize() fyne.Size                  { return fyne.Size{} }

func (l *tipLayer) paint(p *Painter) {
	if len(l.lines) == 0 {
		return
	}
	p.Box(l.box)
	p.Top = l.box.Y + tipPadding/2
	p.Height = tipStyle.lineHeight()
	for _, line := range l.lines {
		p.Text(l.box.X+tipPadding, p.Width, line, tipStyle)
		p.Top += p.Height
	}
}

func wrapLines(text string, style Style, width float32) []string {
	layout := document.NewLayout(document.Plain(text), style.advance)
	layout.SetWidth(width)
	lines := make([]string, layout.Rows())
	for i := range lines {
		row := layout.Row(i)
		lines[i] = document.Shown(layout.Doc.Text[row.Start:row.End])
	}
	return lines
}
