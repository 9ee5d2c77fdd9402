package widget

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	toolkit "fyne.io/fyne/v2/widget"
)

// passWheel gives the wheel to the innermost page that scrolls around a control.
// Fyne gives it only to the control, even if that has nothing to scroll.
func passWheel(control fyne.CanvasObject, event *fyne.ScrollEvent) {
	var page *container.Scroll
	Walk(topRoot(control), func(object fyne.CanvasObject) bool {
		if scroll, ok := object.(*container.Scroll); ok && contains(scroll, control) {
			page = scroll
		}
		return false
	})
	if page != nil {
		page.Scrolled(event)
	}
}

// wheelOrPass scrolls a control, or the page around it if the control shows all that it has.
func (s *scroller) wheelOrPass(control fyne.CanvasObject, event *fyne.ScrollEvent) {
	if s.maxOffset() == 0 {
		passWheel(control, event)
		return
	}
	s.wheel(event)
	control.Refresh()
}

// wheelCover lies over an Entry, and takes the wheel before the scroller inside it does.
type wheelCover struct {
	toolkit.BaseWidget
	entry *Entry
}

// Scrolled implements fyne.Scrollable.
func (c *wheelCover) Scrolled(event *fyne.ScrollEvent) { passWheel(c.entry, event) }

// CreateRenderer implements fyne.Widget.
func (c *wheelCover) CreateRenderer() fyne.WidgetRenderer { return toolkit.NewSimpleRenderer(Slot()) }

// coveredRenderer is an Entry's renderer with its wheelCover.
type coveredRenderer struct {
	fyne.WidgetRenderer
	cover *wheelCover
}

// CreateRenderer implements fyne.Widget.
func (e *Entry) CreateRenderer() fyne.WidgetRenderer {
	cover := &wheelCover{entry: e}
	cover.ExtendBaseWidget(cover)
	cover.Resize(e.Size())
	return coveredRenderer{e.Entry.CreateRenderer(), cover}
}

func (r coveredRenderer) Layout(size fyne.Size) {
	r.WidgetRenderer.Layout(size)
	r.cover.Resize(size)
}

func (r coveredRenderer) Objects() []fyne.CanvasObject {
	objects := r.WidgetRenderer.Objects()
	return append(objects[:len(objects):len(objects)], r.cover)
}
