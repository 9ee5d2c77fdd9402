// Package form is the model of a form made from a JSON Schema. The form and its
// JSON text are two views of one value.
package form

import (
	"errors"
	"strings"
	"sync"

	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// Form holds the object that is being filled in.
type Form struct {
	Root *Field

	schema    rawjson.Value
	validator func() (*schema.Validator, error)
	// draft is the JSON as the user typed it, until a field is edited.
	draft         *string
	layout, edits int
}

// New returns an empty form for the schema of an object.
func New(objectSchema rawjson.Value) *Form {
	form := &Form{schema: objectSchema, validator: sync.OnceValues(func() (*schema.Validator, error) { return schema.Compile(objectSchema) })}
	form.Root = newField(form, nil, "", objectSchema)
	if form.Root.Kind != Map {
		form.Root.Kind, form.Root.natural = Object, Object
	}
	form.Root.Open()
	for _, field := range form.Root.Children {
		if field.Required {
			field.Open()
		}
	}
	return form
}

func (f *Form) edited()   { f.draft, f.edits = nil, f.edits+1 }
func (f *Form) reshaped() { f.layout++ }

// Layout changes whenever the fields or their values change other than by typing and picking.
func (f *Form) Layout() int { return f.layout }

// FillDefaults sets each field that has a default to it, as an elicitation asks.
func (f *Form) FillDefaults() {
	for _, field := range f.Root.Children {
		if value := field.Default(); value != nil {
			field.Set(value)
		}
	}
}

// Value returns the object to send. It fails only where some JSON is half written.
func (f *Form) Value() (rawjson.Value, error) {
	if f.draft != nil {
		return ParseObject(*f.draft)
	}
	value, err := f.Root.value()
	if value == nil && err == nil {
		value = rawjson.Value(`{}`)
	}
	return value, err
}

// ParseObject reads a JSON object as a person types it. Nothing at all is an empty one.
func ParseObject(text string) (rawjson.Value, error) {
	if strings.TrimSpace(text) == "" {
		return rawjson.Value(`{}`), nil
	}
	plain, err := rawjson.Standardize([]byte(text))
	if err == nil && rawjson.Kind(plain) != '{' {
		err = errors.New("this is " + rawjson.Describe(plain) + ", and must be an object")
	}
	return rawjson.Compact(plain), err
}

// JSON returns the text for the JSON view.
func (f *Form) JSON() string {
	if f.draft != nil {
		return *f.draft
	}
	value, _ := f.Value() // Problems reports a field that is half written
	return string(rawjson.Indent(value))
}

// SetJSON takes the text of the JSON view. The fields follow whenever it is whole.
func (f *Form) SetJSON(text string) {
	f.draft, f.edits = &text, f.edits+1
	if value, err := ParseObject(text); err == nil {
		f.Root.load(value)
		f.reshaped()
	}
}

// Problem is a way in which the value breaks the schema. It can be sent all the same.
type Problem struct {
	// Field is the deepest field that holds the place; the root at worst.
	Field   *Field
	Message string
	// Missing says that a required field was left out.
	Missing bool
}

// Problems checks the value. A schema that cannot be compiled finds none.
func (f *Form) Problems() (problems []Problem) {
	value, err := f.Value()
	validator, schemaErr := f.validator()
	if err != nil || schemaErr != nil {
		return nil
	}
	for _, violation := range validator.Validate(value) {
		field := f.Root.holding(violation.Path)
		message := human.Sentence(violation.Message)
		if field.Path() != violation.Path {
			message = human.Ended("At " + violation.String())
		}
		problems = append(problems, Problem{field, human.Cut(message, 400), strings.HasPrefix(violation.Message, "required")})
	}
	return problems
}

func (f *Field) holding(path string) *Field {
	for _, child := range f.Children {
		if own := child.Path(); path == own || strings.HasPrefix(path, own+"/") {
			return child.holding(path)
		}
	}
	return f
}

// Filled reports whether anything has been entered.
func (f *Form) Filled() bool {
	value, err := f.Value()
	return err != nil || string(value) != "{}"
}

// Revision changes with every edit, so that a view can tell when to look again.
func (f *Form) Revision() int { return f.layout + f.edits }
