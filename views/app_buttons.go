package views

import (
	"net/url"

	"fyne.io/fyne/v2"

	"mcploupe/app/apps"
	"mcploupe/views/widget"
)

// appButtons open and close the MCP App of the tool that an itemView shows.
type appButtons struct {
	item           *itemView
	view           fyne.CanvasObject
	copyURL, close *widget.Button
}

func newAppButtons(item *itemView) *appButtons {
	b := &appButtons{item: item}
	open := widget.NewButton("Open app", widget.Plain, b.openApp).WithTip("Run the tool, and show its view in your browser")
	b.close = widget.NewButton("Close app", widget.Link, func() {
		b.apps().Close(item.item.Key)
		b.refresh()
	}).WithTip("Stop hosting the view, and free its ports")
	b.copyURL = widget.NewButton("Copy URL", widget.Link, func() {
		widget.Copy(b.apps().URL(item.item))
	}).WithTip("Copy the app's address, for another browser")
	b.view = widget.Pad(4, 12, widget.Row(widget.Gap, open, b.copyURL, b.close))
	return b
}

func (b *appButtons) apps() *apps.Set { return b.item.page.entry.Client.Apps }

func (b *appButtons) refresh() {
	isOpen := b.apps().URL(b.item.item) != ""
	widget.SetVisible(b.view, isOpen || apps.HasView(b.item.item))
	widget.SetVisible(b.copyURL, isOpen)
	widget.SetVisible(b.close, isOpen)
}

func (b *appButtons) openApp() {
	w := b.item.page.w
	if err := b.apps().Open(b.item.item); err != nil {
		w.app.UI.Report("Could not open the app", err)
		return
	}
	b.item.run()
	address, _ := url.Parse(b.apps().URL(b.item.item)) // the host made it
	if err := w.toolkit.OpenURL(address); err != nil {
		w.app.UI.Announce("Could not start a browser. Use Copy URL to open the app by hand")
		return
	}
	w.app.UI.Announce("The app is open in your browser")
}
