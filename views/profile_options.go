package views

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/app/connection"
	"mcploupe/app/document"
	"mcploupe/app/target"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/about"
	"mcploupe/views/widget"
)

// clientOptions edits the client profile, beside what the server will be told. Preview shows that again.
func (w *window) clientOptions(current target.Target, typed *target.Settings) (view fyne.CanvasObject, preview func()) {
	var negotiated schema.Revision
	if entry := w.app.Current; entry != nil && entry.Client != nil {
		negotiated = entry.Client.Connection.Info.Revision
	}
	viewer := widget.NewViewer(widget.Code)
	preview = func() {
		next, err := current.WithSettings(*typed)
		var declaration []byte
		if err == nil {
			declaration, err = connection.Declaration(next, negotiated)
		}
		if err != nil {
			viewer.SetDocument(document.Plain(human.Sentence(err.Error())))
			return
		}
		viewer.SetDocument(document.JSON(declaration))
	}
	preview()

	profile := &typed.Profile
	infoEntry := func(member, value, placeholder string) *widget.Entry {
		entry := widget.NewEntry(placeholder, func(text string) {
			*profile = profile.WithInfo(member, text)
			preview()
		})
		entry.SetTextSilently(human.Cut(value, 1000))
		return entry
	}
	jsonEditor := func(value *string, placeholder string, rows int) fyne.CanvasObject {
		editor := w.newEditor(placeholder, widget.JSON, rows, rows, func(text string) {
			*value = text
			preview()
		})
		editor.setTextSilently(*value)
		return editor.view
	}
	own := about.Client()
	fields := widget.Column(10,
		container.NewGridWithColumns(2,
			labelled("Name", "", infoEntry("name", profile.Name(), own.Name)),
			labelled("Version", "", infoEntry("version", profile.Version(), own.Version))),
		labelled("Capabilities and extensions", "null removes one",
			jsonEditor(&profile.Capabilities, `{"sampling": null, "extensions": {…}}`, 4)),
		boundCheck(&profile.Exact, preview, "Declare only these, without the defaults"),
		labelled("_meta", "added to each request", jsonEditor(&profile.Meta, `{"example.com/tenant": "acme"}`, 2)),
	)
	declared := widget.Column(2, label("The server is told", widget.Style{}), widget.Grow(widget.Framed(viewer.View)))
	return container.NewGridWithColumns(2, fields, widget.Pad(0, 4, declared)), preview
}
