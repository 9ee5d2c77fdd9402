package form

import (
	"mcploupe/app/variables"
	"mcploupe/internal/base/rawjson"
)

// Resolved returns Value with the variables put in, and how they were used.
func (f *Form) Resolved() (rawjson.Value, variables.Use, error) {
	typed, err := f.Value()
	switch {
	case err != nil || f.Variables == nil:
		return typed, variables.Use{}, err
	case f.TextOnly:
		return f.Variables.ResolveAsText(typed)
	}
	return f.Variables.Resolve(typed)
}

// DescribeVariables says what each {{name}} in a text of the form stands for.
func (f *Form) DescribeVariables(text string) string {
	if f.Variables == nil {
		return ""
	}
	return f.Variables.Describe(text)
}

func (f *Form) variablesRevision() int {
	if f.Variables == nil {
		return 0
	}
	return f.Variables.Revision
}

// UseVariable makes a variable the field's whole value, whatever the field's type.
func (f *Field) UseVariable(name string) { f.Set(rawjson.Quote(variables.Reference(name))) }

// loadReference shows {{name}} in a field that the user can type in.
func (f *Field) loadReference(text string) {
	if f.Kind != Number {
		f.Kind = JSON
	}
	f.text = text
}

// isReference reports whether a text is only {{name}}, in a form that has variables.
func (f *Field) isReference(text string) bool {
	return f.form.Variables != nil && variables.IsReference(text)
}
