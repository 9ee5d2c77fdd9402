package widget

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	toolkit "fyne.io/fyne/v2/widget"
)

// focusable is the part that the painted controls have in common.
type focusable struct {
	toolkit.BaseWidget
	self             fyne.CanvasObject
	focused, hovered bool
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
func (f *focusable) MouseIn(*desktop.MouseEvent) { f.set(&f.hovered, true) }

// MouseMoved implements desktop.Hoverable.
func (f *focusable) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (f *focusable) MouseOut() { f.set(&f.hovered, false) }

func (f *focusable) takeFocus() {
	if canvas := canvasOf(f.self); canvas != nil {
		canvas.Focus(f.self.(fyne.Focusable))
	}
}

func canvasOf(object fyne.CanvasObject) fyne.Canvas {
	return fyne.CurrentApp().Driver().CanvasForObject(object)
}

// passOn gives a key to the window, which Fyne does only while nothing has the focus.
func passOn(object fyne.CanvasObject, key *fyne.KeyEvent) {
	if canvas := canvasOf(object); canvas != nil && canvas.OnTypedKey() != nil {
		canvas.OnTypedKey()(key)
	}
}

func isEnter(key *fyne.KeyEvent) bool { return key.Name == fyne.KeyReturn || key.Name == fyne.KeyEnter }

// Copy puts text on the clipboard.
func Copy(text string) { fyne.CurrentApp().Clipboard().SetContent(text) }

// ShowMenu opens a menu at a position relative to an object.
func ShowMenu(object fyne.CanvasObject, at fyne.Position, items ...*fyne.MenuItem) {
	toolkit.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", items...), canvasOf(object), at, object)
}

// ShowMenuUnder opens a menu below an object.
func ShowMenuUnder(object fyne.CanvasObject, items ...*fyne.MenuItem) {
	ShowMenu(object, fyne.NewPos(0, object.Size().Height+2), items...)
}

// SetVisible shows or hides an object, and does nothing if it already is so.
func SetVisible(object fyne.CanvasObject, visible bool) {
	if visible && !object.Visible() {
		object.Show()
		object.Refresh() // a container that was hidden has not been laid out or drawn
	} else if !visible && object.Visible() {
		object.Hide()
	}
}

// Enable implements fyne.Disableable.
func (f *focusable) Enable() {}

// Disable implements fyne.Disableable.
func (f *focusable) Disable() {}
