package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/app/document"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// bigEntry is a text field for text of any size. Text that is too large to edit is shown read-only.
type bigEntry struct {
	w         *window
	view      *fyne.Container
	entry     *widget.Entry
	text      string
	onChanged func(string)
}

func newBigEntry(w *window, placeholder string, onChanged func(string)) *bigEntry {
	e := &bigEntry{w: w, view: widget.Slot(), onChanged: onChanged}
	e.entry = widget.NewEntry(placeholder, func(text string) {
		e.text = text
		onChanged(text)
	}).Lines(1, 8)
	e.entry.OnLarge = e.setText
	e.view.Add(e.entry)
	return e
}

// code makes it an editor for JSON or jq.
func (e *bigEntry) code(minRows, maxRows int) *bigEntry {
	e.entry.Mono().Lines(minRows, maxRows)
	return e
}

// setText sets the text as if the user had typed it.
func (e *bigEntry) setText(text string) {
	e.setTextSilently(text)
	e.onChanged(text)
}

func (e *bigEntry) setTextSilently(text string) {
	if text == e.text {
		return
	}
	e.text = text
	if len(text) <= widget.MaxEntryBytes {
		e.entry.SetTextSilently(text)
		e.w.replace(e.view, e.entry)
		return
	}
	e.entry.SetTextSilently("")
	e.w.replace(e.view, e.readOnlyView())
}

func (e *bigEntry) readOnlyView() fyne.CanvasObject {
	viewer := widget.NewViewer(widget.Code)
	viewer.SetDocument(document.Plain(e.text))
	paste := func() { e.setText(e.w.toolkit.Clipboard().Content()) }
	buttons := widget.Row(widget.Gap,
		widget.NewButton("Replace", widget.Link, paste).WithTip("Replace the text with the clipboard's content"),
		widget.NewButton("Load…", widget.Link, func() { e.w.loadText(e.setText) }),
		widget.NewButton("Clear", widget.Link, func() { e.setText("") }),
	)
	size := label(human.Size(int64(len(e.text)))+", too large to edit here", widget.Secondary)
	return widget.Framed(widget.Column(2, size, widget.Grow(widget.WithMinSize(0, 96, viewer.View)), buttons))
}
