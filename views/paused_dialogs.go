package views

import (
	"cmp"
	"errors"

	"fyne.io/fyne/v2"

	"mcploupe/app/debugger"
	"mcploupe/internal/base/rawjson"
	"mcploupe/views/widget"
)

// showPausedDialog makes each button fail if the message is no longer paused.
func (w *window) showPausedDialog(paused *debugger.Paused, title string, body fyne.CanvasObject, buttons ...promptButton) {
	for i, button := range buttons {
		buttons[i].do = func() error {
			if !paused.Waiting() {
				return errors.New("this message is no longer paused: its client cancelled it")
			}
			return button.do()
		}
	}
	dialog := prompt{title: title, subtitle: paused.Title, body: body, cancel: "Stay paused", buttons: buttons}
	if paused.Refused != "" {
		dialog.failure = errors.New(paused.Warning())
	}
	w.showPrompt(dialog)
}

func (w *window) showEditPaused(paused *debugger.Paused) {
	if !paused.CanEdit() {
		return
	}
	editor := newBigEntry(w, "", func(string) {}).code(12, 22)
	editor.setTextSilently(string(rawjson.Indent([]byte(cmp.Or(paused.RefusedMessage, paused.Message)))))
	w.showPausedDialog(paused, "Edit paused message", editor.view,
		promptButton{"Step", func() error { return paused.Edit(editor.text, true) }},
		promptButton{"Continue", func() error { return paused.Edit(editor.text, false) }},
	)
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
