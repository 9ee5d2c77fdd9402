package views

import (
	"cmp"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// decision is a button of a dialog. If it fails, the dialog stays and says why.
type decision struct {
	label string
	do    func() error
}

// prompt is a dialog that ends in one of a few decisions. The last is its main button.
type prompt struct {
	title, subtitle string
	width           float32
	body            fyne.CanvasObject
	// leave is the button that decides nothing.
	leave     string
	decisions []decision
}

func (w *window) showPrompt(p prompt) *widget.Dialog {
	var dialog *widget.Dialog
	mistake := widget.NewText("", widget.Style{})
	main := widget.NewButton(cmp.Or(p.leave, "Cancel"), widget.Plain, w.closing(&dialog, nil))
	foot := widget.Row(widget.Gap, widget.Spacer(), main)
	for _, choice := range p.decisions {
		main = widget.NewButton(choice.label, widget.Plain, func() {
			if err := choice.do(); err != nil {
				mistake.Set(human.Sentence(err.Error()), widget.Danger)
				dialog.Refresh()
				return
			}
			w.dismiss(dialog)
		})
		foot.Add(main)
	}
	main.Kind, main.Hint = widget.Primary, shortcutText("Enter")
	head := widget.Column(0, widget.NewLabel(widget.Styled(p.title, widget.Heading)), widget.NewText(p.subtitle, widget.Secondary))
	dialog = widget.NewDialog(cmp.Or(p.width, 680), head, p.body, widget.Column(widget.Gap, mistake, foot))
	dialog.OnSubmit = main.OnTapped
	widget.Walk(p.body, func(object fyne.CanvasObject) bool {
		if entry, ok := object.(*widget.Entry); ok && !entry.MultiLine && entry.OnEnter == nil {
			entry.OnEnter, entry.CursorColumn = main.OnTapped, utf8.RuneCountInString(entry.Text)
		}
		return false
	})
	w.open(dialog)
	w.focusFirstEntry(p.body)
	return dialog
}
