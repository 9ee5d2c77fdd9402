package form

import (
	"cmp"
	"strings"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// Title returns the schema's title for the field, or "".
func (f *Field) Title() string { return f.shape.Text("title") }

// Description returns the schema's description of the field.
func (f *Field) Description() string { return f.shape.Text("description") }

// Default returns the schema's default, or nil.
func (f *Field) Default() rawjson.Value { return f.shape.Get("default") }

// Hint sums up what the field takes, such as "integer, 1 to 100, optional".
func (f *Field) Hint() string {
	parts := []string{cmp.Or(f.shape.Text("format"), strings.Join(f.shape.Types, " or "))}
	if f.Kind == JSON {
		parts[0] = strings.TrimPrefix(parts[0]+" as JSON", " as ")
	} else if parts[0] == "" {
		parts[0] = "choice"
	}
	low := string(f.shape.Get("minimum"))
	high := string(f.shape.Get("maximum"))
	switch {
	case len(low) > 15 || len(high) > 15: // limits such as those of int64 are not worth showing
	case low != "" && high != "":
		parts = append(parts, low+" to "+high)
	case low != "":
		parts = append(parts, "at least "+low)
	case high != "":
		parts = append(parts, "at most "+high)
	}
	if f.shape.Nullable {
		parts = append(parts, "nullable")
	}
	if !f.Required && f.parent != nil && f.parent.Kind == Object {
		parts = append(parts, "optional")
	}
	return human.Line(strings.Join(parts, ", "), 200)
}

// Placeholder says what happens while nothing is typed or picked.
func (f *Field) Placeholder() string {
	switch {
	case f.set || f.parent != nil && f.parent.Kind != Object && f.Empty() != nil:
		return "sent as " + string(f.Empty())
	case f.Default() != nil:
		return "not sent; the default is " + human.Line(string(rawjson.Compact(f.Default())), 80)
	}
	return "not sent"
}

// Secret reports whether the field is a password, to be hidden as it is typed.
func (f *Field) Secret() bool { return f.Kind == Text && f.shape.Text("format") == "password" }
