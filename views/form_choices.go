package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/app/form"
	"mcploupe/app/jump"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// maxMenuChoices is the longest menu. More choices get a list with a search.
const maxMenuChoices = 15

// variantSelect chooses among the variants of an object.
func (v *formView) variantSelect(field *form.Field) fyne.CanvasObject {
	// Variant -1 is "any", so a variant's label is one further on.
	labels := append([]string{"Any variant"}, field.Variants()...)
	button := widget.NewButton(human.Line(labels[field.Variant()+1], 200), widget.Field, nil).WithHint("▾")
	button.On = field.Variant() >= 0
	button.OnTapped = func() {
		var choices []jump.Choice
		for i, text := range labels {
			pick := func() {
				v.change(func() { field.PickVariant(i - 1) })
			}
			choices = append(choices, jump.Choice{Name: human.Line(text, 120), Do: pick})
		}
		v.showChoices(button, choices, field.Variant()+1)
	}
	v.register(field, button)
	return button
}

// pickedChoice returns -1 if the field is omitted.
func pickedChoice(field *form.Field) int {
	for i := range field.Choices {
		if field.Picked(i) {
			return i
		}
	}
	return -1
}

func (v *formView) singleSelect(field *form.Field) fyne.CanvasObject {
	button := widget.NewButton("", widget.Field, nil).WithHint("▾")
	showValue := func() {
		if picked := pickedChoice(field); picked >= 0 {
			button.Set(human.Line(field.Choices[picked].Label, 200), true)
		} else {
			button.Set(field.Placeholder(), false)
		}
	}
	pick := func(choice int) {
		v.change(func() { field.Pick(choice) })
		showValue()
	}
	button.OnStep = func(step int) { pick(min(max(pickedChoice(field)+step, -1), len(field.Choices)-1)) }
	button.OnTapped = func() {
		choices := []jump.Choice{{Name: "(omit)", Do: func() { pick(-1) }}}
		for i, choice := range field.Choices {
			choices = append(choices, jump.Choice{Name: human.Line(choice.Label, 120), Do: func() { pick(i) }})
		}
		v.showChoices(button, choices, pickedChoice(field)+1)
	}
	showValue()
	v.register(field, button)
	return button
}

func (v *formView) multiSelect(field *form.Field) fyne.CanvasObject {
	column := widget.Column(0)
	shown := v.reserve(len(field.Choices))
	for i, choice := range field.Choices[:shown] {
		box := widget.NewButton(human.Line(choice.Label, 200), widget.Check, nil)
		box.On = field.Picked(i)
		box.OnTapped = func() {
			v.change(func() { field.Pick(i) })
			box.Set(box.Text, field.Picked(i))
		}
		v.register(field, box)
		column.Add(box)
	}
	if extra := len(field.Choices) - shown; extra > 0 {
		column.Add(moreInJSON(extra, "choice"))
	}
	return column
}

func (v *formView) showChoices(under fyne.CanvasObject, choices []jump.Choice, current int) {
	if len(choices) > maxMenuChoices {
		v.w.showPicker("Search the choices", choices)
		return
	}
	items := make([]*fyne.MenuItem, len(choices))
	for i, choice := range choices {
		items[i] = fyne.NewMenuItem(choice.Name, choice.Do)
	}
	widget.ShowChoicesUnder(under, current, items...)
}
