package widget

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/app/document"
)

// canvasOf also works for an object that has not been drawn yet, which Fyne does not know.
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
	if !object.Visible() {
		return false
	}
	return visit(object) || slices.ContainsFunc(children, func(child fyne.CanvasObject) bool { return Walk(child, visit) })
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

// SetVisible shows or hides an object, unless it is in that state already.
func SetVisible(object fyne.CanvasObject, visible bool) {
	if visible && !object.Visible() {
		object.Show()
		object.Refresh() // a container that was hidden has not been laid out or drawn
		// Fyne knows no canvas for an object that it has not drawn lately, and so would not ask for a frame.
		for _, window := range fyne.CurrentApp().Driver().AllWindows() {
			window.Canvas().Refresh(emptyObject)
		}
	} else if !visible && object.Visible() {
		object.Hide()
	}
}

// Release frees the content of a tree that has left the window, since Fyne's caches keep its widgets for a while.
func Release(tree fyne.CanvasObject) {
	Walk(tree, func(object fyne.CanvasObject) bool {
		switch object := object.(type) {
		case *Viewer:
			object.SetDocument(document.Plain(""))
		case *markdownScroller:
			object.setDocument(nil)
		case *Thumbnail:
			object.release()
		case *Button:
			object.OnTapped = func() {}
		}
		return false
	})
}
