package form

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"mcploupe/internal/base/rawjson"
)

// Argument turns the text given for one property into a value of the type that
// the schema has for it. For an array, a single element is added to the value so far.
func (f *Form) Argument(name, text string, soFar rawjson.Value) (rawjson.Value, error) {
	if !utf8.ValidString(name + text) {
		return nil, fmt.Errorf("the argument %q is not valid UTF-8", name)
	}
	field := f.Root.child(name)
	if field.shape.is("array") && rawjson.Kind([]byte(text)) != '[' && (text != "null" || !field.shape.nullable) {
		element, err := newField(f, field, name, field.shape.Get("items")).parse(text)
		return rawjson.Array(append(rawjson.Elements(soFar), element)), err
	}
	return field.parse(text)
}

func (f *Field) parse(text string) (rawjson.Value, error) {
	if f.natural == OneOf {
		for _, matches := range []func(Choice) bool{
			func(choice Choice) bool { return rawjson.Plain(choice.Value) == text },
			func(choice Choice) bool { return choice.Label == text },
			func(choice Choice) bool { return f.shape.is("boolean") && strings.EqualFold(choice.Label, text) },
		} {
			if i := slices.IndexFunc(f.Choices, matches); i >= 0 {
				return f.Choices[i].Value, nil
			}
		}
	}
	plain, err := rawjson.Standardize([]byte(text))
	if err == nil && f.takes(plain) {
		return rawjson.Compact(plain), nil
	}
	if f.shape.allows("string") {
		return rawjson.Quote(text), nil
	}
	if kind := rawjson.Kind([]byte(text)); err != nil && (kind == '{' || kind == '[') {
		return nil, fmt.Errorf("the argument %s is not valid JSON: %w", f.Name, err)
	}
	return nil, fmt.Errorf("the argument %s is of type %s, and %.80q is not", f.Name, strings.Join(f.shape.types, " or "), text)
}

// takes reports whether a JSON value other than a string is of the field's type.
func (f *Field) takes(value rawjson.Value) bool {
	switch rawjson.Kind(value) {
	case 'n':
		return len(f.shape.types) == 0 || f.shape.nullable && !f.shape.allows("string")
	case 't', 'f':
		return f.shape.allows("boolean")
	case '0':
		return f.shape.allows("number") || f.shape.allows("integer")
	case '{':
		return f.shape.allows("object")
	case '[':
		return f.shape.allows("array")
	}
	return false
}
