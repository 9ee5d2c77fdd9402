// Package form is the model of a form made from a JSON Schema. The form and its
// JSON text are two views of one value.
package form

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"mcploupe/app/variables"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/shape"
)

// Form holds the object that is being filled in.
type Form struct {
	Root *Field
	// Variables, if set, are what {{name}} stands for. TextOnly puts each in as a string.
	Variables *variables.Set
	TextOnly  bool

	resolver  *shape.Resolver
	validator func() (*schema.Validator, error)
	// draft is the JSON as the user typed it, until a field is edited.
	draft         *string
	layout, edits int
}

// New returns an empty form for the schema of an object.
func New(objectSchema rawjson.Value) *Form {
	compile := func() (*schema.Validator, error) { return schema.Compile(objectSchema) }
	form := &Form{resolver: shape.NewResolver(objectSchema), validator: sync.OnceValues(compile)}
	form.Root = newField(form, nil, "", objectSchema)
	if form.Root.Kind != Map {
		form.Root.Kind = Object
		form.Root.schemaKind = Object
	}
	form.Root.Open()
	for _, field := range form.Root.Children {
		if field.Required && field.canOpen(nil) {
			field.Open()
		}
	}
	return form
}

func (f *Form) edited() {
	f.draft = nil
	f.edits++
}

func (f *Form) layoutChanged() { f.layout++ }

// Layout changes whenever the fields or their values change other than by typing and picking.
func (f *Form) Layout() int { return f.layout }

// FillDefaults sets each field that has a default to it, as an elicitation asks.
func (f *Form) FillDefaults() {
	left := allowance(maxFilledValues)
	for _, field := range f.Root.Children {
		if value := field.Default(); value != nil && left.spend(len(value)) {
			field.Set(value)
		}
	}
}

// Value returns the object to send. It fails only if some typed JSON is invalid.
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

// ParseObject reads a JSON object as a person types it. Blank text is an empty object.
func ParseObject(text string) (rawjson.Value, error) {
	if strings.TrimSpace(text) == "" {
		return rawjson.Value(`{}`), nil
	}
	plain, err := rawjson.Standardize([]byte(text))
	if err == nil && rawjson.Kind(plain) != '{' {
		err = errors.New("the value must be an object, not " + rawjson.Describe(plain))
	}
	return rawjson.Compact(plain), err
}

// JSON returns the text for the JSON view.
func (f *Form) JSON() string {
	if f.draft != nil {
		return *f.draft
	}
	value, _ := f.Value() // callers get the error from Value
	return string(rawjson.Indent(value))
}

// SetJSON takes the text of the JSON view. The fields are updated whenever the text is valid.
func (f *Form) SetJSON(text string) {
	f.draft = &text
	f.edits++
	if value, err := ParseObject(text); err == nil {
		f.Root.load(value)
		f.layoutChanged()
	}
}

// Problem is a schema violation. It does not stop the value from being sent.
type Problem struct {
	// Field is the deepest field that contains the violation.
	Field   *Field
	Message string
	// Missing says that a required field was left out.
	Missing bool
	// pointer is the violation's place in the form's value.
	pointer string
}

// Problems validates the value. It finds nothing if the schema does not compile.
func (f *Form) Problems() (problems []Problem) {
	value, _, err := f.Resolved()
	validator, schemaErr := f.validator()
	if err != nil || schemaErr != nil {
		return nil
	}
	for _, violation := range validator.Validate(value) {
		field := f.Root.fieldAt(violation.Path)
		message := human.Sentence(violation.Message)
		if field.Path() != violation.Path {
			message = human.Ended("At " + violation.String())
		}
		missing := strings.HasPrefix(violation.Message, "required")
		problems = append(problems, Problem{field, human.Cut(message, 400), missing, violation.Path})
	}
	return problems
}

func (f *Field) fieldAt(path string) *Field {
	field := f
	for token := range jsontext.Pointer(path).Tokens() {
		index := slices.IndexFunc(field.Children, func(child *Field) bool { return child.Name == token })
		if position, err := strconv.Atoi(token); err == nil && field.Kind == Array {
			index = position
		}
		if index < 0 || index >= len(field.Children) {
			break
		}
		field = field.Children[index]
	}
	return field
}

// Filled reports whether anything has been entered.
func (f *Form) Filled() bool {
	value, err := f.Value()
	return err != nil || string(value) != "{}"
}

// Revision changes with every edit, so that a view can tell when to refresh.
func (f *Form) Revision() int { return f.layout + f.edits + f.variablesRevision() }
