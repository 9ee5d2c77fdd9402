package views

import (
	"errors"

	"fyne.io/fyne/v2"

	"mcploupe/app/debugger"
	"mcploupe/views/widget"
)

// showPausedDialog makes each button fail if the message is no longer paused.
func (w *window) showPausedDialog(paused *debugger.Paused, title string, body fyne.CanvasObject, buttons ...promptButton) {
	for i, button := range buttons {
		buttons[i].do = func() error {
			if !paused.Waiting() {
				return errors.New("this message is no longer paused: its client cancelled it")
			}
			if err := button.do(); err != nil {
				return err
			}
			delete(w.pausedEditors, paused) // the user chose this outcome over any edit
			return nil
		}
	}
	w.showPrompt(prompt{title: title, subtitle: paused.Title, body: body, cancel: "Stay paused", buttons: buttons})
}

// editPaused puts the caret in a paused message.
func (w *window) editPaused(paused *debugger.Paused) {
	w.goToPaused(paused)
	w.focusFirstEntry(w.editorOf(paused).view)
}

// showUnsentEdit lets the user copy an edit whose message stopped waiting.
func (w *window) showUnsentEdit(paused *debugger.Paused, text string) {
	edit := w.newJSONEditor("", 8, 16, func(string) {})
	edit.setTextSilently(text)
	w.showPrompt(prompt{
		title:    "Your edit was not sent",
		subtitle: paused.Title + " is no longer paused: it was cancelled, or its connection ended.",
		body:     edit.view,
		cancel:   "Discard edit",
		buttons:  []promptButton{{"Copy edit", alwaysSucceeds(func() { widget.Copy(edit.Content()) })}},
	})
}

func (w *window) showRespond(paused *debugger.Paused) {
	if !paused.CanRespond() {
		const cause = "only a request can be answered by hand, and not inside a traced PHP server"
		w.app.UI.Report("Cannot respond to this message", errors.New(cause))
		return
	}
	editor := w.editorOf(paused)
	result := w.newJSONEditor("", 10, 16, func(text string) { editor.response = text })
	result.setTextSilently(editor.response)
	body := labelled("Result", "", result.view)
	respond := func() error { return paused.Respond(result.Content()) }
	w.showPausedDialog(paused, "Respond without the server", body, promptButton{"Send response", respond})
}

func (w *window) showFailPaused(paused *debugger.Paused) {
	code := widget.NewEntry("code", nil)
	code.SetTextSilently("-32603")
	message := widget.NewEntry("message", nil)
	message.SetTextSilently("Failed at a breakpoint")
	body := widget.Row(widget.Gap,
		widget.WithMinSize(90, 0, labelled("Error code", "", code)),
		widget.Grow(labelled("Error message", "", message)),
	)
	fail := func() error { return paused.Fail(code.Text, message.Text) }
	w.showPausedDialog(paused, "Fail paused message", body, promptButton{"Fail request", fail})
	w.focus(message)
	message.SelectAll()
}
