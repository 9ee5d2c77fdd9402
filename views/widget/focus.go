package widget

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	toolkit "fyne.io/fyne/v2/widget"

	"mcploupe/app/document"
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

func (f *focusable) takeFocus() {
	tooltip.hide()
	canvasOf(f.self).Focus(f.self.(fyne.Focusable))
}

// canvasOf also serves an object that has not been drawn yet, of which Fyne knows nothing.
func canvasOf(object fyne.CanvasObject) fyne.Canvas {
	driver := fyne.CurrentApp().Driver()
	if canvas := driver.CanvasForObject(object); canvas != nil {
		return canvas
	}
	return driver.AllWindows()[0].Canvas()
}

// Walk visits the visible objects of a tree until visit returns true, and reports whether it did.
func Walk(object fyne.CanvasObject, visit func(fyne.CanvasObject) bool) bool {
	var children []fyne.CanvasObject
	switch parent := object.(type) {
	case *fyne.Container:
		children = parent.Objects
	case *container.Scroll:
		children = append(children, parent.Content)
	case *container.Clip:
		children = append(children, parent.Content)
	case *Dialog:
		children = append(children, parent.card, parent.tips)
	}
	return object.Visible() && (visit(object) || slices.ContainsFunc(children, func(child fyne.CanvasObject) bool { return Walk(child, visit) }))
}

// contains reports whether an object is a visible part of a tree.
func contains(tree, object fyne.CanvasObject) bool {
	return Walk(tree, func(inner fyne.CanvasObject) bool { return inner == object })
}

// topRoot returns the top overlay of an object's window, or else the window's content.
func topRoot(object fyne.CanvasObject) fyne.CanvasObject {
	window := canvasOf(object)
	return cmp.Or(window.Overlays().Top(), window.Content())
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
		if top < scroll.Offset.Y || top+control.Size().Height > scroll.Offset.Y+scroll.Size().Height {
			scroll.ScrollToOffset(fyne.NewPos(0, max(0, min(top-margin, max(scroll.Offset.Y, top+control.Size().Height+margin-scroll.Size().Height)))))
		}
		return true
	})
}

// passOn gives a key to the window, which Fyne does only while nothing has the focus.
func passOn(object fyne.CanvasObject, key *fyne.KeyEvent) {
	if typed := canvasOf(object).OnTypedKey(); typed != nil {
		typed(key)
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

// Release has a tree that has left the window let go of its content, since Fyne's caches keep its widgets for a while.
func Release(tree fyne.CanvasObject) {
	Walk(tree, func(object fyne.CanvasObject) bool {
		switch object := object.(type) {
		case *Viewer:
			object.SetDocument(document.Plain(""))
		case *Button:
			object.OnTapped = func() {}
		case *canvas.Image:
			object.Image = nil
		}
		return false
	})
}
