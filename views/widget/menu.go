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

// ShowChoicesUnder opens a menu below an object with one item highlighted, which Enter then chooses.
func ShowChoicesUnder(object fyne.CanvasObject, highlighted int, items ...*fyne.MenuItem) {
	menu := toolkit.NewPopUpMenu(fyne.NewMenu("", items...), canvasOf(object))
	menu.ShowAtRelativePosition(under(object), object)
	for range highlighted + 1 {
		menu.ActivateNext()
	}
}

func under(object fyne.CanvasObject) fyne.Position { return fyne.NewPos(0, object.Size().Height+2) }

// ShowMenuUnder opens a menu below an object.
func ShowMenuUnder(object fyne.CanvasObject, items ...*fyne.MenuItem) {
	ShowMenu(object, under(object), items...)
}

// CloseMenus closes the pop-up menus in front of the window or its dialog.
func CloseMenus(window fyne.Canvas) {
	overlays := window.Overlays()
	for top := overlays.Top(); top != nil; top = overlays.Top() {
		if _, isDialog := top.(*Dialog); isDialog {
			return
		}
		overlays.Remove(top)
	}
}
