package shape

import (
	"slices"
	"strings"

	"mcploupe/internal/base/rawjson"
)

// Shape is a schema with its $ref, allOf and unions merged into one set of keywords.
type Shape struct {
	rawjson.Object
	Nullable bool
	// Types lists the allowed types other than null. It is empty if the schema names none.
	Types []string
	// Variants are the branches of a union of objects. Each includes the keywords around the union.
	Variants []Shape
	// Label names a variant.
	Label string
}

// Choice is an allowed value and its label.
type Choice struct {
	Label string
	Value rawjson.Value
}

// Is reports whether the type is the only one allowed, apart from null.
func (s Shape) Is(typeName string) bool { return len(s.Types) == 1 && s.Types[0] == typeName }

// Allows reports whether values of the type are allowed.
func (s Shape) Allows(typeName string) bool {
	return len(s.Types) == 0 || slices.Contains(s.Types, typeName)
}

// IsNumeric reports whether only numbers are allowed, apart from null.
func (s Shape) IsNumeric() bool {
	isOther := func(name string) bool { return name != "integer" && name != "number" }
	return len(s.Types) > 0 && !slices.ContainsFunc(s.Types, isOther)
}

// Properties returns the schema of each property.
func (s Shape) Properties() rawjson.Object { return rawjson.Members(s.Get("properties")) }

// Required returns the names of the required properties, without repeats.
func (s Shape) Required() (names []string) {
	seen := map[string]bool{}
	for _, element := range rawjson.Elements(s.Get("required")) {
		if name := rawjson.Text(element); !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}

// Choices returns the values of const or enum.
func (s Shape) Choices() (choices []Choice) {
	if constant := s.Get("const"); constant != nil {
		if title := s.Text("title"); title != "" {
			return []Choice{{title, constant}}
		}
		return []Choice{{rawjson.Plain(constant), constant}}
	}
	names := rawjson.Elements(s.Get("enumNames"))
	uses := map[string]int{}
	for i, value := range rawjson.Elements(s.Get("enum")) {
		label := value
		if i < len(names) {
			label = names[i]
		}
		choices = append(choices, Choice{rawjson.Plain(label), value})
		uses[choices[i].Label]++
	}
	for i, choice := range choices {
		// Quotes are needed to tell "1" from 1, and to show an empty string.
		unclear := uses[choice.Label] > 1 || strings.TrimSpace(choice.Label) == ""
		if unclear && choice.Label == rawjson.Plain(choice.Value) {
			choices[i].Label = string(rawjson.Compact(choice.Value))
		}
	}
	return choices
}
