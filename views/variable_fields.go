package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/app/form"
	"mcploupe/app/variables"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// maxVariableItems is how many variables a field's menu offers: the newest.
const maxVariableItems = 10

// variableItems are the items of a field's menu that put a variable in it.
func (v *formView) variableItems(field *form.Field) (items []*fyne.MenuItem) {
	if v.form.Variables == nil {
		return nil
	}
	all := v.form.Variables.All
	for _, variable := range all[max(0, len(all)-maxVariableItems):] {
		text := "Use " + variables.Reference(variable.Name) + " = " + human.Line(variable.Shown(), 30)
		items = append(items, fyne.NewMenuItem(text, func() {
			v.change(func() { field.UseVariable(variable.Name) })
		}))
	}
	return items
}

// showResolved shows below a field what its variables stand for, before any problem that it has.
func showResolved(note *widget.Text, resolved, problem string) {
	switch {
	case resolved == "":
		note.Set(problem, widget.Warning)
	case problem == "":
		note.Set(resolved, widget.Accent)
	default:
		note.Set(resolved+"\n"+problem, widget.Warning)
	}
}
