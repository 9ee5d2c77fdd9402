package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/app/document"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// bigEntry is an entry whose text may be of any size. Past what an entry can
// take, it shows the text read-only, to be replaced or cleared.
type bigEntry struct {
	w       *window
	view    *fyne.Container
	entry   *widget.Entry
	text    string
	changed func(string)
}

func newBigEntry(w *window, placeholder string, changed func(string)) *bigEntry {
	e := &bigEntry{w: w, view: widget.Slot(), changed: changed}
	e.entry = widget.NewEntry(placeholder, func(text string) {
		e.text = text
		changed(text)
	}).Lines(1, 8)
	e.entry.OnLarge = e.replace
	e.view.Add(e.entry)
	return e
}

// code makes it an editor for JSON.
func (e *bigEntry) code(leastRows, mostRows int) *bigEntry {
	e.entry.Mono().Lines(leastRows, mostRows)
	return e
}

// replace sets the text as the user's doing.
func (e *bigEntry) replace(text string) {
	e.put(text)
	e.changed(text)
}

func (e *bigEntry) put(text string) {
	if text == e.text {
		return
	}
	if e.text = text; len(text) <= widget.MaxEntryBytes {
		e.entry.SetTextSilently(text)
		e.w.replace(e.view, e.entry)
		return
	}
	e.entry.SetTextSilently("")
	viewer := widget.NewViewer(widget.Code)
	viewer.SetDocument(document.Plain(text))
	e.w.replace(e.view, widget.Framed(widget.Column(2,
		widget.NewLabel(widget.Styled(human.Size(int64(len(text)))+", too much to edit here", widget.Secondary)),
		widget.WithMinSize(0, 96, viewer.View),
		widget.Row(widget.Gap,
			widget.NewButton("Paste anew", widget.Link, func() { e.replace(e.w.toolkit.Clipboard().Content()) }),
			widget.NewButton("Load…", widget.Link, func() { e.w.loadText(e.replace) }),
			widget.NewButton("Clear", widget.Link, func() { e.replace("") })))))
}
