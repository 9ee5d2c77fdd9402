package widget

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	toolkit "fyne.io/fyne/v2/widget"
)

// focusable is the part that the painted controls have in common.
type focusable struct {
	toolkit.BaseWidget
	self             fyne.CanvasObject
	focused, hovered bool
	tip              string
}

// SetTip sets the tooltip. An empty text removes it.
func (f *focusable) SetTip(text string) {
	if f.hovered && text != f.tip {
		tooltip.hide()
	}
	f.tip = text
}

func (f *focusable) extend(self fyne.Widget) {
	f.self = self
	f.ExtendBaseWidget(self)
}

func (f *focusable) set(flag *bool, value bool) {
	*flag = value
	f.self.Refresh()
}

// FocusGained implements fyne.Focusable.
func (f *focusable) FocusGained() { f.set(&f.focused, true) }

// FocusLost implements fyne.Focusable.
func (f *focusable) FocusLost() { f.set(&f.focused, false) }

// TypedRune implements fyne.Focusable.
func (f *focusable) TypedRune(rune) {}

// MouseIn implements desktop.Hoverable.
func (f *focusable) MouseIn(*desktop.MouseEvent) {
	f.set(&f.hovered, true)
	tooltip.schedule(f.self, f.tip)
}

// MouseMoved implements desktop.Hoverable.
func (f *focusable) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (f *focusable) MouseOut() {
	f.set(&f.hovered, false)
	tooltip.hide()
}

// Enable implements fyne.Disableable.
func (f *focusable) Enable() {}

// Disable implements fyne.Disableable.
func (f *focusable) Disable() {}

func (f *focusable) takeFocus() {
	tooltip.hide()
	canvasOf(f.self).Focus(f.self.(fyne.Focusable))
}

// keepFocusAfterDrag takes back the focus, which Fyne clears when the button is released outside the control.
// A selection that was dragged past the edge could not be copied otherwise.
func (f *focusable) keepFocusAfterDrag() {
	hovered := f.hovered
	f.hovered = true // some text takes the focus only from the mouse
	f.takeFocus()
	f.hovered = hovered
}

// scrollIntoView brings a control that Tab has reached into view, with its label.
func scrollIntoView(control fyne.CanvasObject) {
	const margin = 26
	Walk(topRoot(control), func(object fyne.CanvasObject) bool {
		scroll, ok := object.(*container.Scroll)
		if !ok || !contains(scroll, control) {
			return false
		}
		driver := fyne.CurrentApp().Driver()
		top := driver.AbsolutePositionForObject(control).Y - driver.AbsolutePositionForObject(scroll.Content).Y
		bottom := top + control.Size().Height
		if top < scroll.Offset.Y || bottom > scroll.Offset.Y+scroll.Size().Height {
			offset := max(scroll.Offset.Y, bottom+margin-scroll.Size().Height)
			offset = max(0, min(offset, top-margin))
			scroll.ScrollToOffset(fyne.NewPos(0, offset))
		}
		return true
	})
}

// forwardKey gives a key to the window. Fyne does that by itself only while nothing has the focus.
func forwardKey(object fyne.CanvasObject, key *fyne.KeyEvent) {
	if typed := canvasOf(object).OnTypedKey(); typed != nil {
		typed(key)
	}
}

func isEnter(key *fyne.KeyEvent) bool { return key.Name == fyne.KeyReturn || key.Name == fyne.KeyEnter }
