package views

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"mcploupe/app/archive"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// archiveDialog is the browser of past captures.
type archiveDialog struct {
	w       *window
	archive *archive.Archive
	dialog  *widget.Dialog

	// listed is the archive's captures at the last search, and matches those that it found.
	listed, matches []archive.Capture
	query           *widget.Entry
	list            *widget.List
	count           *widget.Label
	failure         *widget.Text
	keep            *widget.Button
	actions         fyne.CanvasObject
}

func (w *window) showArchive() {
	const rowHeight, visibleRows = 40, 9
	d := &archiveDialog{w: w, archive: w.app.Archive, count: widget.NewLabel(), failure: paragraph("")}
	open := d.onSelected(d.open)
	d.list = widget.NewList(rowHeight, func() int { return len(d.matches) }, d.paint)
	d.list.OnSelect = func(int) {
		d.showFailure(nil)
		d.refresh()
	}
	d.list.OnKey = d.typedKey
	d.query = widget.NewEntry("Search by name, server or date", func(string) {
		d.list.Cursor = -1 // so that the first match is selected
		d.search()
	})
	d.query.OnKey = d.list.StepVertically
	d.query.OnEnter = open

	d.keep = widget.NewButton("Keep", widget.Plain, d.onSelected(d.toggleKeep))
	d.actions = widget.Row(widget.Gap,
		widget.NewButton("Rename…", widget.Plain, d.onSelected(d.showRename)),
		d.keep,
		widget.NewButton("Delete…", widget.Plain, d.onSelected(d.showDelete)),
	)
	buttons := widget.Row(widget.Gap,
		d.actions,
		widget.Spacer(),
		widget.NewButton("Close", widget.Plain, func() { w.dismiss(d.dialog) }),
		widget.NewButton("Open", widget.Primary, open).WithHint("Enter"),
	)
	const subtitle = "Captures are removed after 30 days or past 1 GiB, unless you keep or rename them."
	header := widget.Column(0, label("Past captures", widget.Heading), widget.NewText(subtitle, widget.Secondary))
	body := widget.Column(widget.Gap,
		widget.Row(widget.Gap, widget.Grow(d.query), widget.WithMinSize(130, 0, d.count)),
		widget.Framed(widget.WithMinSize(0, rowHeight*visibleRows, d.list)),
	)
	d.dialog = widget.NewDialog(720, header, body, widget.Column(widget.Gap, d.failure, buttons))
	d.dialog.OnSubmit = open
	// The side bar opens this on mouse down, and the toolkit clears the focus after the mouse up that follows.
	d.dialog.OnMouseUp = func() { w.app.UI.Post(d.restoreFocus) }

	w.archive = d
	d.archive.LoadAll()
	d.search()
	w.open(d.dialog)
	w.focus(d.query)
}

// refreshArchive updates the browser while it is open.
func (w *window) refreshArchive() {
	if w.archive != nil && w.archive.isOpen() {
		w.archive.refresh()
	}
}

func (d *archiveDialog) isOpen() bool { return slices.Contains(d.w.dialogs, d.dialog) }

func (d *archiveDialog) restoreFocus() {
	if d.w.topDialog() == d.dialog && d.w.native.Canvas().Focused() == nil {
		d.w.focus(d.query)
	}
}

func (d *archiveDialog) refresh() {
	if !slices.Equal(d.listed, d.archive.Captures) {
		d.search()
		return
	}
	count := human.Count(len(d.listed), "capture")
	empty := "No captures yet. Each connection is recorded here."
	switch {
	case !d.archive.Complete:
		count = "Loading…"
		empty = ""
	case len(d.matches) < len(d.listed):
		count = fmt.Sprint(len(d.matches), " of ", count)
		empty = "No matches."
	}
	d.count.Set(widget.Styled(count, widget.Secondary))
	if empty != d.list.Empty {
		d.list.Empty = empty
		d.list.Refresh()
	}

	selected, ok := d.selected()
	widget.SetVisible(d.actions, ok)
	keep := "Keep"
	if selected.Kept {
		keep = "Stop keeping"
	}
	d.keep.Set(keep, false)
}

