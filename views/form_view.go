package views

import (
	"slices"

	"fyne.io/fyne/v2"

	"mcploupe/app/form"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// formView has a control for each field of a form.
type formView struct {
	w    *window
	view *fyne.Container
	// onSubmit is called for Enter in a field, and onEdited after any change.
	onSubmit, onEdited func()
	// useTitles labels fields with their titles, for someone who answers a question and did not write the schema.
	useTitles bool
	// complete, if set, gets completions for a field.
	complete func(*form.Field, func([]string))

	form *form.Form
	// layout and revision are those of the form when it was last built and validated.
	layout, revision int
	missingShown     bool
	problems         map[*form.Field]*widget.Text
	controls         map[*form.Field]fyne.Focusable
	editors          map[*form.Field]*textEditor
	firstControl     fyne.Focusable
	// reserved counts the fields and choices that have a control.
	reserved int
}

func newFormView(w *window, onSubmit, onEdited func()) *formView {
	return &formView{w: w, view: widget.Column(10), onSubmit: onSubmit, onEdited: onEdited}
}

// show rebuilds the controls if the form's layout has changed, and validates its value if that has.
func (v *formView) show(shown *form.Form) {
	if shown != v.form {
		v.missingShown = false
	}
	if shown != v.form || shown.Layout() != v.layout {
		v.form = shown
		v.layout = shown.Layout()
		v.revision = -1
		v.build()
	}
	if shown.Revision() != v.revision {
		v.revision = shown.Revision()
		v.validate()
	}
}

func (v *formView) build() {
	v.problems = map[*form.Field]*widget.Text{}
	v.controls = map[*form.Field]fyne.Focusable{}
	v.editors = map[*form.Field]*textEditor{}
	v.firstControl = nil
	v.reserved = 0
	root := v.form.Root
	objects := v.children(root)
	if len(objects) == 0 {
		objects = append(objects, label("No arguments.", widget.Secondary))
	}
	v.w.replace(v.view, append([]fyne.CanvasObject{v.problemText(root)}, objects...)...)
}

func (v *formView) problemText(field *form.Field) *widget.Text {
	v.problems[field] = newNote()
	return v.problems[field]
}

// showMissing points out required fields that are empty. Before the first call that would only nag.
func (v *formView) showMissing() {
	v.missingShown = true
	if v.form != nil {
		v.validate()
	}
}

func (v *formView) validate() {
	messages := map[*form.Field]string{}
	problems := slices.DeleteFunc(v.form.Problems(), func(problem form.Problem) bool {
		return problem.Missing && !v.missingShown
	})
	for _, problem := range problems {
		if messages[problem.Field] == "" {
			messages[problem.Field] = problem.Message + " You can still send it."
		}
	}
	value, err := v.form.Value()
	explained := false
	for field, editor := range v.editors {
		editor.inLargeValue = len(value) >= largeText
		if field.Kind != form.JSON {
			continue
		}
		if err == nil {
			editor.SetMarks(field.Marks(problems))
		}
		explained = explained || editor.problems.Visible()
	}
	if err != nil && !explained {
		messages[v.form.Root] = human.Ended("Invalid JSON: " + err.Error())
	}
	for field, text := range v.problems {
		showResolved(text, v.form.DescribeVariables(field.Text()), messages[field])
	}
}

// change makes an edit, and shows what follows from it.
func (v *formView) change(edit func()) {
	edit()
	v.show(v.form)
	v.onEdited()
}

// register notes the control that gets the focus for a field.
func (v *formView) register(field *form.Field, control fyne.Focusable) {
	if v.controls[field] == nil {
		v.controls[field] = control
	}
	if v.firstControl == nil {
		v.firstControl = control
	}
}
