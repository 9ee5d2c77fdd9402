package form

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/shape"
)

// Kind is the sort of control that a field needs.
type Kind uint8

// The kinds of field. JSON is for whatever the others cannot express.
const (
	JSON Kind = iota
	Text
	Number
	OneOf  // one of Choices; a boolean too
	ManyOf // an array of Choices
	Object // Children with fixed names
	Map    // Children with names that the user gives
	Array  // Children without names
)

// Choice is an allowed value and its label.
type Choice = shape.Choice

var booleanChoices = []Choice{
	{Label: "true", Value: rawjson.Value("true")},
	{Label: "false", Value: rawjson.Value("false")},
}

// Field is one value of a form. Until it is set, it is left out.
type Field struct {
	Name     string
	Required bool
	Kind     Kind
	Choices  []Choice
	// Children of an Object are made when it is opened, since schemas can be recursive.
	Children []*Field

	form   *Form
	parent *Field
	// fullShape covers all variants. shape is the selected variant, or else fullShape.
	fullShape, shape shape.Shape
	variant          int
	// previous keeps the children of variants selected earlier, by name.
	previous map[string]*Field
	// schemaKind is the Kind that the schema calls for. Kind differs while the field is edited as JSON.
	schemaKind Kind
	set        bool
	text       string
	picked     []int
}

func newField(form *Form, parent *Field, name string, subschema rawjson.Value) *Field {
	field := &Field{Name: name, form: form, parent: parent, fullShape: form.resolver.Resolve(subschema)}
	field.useVariant(-1)
	field.Choices = field.shape.Choices()
	switch s := field.shape; {
	case len(field.Choices) > 0:
		field.Kind = OneOf
	case s.Is("boolean"):
		field.Kind = OneOf
		field.Choices = booleanChoices
	case s.Is("string"):
		field.Kind = Text
	case s.IsNumeric():
		field.Kind = Number
	case s.Is("object") && hasMembers(s.Get("properties")):
		field.Kind = Object
	case s.Is("object") && hasMembers(s.Get("additionalProperties")):
		field.Kind = Map
	case s.Is("array") && rawjson.Kind(s.Get("items")) == '{' && !s.Has("prefixItems"):
		field.Kind = Array
		field.Choices = form.resolver.Resolve(s.Get("items")).Choices()
		if len(field.Choices) > 0 {
			field.Kind = ManyOf
		}
	}
	field.schemaKind = field.Kind
	return field
}

// hasMembers looks only at the start of a value, which may be large.
func hasMembers(value rawjson.Value) bool {
	inside, isObject := bytes.CutPrefix(value, []byte("{"))
	return isObject && rawjson.Kind(inside) == '"'
}

// Path is the field's JSON Pointer in the form's value.
func (f *Field) Path() string {
	if f.parent == nil {
		return ""
	}
	name := f.Name
	if f.parent.Kind == Array {
		name = strconv.Itoa(slices.Index(f.parent.Children, f))
	}
	return string(jsontext.Pointer(f.parent.Path()).AppendToken(name))
}

// Text is what was typed into a Text, Number or JSON field.
func (f *Field) Text() string { return f.text }

// Picked reports whether a choice is selected.
func (f *Field) Picked(choice int) bool { return slices.Contains(f.picked, choice) }

// SetText takes what was typed. Emptying a field leaves it out again.
func (f *Field) SetText(text string) {
	f.text = text
	f.set = text != ""
	f.form.edited()
}

// Pick selects a choice of a OneOf, or toggles one of a ManyOf. With -1 none is selected.
func (f *Field) Pick(choice int) {
	switch at := slices.Index(f.picked, choice); {
	case choice < 0:
		f.picked = nil
	case f.Kind == OneOf:
		f.picked = []int{choice}
	case at >= 0:
		f.picked = slices.Delete(f.picked, at, at+1)
	default:
		f.picked = append(f.picked, choice)
	}
	f.set = len(f.picked) > 0
	f.form.edited()
}

// Open makes the children of an Object.
func (f *Field) Open() {
	if f.Kind != Object || f.Children != nil {
		return
	}
	byName := map[string]*Field{}
	for _, property := range f.shape.Properties() {
		byName[property.Name] = newField(f.form, f, property.Name, property.Value)
		f.Children = append(f.Children, byName[property.Name])
	}
	for _, name := range f.shape.Required() {
		if byName[name] == nil {
			byName[name] = f.addChild(name) // the schema does not describe it
		}
		byName[name].Required = true
	}
	f.form.layoutChanged()
}

// canOpen reports whether the form has room for the fields of an Object that has these members.
func (f *Field) canOpen(members rawjson.Object) bool {
	if f.parent == nil {
		return true
	}
	if !f.form.hasRoomFor(len(members)) {
		return false
	}
	names := map[string]bool{}
	for _, member := range slices.Concat(f.shape.Properties(), members) {
		names[member.Name] = true
	}
	for _, name := range f.shape.Required() {
		names[name] = true
	}
	return f.form.hasRoomFor(len(names))
}

// Add appends an element to an Array or an entry to a Map.
func (f *Field) Add() *Field {
	child := f.addChild("")
	child.Open()
	f.form.edited()
	f.form.layoutChanged()
	return child
}

func (f *Field) addChild(name string) *Field {
	keyword := "additionalProperties"
	if f.Kind == Array {
		keyword = "items"
	}
	child := newField(f.form, f, name, f.shape.Get(keyword))
	f.Children = append(f.Children, child)
	return child
}

// Rename sets the key of an entry of a Map.
func (f *Field) Rename(name string) {
	f.Name = name
	f.form.edited()
}

// Remove takes an element or entry out of its Array or Map.
func (f *Field) Remove() {
	f.parent.Children = slices.DeleteFunc(f.parent.Children, func(child *Field) bool { return child == f })
	f.form.edited()
	f.form.layoutChanged()
}

// Set gives the field a value, or with nil leaves it out. A value that its
// control cannot show turns it into a JSON field.
func (f *Field) Set(value rawjson.Value) {
	f.load(value)
	f.form.edited()
	f.form.layoutChanged()
}

// EditAsJSON turns the field into a JSON field, keeping its value.
func (f *Field) EditAsJSON() {
	if value, err := f.value(); err == nil {
		f.loadJSON(value)
		f.form.layoutChanged()
	}
}

// child returns the child of that name, adding one that the schema does not list.
func (f *Field) child(name string) *Field {
	if i := slices.IndexFunc(f.Children, func(child *Field) bool { return child.Name == name }); i >= 0 {
		return f.Children[i]
	}
	return f.addChild(name)
}

// Empty returns the empty value of the field's type, or nil if it has none.
func (f *Field) Empty() rawjson.Value {
	switch {
	case f.schemaKind == Text:
		return rawjson.Value(`""`)
	case f.shape.Is("object"):
		return rawjson.Value(`{}`)
	case f.shape.Is("array"):
		return rawjson.Value(`[]`)
	}
	return nil
}
