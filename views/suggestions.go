package views

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/form"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// suggestions are the values that a server offers for a field, as chips under it. Down lists them all.
type suggestions struct {
	form   *formView
	field  *form.Field
	editor *bigEntry
	view   *fyne.Container
	values []string
}

func newSuggestions(owner *formView, field *form.Field, editor *bigEntry) *suggestions {
	s := &suggestions{form: owner, field: field, editor: editor, view: widget.Row(4)}
	s.view.Hide()
	editor.entry.OnFocus = s.ask
	editor.entry.OnKey = func(key *fyne.KeyEvent) bool {
		wanted := key.Name == fyne.KeyDown && len(s.values) > 0
		if wanted {
			s.listAll()
		}
		return wanted
	}
	return s
}

func (s *suggestions) ask() {
	if s.form.complete != nil {
		s.form.complete(s.field, s.show)
	}
}

func (s *suggestions) show(values []string) {
	s.values = slices.DeleteFunc(values, func(value string) bool { return value == s.field.Text() })
	var chips []fyne.CanvasObject
	room := s.editor.view.Size().Width - 70
	for _, value := range s.values {
		chip := widget.NewButton(human.Line(value, 40), widget.Chip, func() { s.editor.replace(value) }).Untabbable()
		if room -= chip.MinSize().Width + 4; room < 0 {
			chips = append(chips, widget.NewButton(fmt.Sprint(len(s.values)-len(chips), " more"), widget.Link, s.listAll).Untabbable())
			break
		}
		chips = append(chips, chip)
	}
	widget.SetObjects(s.view, chips...)
	widget.SetVisible(s.view, len(chips) > 0)
}

func (s *suggestions) listAll() {
	var choices []app.Destination
	for _, value := range s.values {
		choices = append(choices, app.Destination{Name: human.Line(value, 120), Do: func() { s.editor.replace(value) }})
	}
	s.form.offer(s.editor.view, choices)
}
