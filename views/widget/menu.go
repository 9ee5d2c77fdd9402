package widget

import (
	"fyne.io/fyne/v2"
	toolkit "fyne.io/fyne/v2/widget"
)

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
