package views

import (
	"cmp"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// prompt is a dialog with a title, a body and a row of buttons.
type prompt struct {
	title, subtitle string
	width           float32
	body            fyne.CanvasObject
	// failure, if set, is shown from the start.
	failure error
	// cancel is the text of the button that only closes the dialog. The default is "Cancel".
	cancel string
	// buttons follow that one. The last is the default button.
	buttons []promptButton
}

// promptButton closes the dialog if its action succeeds. Otherwise the dialog shows the error.
type promptButton struct {
	label string
	do    func() error
}

func alwaysSucceeds(action func()) func() error {
	return func() error {
		action()
		return nil
	}
}

func (w *window) showPrompt(p prompt) *widget.Dialog {
	var dialog *widget.Dialog
	errorText := paragraph("")
	if p.failure != nil {
		errorText.Set(human.Sentence(p.failure.Error()), widget.Danger)
	}
	last := widget.NewButton(cmp.Or(p.cancel, "Cancel"), widget.Plain, func() { w.dismiss(dialog) })
	buttons := widget.Row(widget.Gap, widget.Spacer(), last)
	for _, button := range p.buttons {
		last = widget.NewButton(button.label, widget.Plain, func() {
			if err := button.do(); err != nil {
				errorText.Set(human.Sentence(err.Error()), widget.Danger)
				dialog.Refresh()
				return
			}
			w.dismiss(dialog)
		})
		buttons.Add(last)
	}
	last.Kind = widget.Primary
	last.Hint = shortcutText("Enter")

	header := widget.Column(0, label(p.title, widget.Heading), widget.NewText(p.subtitle, widget.Secondary))
	dialog = widget.NewDialog(cmp.Or(p.width, 680), header, p.body, widget.Column(widget.Gap, errorText, buttons))
	dialog.OnSubmit = last.OnTapped
	submitOnEnter(p.body, last.OnTapped)
	w.open(dialog)
	w.focusFirstEntry(p.body)
	return dialog
}

// submitOnEnter makes Enter submit in each one-line field, and puts the caret at the end of its text.
func submitOnEnter(body fyne.CanvasObject, submit func()) {
	widget.Walk(body, func(object fyne.CanvasObject) bool {
		entry, ok := object.(*widget.Entry)
		if ok && entry.OnEnter == nil {
			entry.OnEnter = submit
			entry.CursorColumn = utf8.RuneCountInString(entry.Text)
		}
		return false
	})
}
