package form

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"mcploupe/internal/base/rawjson"
)

// maxExampleDepth limits the example of a recursive schema.
const maxExampleDepth = 8

// FillExample gives each required field that is empty a value that its schema should accept.
func (f *Form) FillExample() {
	if root := f.Root; root.Variant() < 0 {
		value, _ := f.Value() // invalid JSON matches no variant
		root.PickVariant(max(root.variantFor(rawjson.Members(value)), 0))
	}
	for _, field := range f.Root.Children {
		if value, err := field.value(); field.Required && value == nil && err == nil {
			field.Set(field.example(0))
		}
	}
}

var formatExamples = map[string]string{
	"date":      "2030-01-31",
	"time":      "12:00:00Z",
	"date-time": "2030-01-31T12:00:00Z",
	"duration":  "PT1H",
	"email":     "name@example.com",
	"uri":       "https://example.com/",
	"hostname":  "example.com",
	"ipv4":      "192.0.2.1",
	"ipv6":      "2001:db8::1",
	"uuid":      "00000000-0000-4000-8000-000000000000",
}

func (f *Field) example(depth int) rawjson.Value {
	for _, given := range []rawjson.Value{f.Default(), rawjson.Get(f.shape.Get("examples"), "0")} {
		if given != nil && f.fits(given) {
			return given
		}
	}
	switch {
	case f.schemaKind == OneOf:
		return f.Choices[0].Value
	case depth > maxExampleDepth, depth > 1 && f.shape.Nullable:
		return rawjson.Value("null")
	case f.shape.Variants != nil:
		branch := *f
		branch.shape = f.shape.Variants[0]
		branch.shape.Types = []string{"object"}
		return branch.example(depth)
	case f.shape.Allows("string"):
		return rawjson.Quote(f.exampleString())
	case f.shape.Allows("integer") || f.shape.Allows("number"):
		return rawjson.MustEncode(f.exampleNumber())
	case f.shape.Allows("array"):
		return rawjson.Array(f.exampleElements(depth + 1))
	case f.shape.Allows("object"):
		var object rawjson.Object
		for _, name := range f.shape.Required() {
			property := newField(f.form, f, "", f.shape.Properties().Get(name))
			object = object.With(name, property.example(depth+1))
		}
		return object.Raw()
	}
	return rawjson.Value("true")
}

// exampleString returns a sample of the format, padded or cut to an allowed length.
func (f *Field) exampleString() string {
	const longest = 1000
	text := cmp.Or(formatExamples[f.shape.Text("format")], "example")
	minLength := int(min(f.bound("minLength", 0), longest))
	text += strings.Repeat("x", max(0, minLength-len(text)))
	maxLength := max(f.bound("maxLength", longest), 0)
	return text[:int(min(maxLength, float64(len(text))))]
}

// exampleNumber returns the allowed number nearest to 1.
func (f *Field) exampleNumber() float64 {
	step := f.bound("multipleOf", 1)
	above := f.bound("exclusiveMinimum", math.Inf(-1))
	below := f.bound("exclusiveMaximum", math.Inf(1))
	least := f.bound("minimum", above)
	most := f.bound("maximum", below)
	// low and high count steps.
	low := max(math.Ceil(least/step), math.Floor(above/step)+1)
	high := min(math.Floor(most/step), math.Ceil(below/step)-1)
	number := min(max(1, low), high) * step
	if low > high { // no whole number lies between the bounds
		number = least/2 + most/2
	}
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return 1
	}
	return number
}

func (f *Field) exampleElements(depth int) (elements []rawjson.Value) {
	tuple := append(rawjson.Elements(f.shape.Get("prefixItems")), rawjson.Elements(f.shape.Get("items"))...)
	for _, position := range tuple {
		elements = append(elements, newField(f.form, f, "", position).example(depth))
	}
	// Nested arrays get shorter with depth, and then empty where allowed, so that recursion ends.
	limitAtDepth := float64(max(maxChildren>>(2*(depth-1)), 2))
	count := min(max(f.bound("minItems", 0), 1), f.bound("maxItems", maxChildren), limitAtDepth)
	if depth > maxExampleDepth/2 && f.bound("minItems", 0) == 0 {
		count = 0
	}
	element := newField(f.form, f, "", f.shape.Get("items"))
	for float64(len(elements)) < count {
		if element.schemaKind == OneOf {
			elements = append(elements, element.Choices[len(elements)%len(element.Choices)].Value)
		} else {
			elements = append(elements, element.example(depth))
		}
	}
	return elements
}

func (f *Field) bound(keyword string, otherwise float64) float64 {
	if number, err := strconv.ParseFloat(string(f.shape.Get(keyword)), 64); err == nil {
		return number
	}
	return otherwise
}
