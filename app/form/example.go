package form

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/format"
)

// FillExample gives each required field that is empty a value that its schema should accept.
func (f *Form) FillExample() {
	if root := f.Root; root.Variant() < 0 {
		value, _ := f.Value() // invalid JSON matches no variant
		root.PickVariant(max(root.variantFor(rawjson.Members(value)), 0))
	}
	var empty []*Field
	for _, field := range f.Root.Children {
		if value, err := field.value(); field.Required && value == nil && err == nil {
			empty = append(empty, field)
		}
	}
	for _, field := range empty {
		share := allowance(max(maxFilledValues/len(empty), 1))
		field.Set(field.example(0, &share))
	}
}

// example returns nil once the allowance is spent.
func (f *Field) example(depth int, left *allowance) rawjson.Value {
	for _, given := range []rawjson.Value{f.Default(), rawjson.Get(f.shape.Get("examples"), "0")} {
		if given != nil && f.fits(given) && left.spend(len(given)) {
			return given
		}
	}
	switch {
	case f.schemaKind == OneOf:
		return left.take(f.Choices[0].Value)
	case depth > maxExampleDepth, depth > 1 && f.shape.Nullable:
		return left.take(rawjson.Value("null"))
	case f.shape.Variants != nil:
		branch := *f
		branch.shape = f.shape.Variants[0]
		branch.shape.Types = []string{"object"}
		return branch.example(depth, left)
	case f.shape.Allows("string"):
		return left.take(rawjson.Quote(f.exampleString()))
	case f.shape.Allows("integer") || f.shape.Allows("number"):
		return left.take(rawjson.MustEncode(f.exampleNumber()))
	case !left.spend(0):
		return nil
	case f.shape.Allows("array"):
		return rawjson.Array(f.exampleElements(depth+1, left))
	case f.shape.Allows("object"):
		return f.exampleMembers(depth+1, left).Raw()
	}
	return rawjson.Value("true")
}

func (f *Field) exampleMembers(depth int, left *allowance) (object rawjson.Object) {
	// Reading a large schema again for each value is work too.
	if !left.spend(len(f.shape.Get("properties")) / schemaBytesPerByte) {
		return nil
	}
	properties := f.shape.Properties()
	for _, name := range f.shape.Required() {
		if len(name) >= bytesPerValue && !left.spend(len(name)) {
			break
		}
		value := newField(f.form, f, "", properties.Get(name)).example(depth, left)
		if value == nil {
			break
		}
		object = append(object, rawjson.Member{Name: name, Value: value})
	}
	return object
}

// exampleString returns a sample of the format, padded or cut to an allowed length.
func (f *Field) exampleString() string {
	const longest = 1000
	text := cmp.Or(format.Example(f.shape.Text("format")), "example")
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

func (f *Field) exampleElements(depth int, left *allowance) (elements []rawjson.Value) {
	tuple := append(rawjson.Elements(f.shape.Get("prefixItems")), rawjson.Elements(f.shape.Get("items"))...)
	for _, position := range tuple {
		value := newField(f.form, f, "", position).example(depth, left)
		if value == nil {
			return elements
		}
		elements = append(elements, value)
	}
	// Nested arrays get shorter with depth, and then empty where allowed, so that recursion ends.
	limitAtDepth := float64(max(maxChildren>>(2*(depth-1)), 2))
	count := min(max(f.bound("minItems", 0), 1), f.bound("maxItems", maxChildren), limitAtDepth)
	if depth > maxExampleDepth/2 && f.bound("minItems", 0) == 0 {
		count = 0
	}
	element := newField(f.form, f, "", f.shape.Get("items"))
	for float64(len(elements)) < count {
		var value rawjson.Value
		if element.schemaKind == OneOf {
			value = left.take(element.Choices[len(elements)%len(element.Choices)].Value)
		} else {
			value = element.example(depth, left)
		}
		if value == nil {
			break
		}
		elements = append(elements, value)
	}
	return elements
}

func (f *Field) bound(keyword string, otherwise float64) float64 {
	if number, err := strconv.ParseFloat(string(f.shape.Get(keyword)), 64); err == nil {
		return number
	}
	return otherwise
}