// search fills the list. The selection stays on its capture, or else near its row.
func (d *archiveDialog) search() {
	selected, _ := d.selected()
	d.listed = slices.Clone(d.archive.Captures)
	d.matches = d.archive.Search(d.query.Text)
	row := slices.IndexFunc(d.matches, func(one archive.Capture) bool { return one.Path == selected.Path })
	if row < 0 {
		row = max(0, min(d.list.Cursor, len(d.matches)-1))
	}
	d.list.ShowRow(row)
	d.refresh()
}

func (d *archiveDialog) selected() (archive.Capture, bool) {
	if d.list.Cursor < 0 || d.list.Cursor >= len(d.matches) {
		return archive.Capture{}, false
	}
	return d.matches[d.list.Cursor], true
}

// onSelected wraps an action so that it runs only if a capture is selected.
func (d *archiveDialog) onSelected(action func(archive.Capture)) func() {
	return func() {
		if selected, ok := d.selected(); ok {
			d.showFailure(nil)
			action(selected)
		}
	}
}

func (d *archiveDialog) typedKey(key *fyne.KeyEvent) bool {
	switch key.Name {
	case fyne.KeyReturn, fyne.KeyEnter:
		d.onSelected(d.open)()
	case fyne.KeyF2:
		d.onSelected(d.showRename)()
	case fyne.KeyDelete:
		d.onSelected(d.showDelete)()
	default:
		return false
	}
	return true
}

// showFailure shows an error above the buttons. With nil it clears the last one.
func (d *archiveDialog) showFailure(err error) {
	text := ""
	if err != nil {
		text = human.Sentence(err.Error())
	}
	d.failure.Set(text, widget.Danger)
	d.dialog.Refresh()
}

func (d *archiveDialog) open(capture archive.Capture) {
	d.w.dismiss(d.dialog)
	d.w.app.OpenCapture(capture.Path)
}

func (d *archiveDialog) toggleKeep(capture archive.Capture) {
	d.showFailure(d.archive.SetKeep(capture.Path, !capture.Kept))
}

func (d *archiveDialog) showRename(capture archive.Capture) {
	name := capture.Name
	d.w.showPrompt(prompt{
		title:    "Rename capture",
		subtitle: "A renamed capture is kept until you delete it.",
		width:    480,
		body:     labelled("Name", "", boundEntry(&name, capture.Server)),
		buttons:  []promptButton{{"Rename", func() error { return d.w.app.RenameCapture(capture.Path, name) }}},
	})
}

func (d *archiveDialog) showDelete(capture archive.Capture) {
	model := d.w.app
	if model.IsRecording(capture.Path) {
		d.showFailure(archive.ErrRecording)
		return
	}
	d.w.showPrompt(prompt{
		title:    "Delete " + capture.Title() + "?",
		subtitle: capture.Details(),
		width:    480,
		body:     paragraph("This deletes the capture's file. You cannot undo this."),
		buttons:  []promptButton{{"Delete", func() error { return model.DeleteCapture(capture.Path, d.deleteFailed) }}},
	})
}

// deleteFailed shows the error in the browser, since an alert would wait until that is closed.
func (d *archiveDialog) deleteFailed(err error) {
	if d.isOpen() {
		d.showFailure(fmt.Errorf("could not delete the capture: %w", err))
		return
	}
	d.w.app.UI.Report("Could not delete the capture", err)
}

func (d *archiveDialog) paint(p *widget.Painter, row int) {
	capture := d.matches[row]
	mark := sign("▤", widget.Muted)
	if capture.Recording {
		mark = sign("●", widget.Accent)
	}
	paintTwoLines(p, twoLines{sign: mark, title: capture.Title(), note: capture.State(), second: capture.Details()})
}
