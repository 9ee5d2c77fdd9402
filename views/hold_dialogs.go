package views

import (
	"errors"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/internal/base/rawjson"
	"mcploupe/views/widget"
)

// showHoldDialog refuses a decision on a message that has gone meanwhile.
func (w *window) showHoldDialog(hold *app.Hold, title string, body fyne.CanvasObject, decisions ...decision) {
	for i, choice := range decisions {
		decisions[i].do = func() error {
			if !hold.Waiting() {
				return errors.New("this message is no longer held: its client has cancelled it")
			}
			return choice.do()
		}
	}
	w.showPrompt(prompt{title: title, subtitle: hold.Title, body: body, leave: "Keep holding", decisions: decisions})
}

func (w *window) showHoldEditor(hold *app.Hold) {
	if !hold.CanEdit() {
		return
	}
	editor := newBigEntry(w, "", func(string) {}).code(12, 22)
	editor.put(string(rawjson.Indent([]byte(hold.Message))))
	w.showHoldDialog(hold, "Edit the held message", editor.view,
		decision{"Step", func() error { return hold.Edit(editor.text, true) }},
		decision{"Continue", func() error { return hold.Edit(editor.text, false) }})
}

func (w *window) showHoldFailure(hold *app.Hold) {
	code, message := widget.NewEntry("code", nil), widget.NewEntry("message", nil)
	code.SetTextSilently("-32603")
	message.SetTextSilently("Failed at a breakpoint")
	w.showHoldDialog(hold, "Fail the held message", widget.Row(widget.Gap, widget.WithMinSize(90, 0, code), widget.Grow(message)),
		decision{"Fail it", func() error { return hold.Fail(code.Text, message.Text) }})
	w.focus(message)
	message.SelectAll()
}
