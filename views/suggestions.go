package views

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"mcploupe/app/form"
	"mcploupe/app/jump"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// moreButtonWidth is kept free for the button that lists the completions that do not fit.
const moreButtonWidth = 70

// suggestions shows the server's completions for a field as chips under it. Down lists them all.
type suggestions struct {
	form   *formView
	field  *form.Field
	editor *textEditor
	view   *fyne.Container
	values []string
}

func newSuggestions(owner *formView, field *form.Field, editor *textEditor) *suggestions {
	s := &suggestions{form: owner, field: field, editor: editor, view: widget.Row(4)}
	s.view.Hide()
	editor.OnFocus = s.request
	editor.OnKey = func(key *fyne.KeyEvent) bool {
		if key.Name != fyne.KeyDown || len(s.values) == 0 || editor.Document().Lines() > 1 {
			return false
		}
		s.listAll()
		return true
	}
	return s
}

func (s *suggestions) request() {
	if s.form.complete != nil {
		s.form.complete(s.field, s.show)
	}
}

func (s *suggestions) show(values []string) {
	s.values = slices.DeleteFunc(values, func(value string) bool { return value == s.field.Text() })
	var chips []fyne.CanvasObject
	freeWidth := s.editor.view.Size().Width - moreButtonWidth
	for _, value := range s.values {
		chip := widget.NewButton(human.Line(value, 40), widget.Chip, func() { s.editor.setText(value) }).Untabbable()
		freeWidth -= chip.MinSize().Width + 4
		if freeWidth < 0 {
			more := widget.NewButton(fmt.Sprint(len(s.values)-len(chips), " more"), widget.Link, s.listAll)
			chips = append(chips, more.Untabbable())
			break
		}
		chips = append(chips, chip)
	}
	widget.SetObjects(s.view, chips...)
	widget.SetVisible(s.view, len(chips) > 0)
}

func (s *suggestions) listAll() {
	var choices []jump.Choice
	for _, value := range s.values {
		choices = append(choices, jump.Choice{Name: human.Line(value, 120), Do: func() { s.editor.setText(value) }})
	}
	s.form.showChoices(s.editor.view, choices, 0)
}
