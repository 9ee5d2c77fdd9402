package views

import (
	"errors"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/internal/human"
	"mcploupe/internal/rawjson"
	"mcploupe/views/widget"
)

// decision is a button of a dialog about a held message. If it fails, the dialog stays and says why.
type decision struct {
	label string
	do    func() error
}

// showHoldDialog has the last decision as its main button.
func (w *window) showHoldDialog(hold *app.Hold, title string, body fyne.CanvasObject, decisions ...decision) {
	var dialog *widget.Dialog
	mistake := widget.NewText("", widget.Style{})
	foot := widget.Row(widget.Gap, widget.Spacer(), widget.NewButton("Keep holding", widget.Plain, w.closing(&dialog, nil)))
	var main *widget.Button
	for _, choice := range decisions {
		main = widget.NewButton(choice.label, widget.Plain, func() {
			err := errors.New("this message is no longer held: its client has cancelled it")
			if hold.Waiting() {
				err = choice.do()
			}
			if err == nil {
				w.dismiss(dialog)
				return
			}
			mistake.Set(human.Sentence(err.Error()), widget.Bad)
			dialog.Refresh()
		})
		foot.Add(main)
	}
	main.Look, main.Hint = widget.Primary, shortcutText("Enter")
	head := widget.Column(0, widget.NewLabel(widget.Say(title, widget.Heading)), widget.NewLabel(widget.Say(hold.Title, widget.Quiet)))
	dialog = widget.NewDialog(680, head, body, widget.Column(widget.Gap, mistake, foot))
	dialog.OnMain = main.OnTapped
	w.open(dialog)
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
	if len(editor.text) <= widget.MaxEntryBytes {
		w.focus(editor.entry)
	}
}

func (w *window) showHoldFailure(hold *app.Hold) {
	code, message := widget.NewEntry("code", nil), widget.NewEntry("message", nil)
	code.Put("-32603")
	message.Put("Failed at a breakpoint")
	w.showHoldDialog(hold, "Fail the held message", widget.Row(widget.Gap, widget.AtLeast(90, 0, code), widget.Grow(message)),
		decision{"Fail it", func() error { return hold.Fail(code.Text, message.Text) }})
	w.focus(message)
	message.SelectAll()
}
