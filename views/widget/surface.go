package widget

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// Surface is a Canvas that takes the mouse. All its On… callbacks must be set.
type Surface struct {
	focusable
	OnTap func(x float32)
	// OnDrag gets where the drag began, where it is, and how far it has just moved.
	OnDrag  func(startX, x, movedX float32)
	OnWheel func(*fyne.ScrollEvent)
	// HasEdgeAt, if set, reports whether a drag from x would resize something.
	HasEdgeAt func(x float32) bool

	height         float32
	draw           func(*Painter)
	startX, hoverX float32
}

// NewSurface returns a surface of a height, which takes whatever width it is given.
func NewSurface(height float32, draw func(*Painter)) *Surface {
	surface := &Surface{height: height, draw: draw}
	surface.extend(surface)
	return surface
}

// Disabled keeps a surface from taking the keyboard's focus.
func (s *Surface) Disabled() bool { return true }

// Tapped implements fyne.Tappable.
func (s *Surface) Tapped(event *fyne.PointEvent) { s.OnTap(event.Position.X) }

// MouseDown implements desktop.Mouseable.
func (s *Surface) MouseDown(event *desktop.MouseEvent) {
	tooltip.hide()
	s.startX = event.Position.X
}

// MouseMoved implements desktop.Hoverable.
func (s *Surface) MouseMoved(event *desktop.MouseEvent) { s.hoverX = event.Position.X }

// Cursor implements desktop.Cursorable.
func (s *Surface) Cursor() desktop.Cursor {
	if s.HasEdgeAt != nil && s.HasEdgeAt(s.hoverX) {
		return desktop.HResizeCursor
	}
	return desktop.DefaultCursor
}

// MouseUp implements desktop.Mouseable.
func (s *Surface) MouseUp(*desktop.MouseEvent) {}

// Dragged implements fyne.Draggable.
func (s *Surface) Dragged(drag *fyne.DragEvent) { s.OnDrag(s.startX, drag.Position.X, drag.Dragged.DX) }

// DragEnd implements fyne.Draggable.
func (s *Surface) DragEnd() {}

// Scrolled implements fyne.Scrollable.
func (s *Surface) Scrolled(event *fyne.ScrollEvent) {
	tooltip.hide()
	s.OnWheel(event)
}

// CreateRenderer implements fyne.Widget.
func (s *Surface) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(s) }

func (s *Surface) minSize() fyne.Size { return fyne.NewSize(0, s.height) }
func (s *Surface) paint(p *Painter)   { s.draw(p) }
