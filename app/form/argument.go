package form

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"mcploupe/internal/base/rawjson"
)

// Argument converts the text of one --arg to the type that the schema gives the property.
// For an array, text that is a single element is appended to soFar.
func (f *Form) Argument(name, text string, soFar rawjson.Value) (rawjson.Value, error) {
	if !utf8.ValidString(name + text) {
		return nil, fmt.Errorf("the argument %q is not valid UTF-8", name)
	}
	field := f.Root.child(name)
	isWholeValue := rawjson.Kind([]byte(text)) == '[' || text == "null" && field.shape.Nullable
	if field.shape.Is("array") && !isWholeValue {
		element, err := newField(f, field, name, field.shape.Get("items")).parse(text)
		return rawjson.Array(append(rawjson.Elements(soFar), element)), err
	}
	return field.parse(text)
}

func (f *Field) parse(text string) (rawjson.Value, error) {
	if f.schemaKind == OneOf {
		for _, matches := range []func(Choice) bool{
			func(choice Choice) bool { return rawjson.Plain(choice.Value) == text },
			func(choice Choice) bool { return choice.Label == text },
			func(choice Choice) bool { return f.shape.Is("boolean") && strings.EqualFold(choice.Label, text) },
		} {
			if i := slices.IndexFunc(f.Choices, matches); i >= 0 {
				return f.Choices[i].Value, nil
			}
		}
	}
	plain, err := rawjson.Standardize([]byte(text))
	if err == nil && f.allowsTypeOf(plain) {
		return rawjson.Compact(plain), nil
	}
	if f.shape.Allows("string") {
		return rawjson.Quote(text), nil
	}
	if kind := rawjson.Kind([]byte(text)); err != nil && (kind == '{' || kind == '[') {
		return nil, fmt.Errorf("the argument %s is not valid JSON: %w", f.Name, err)
	}
	types := strings.Join(f.shape.Types, " or ")
	return nil, fmt.Errorf("the argument %s must be of type %s, got %.80q", f.Name, types, text)
}

// allowsTypeOf reports whether a JSON value other than a string is of the field's type.
func (f *Field) allowsTypeOf(value rawjson.Value) bool {
	switch rawjson.Kind(value) {
	case 'n':
		return len(f.shape.Types) == 0 || f.shape.Nullable && !f.shape.Allows("string")
	case 't', 'f':
		return f.shape.Allows("boolean")
	case '0':
		return f.shape.Allows("number") || f.shape.Allows("integer")
	case '{':
		return f.shape.Allows("object")
	case '[':
		return f.shape.Allows("array")
	}
	return false
}
