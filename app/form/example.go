package form

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcploupe/internal/rawjson"
)

// maxExampleDepth ends the example of a schema that requires itself.
const maxExampleDepth = 8

// FillExample gives each required field that is empty a value that its schema should accept.
func (f *Form) FillExample() {
	for _, field := range f.Root.Children {
		if value, err := field.value(); field.Required && value == nil && err == nil {
			field.Set(field.example(0))
		}
	}
}

var formatExamples = map[string]string{
	"date": "2030-01-31", "time": "12:00:00Z", "date-time": "2030-01-31T12:00:00Z", "duration": "PT1H", "email": "name@example.com",
	"uri": "https://example.com/", "hostname": "example.com", "ipv4": "192.0.2.1", "ipv6": "2001:db8::1", "uuid": "00000000-0000-4000-8000-000000000000",
}

func (f *Field) example(depth int) rawjson.Value {
	for _, given := range []rawjson.Value{f.Default(), rawjson.Get(f.shape.Get("examples"), "0")} {
		if given != nil {
			return given
		}
	}
	switch {
	case f.natural == OneOf:
		return f.Choices[0].Value
	case depth > maxExampleDepth:
		return rawjson.Value("null")
	case f.shape.allows("string"):
		text := cmp.Or(formatExamples[f.shape.Text("format")], "example")
		text += strings.Repeat("x", max(0, int(min(f.bound("minLength", 0), 1000))-len(text)))
		return rawjson.Quote(text[:int(min(max(f.bound("maxLength", 1000), 0), float64(len(text))))])
	case f.shape.allows("integer") || f.shape.allows("number"):
		number := max(1, f.bound("minimum", 1), f.bound("exclusiveMinimum", 0)+1)
		return rawjson.MustEncode(min(number, f.bound("maximum", number), f.bound("exclusiveMaximum", number+1)-1))
	case f.shape.allows("array"):
		element := newField(f.form, f, "", f.shape.Get("items")).example(depth + 1)
		return rawjson.Array(slices.Repeat([]rawjson.Value{element}, int(min(max(f.bound("minItems", 1), 1), 3))))
	case f.shape.allows("object"):
		var object rawjson.Object
		for _, name := range rawjson.Elements(f.shape.Get("required")) {
			property := newField(f.form, f, "", rawjson.Members(f.shape.Get("properties")).Get(rawjson.Text(name)))
			object = object.With(rawjson.Text(name), property.example(depth+1))
		}
		return object.Raw()
	}
	return rawjson.Value("true")
}

func (f *Field) bound(keyword string, otherwise float64) float64 {
	if number, err := strconv.ParseFloat(string(f.shape.Get(keyword)), 64); err == nil {
		return number
	}
	return otherwise
}
