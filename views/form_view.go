package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/app/form"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// formView has a control for each field of a form.
type formView struct {
	w    *window
	view *fyne.Container
	// submit is Enter in a field, and edited follows any change.
	submit, edited func()
	// byTitle labels fields for whoever answers a question, not for whoever wrote the schema.
	byTitle bool
	// complete, if set, gets suggestions for a field.
	complete func(*form.Field, func([]string))

	form             *form.Form
	layout, revision int
	missingShown     bool
	problems         map[*form.Field]*widget.Text
	controls         map[*form.Field]fyne.Focusable
	firstControl     fyne.Focusable
}

func newFormView(w *window, submit, edited func()) *formView {
	return &formView{w: w, view: widget.Column(10), submit: submit, edited: edited}
}

func (v *formView) first() fyne.Focusable { return v.firstControl }

// show builds the controls if the form's shape has changed, and checks its value if that has.
func (v *formView) show(shown *form.Form) {
	if shown != v.form {
		v.missingShown = false
	}
	if shown != v.form || shown.Layout() != v.layout {
		v.form, v.layout, v.revision = shown, shown.Layout(), -1
		v.build()
	}
	if shown.Revision() != v.revision {
		v.revision = shown.Revision()
		v.check()
	}
}

func (v *formView) build() {
	v.problems, v.controls, v.firstControl = map[*form.Field]*widget.Text{}, map[*form.Field]fyne.Focusable{}, nil
	root := v.form.Root
	objects := v.children(root)
	if len(objects) == 0 {
		objects = append(objects, widget.NewLabel(widget.Styled("There is nothing to fill in.", widget.Secondary)))
	}
	v.w.replace(v.view, append([]fyne.CanvasObject{v.problemText(root)}, objects...)...)
}

func (v *formView) problemText(field *form.Field) *widget.Text {
	v.problems[field] = widget.NewText("", widget.Style{Size: 12})
	return v.problems[field]
}

// showMissing points out required fields that are empty, which would only nag before a first try.
func (v *formView) showMissing() {
	if v.missingShown = true; v.form != nil {
		v.check()
	}
}

func (v *formView) check() {
	messages := map[*form.Field]string{}
	for _, problem := range v.form.Problems() {
		if (!problem.Missing || v.missingShown) && messages[problem.Field] == "" {
			messages[problem.Field] = problem.Message + " You can still send it."
		}
	}
	if _, err := v.form.Value(); err != nil {
		messages[v.form.Root] = human.Ended("Nothing can be sent until the JSON is finished: " + err.Error())
	}
	for field, text := range v.problems {
		text.Set(messages[field], widget.Warning)
	}
}

// change makes an edit, and shows what follows from it.
func (v *formView) change(edit func()) {
	edit()
	v.show(v.form)
	v.edited()
}

func (v *formView) register(field *form.Field, control fyne.Focusable) {
	if v.controls[field] == nil {
		v.controls[field] = control
	}
	if v.firstControl == nil {
		v.firstControl = control
	}
}
