package views

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"mcploupe/app/debugger"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/views/widget"
)

// pausedEditor edits one paused message in place. It lasts as long as the pause, whichever row is selected.
type pausedEditor struct {
	paused   *debugger.Paused
	view     fyne.CanvasObject
	original string
	message  *textEditor
	status   *widget.Text
	revert   *widget.Button
	// response is what has been typed in the Respond dialog.
	response string
}

func newPausedEditor(w *window, paused *debugger.Paused) *pausedEditor {
	e := &pausedEditor{paused: paused, status: newNote(), response: paused.SampleResult()}
	if !paused.CanEdit() {
		e.view = widget.Pad(widget.Gap, 11, widget.Column(0, paragraph("A list change has no message.")))
		return e
	}
	e.original = string(rawjson.Indent([]byte(paused.Message)))
	e.message = w.newJSONEditor("", 2, 2, func(string) { e.refresh() })
	e.message.setTextSilently(cmp.Or(string(rawjson.Indent([]byte(paused.RefusedMessage))), e.original))
	e.revert = widget.NewButton("Revert", widget.Link, func() { e.message.setText(e.original) })
	e.view = widget.Pad(4, 11, e.message.withFooter(e.status, e.revert))
	e.refresh()
	return e
}

func (e *pausedEditor) edited() bool { return e.message != nil && e.message.Content() != e.original }

func (e *pausedEditor) refresh() {
	widget.SetVisible(e.revert, e.edited())
	if e.edited() {
		e.status.Set("Edited. Continue or Step sends your version.", widget.Warning)
	} else {
		e.status.Set("Edit the message here, then continue or step.", widget.Muted)
	}
}

// editorOf returns the editor of a paused message, which it creates on first use.
func (w *window) editorOf(paused *debugger.Paused) *pausedEditor {
	if w.pausedEditors[paused] == nil {
		w.pausedEditors[paused] = newPausedEditor(w, paused)
	}
	return w.pausedEditors[paused]
}

// resume calls unchanged, or withEdit if the user has edited the message.
// An invalid edit stays paused, and is brought into view.
func (w *window) resume(paused *debugger.Paused, unchanged func(), withEdit func(text string) error) {
	editor := w.pausedEditors[paused]
	if editor == nil || !editor.edited() {
		unchanged()
		return
	}
	if err := withEdit(editor.message.Content()); err != nil {
		cause := human.Cut(err.Error(), 300)
		if editor.message.problems.Visible() {
			cause = "fix the JSON" // the editor already says where
		}
		editor.status.Set(human.Ended("Still paused: "+cause), widget.Danger)
		w.goToPaused(paused)
		return
	}
	delete(w.pausedEditors, paused)
}

func (w *window) continuePaused(paused *debugger.Paused) {
	w.resume(paused, paused.Continue, func(text string) error { return paused.Edit(text, false) })
}

func (w *window) stepPaused(paused *debugger.Paused) {
	w.resume(paused, paused.Step, func(text string) error { return paused.Edit(text, true) })
}

func (w *window) stepToResponse(paused *debugger.Paused) {
	if paused.CanStepToResponse() {
		w.resume(paused, paused.StepToResponse, paused.EditToResponse)
	}
}

// continueAll resumes the paused messages of every entry, each with its edit. Those with an invalid edit stay paused.
func (w *window) continueAll() {
	for _, entry := range w.app.Entries {
		for _, paused := range slices.Clone(entry.Paused()) {
			w.continuePaused(paused)
		}
	}
	w.refresh()
}

// dropEndedEditors removes the editors of messages that are no longer paused, and shows any edit that was not sent.
func (w *window) dropEndedEditors() {
	for paused, editor := range w.pausedEditors {
		if paused.Waiting() {
			continue
		}
		delete(w.pausedEditors, paused)
		if editor.edited() {
			w.showUnsentEdit(paused, editor.message.Content())
		}
	}
}
