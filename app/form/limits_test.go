package form

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

// requiring returns the schema of an object with count required properties.
func requiring(count int, property func() string) string {
	var properties, names []string
	for i := range count {
		names = append(names, fmt.Sprintf(`"p%d"`, i))
		properties = append(properties, names[i]+":"+property())
	}
	return `{"type":"object","required":[` + strings.Join(names, ",") + `],"properties":{` + strings.Join(properties, ",") + `}}`
}

func always(schema string) func() string { return func() string { return schema } }

func countFields(field *Field) int {
	count := len(field.Children)
	for _, child := range field.Children {
		count += countFields(child)
	}
	return count
}

// fillWithinLimits makes a form and its example, and checks the size of both.
func fillWithinLimits(t *testing.T, schema string) *Form {
	var form *Form
	mcptest.WithinBudget(t, 128<<20, func() {
		form = New(rawjson.Value(schema))
		for _, fill := range []func(){func() {}, form.FillDefaults, form.FillExample} {
			fill()
			if count := countFields(form.Root); count > max(maxFields, len(form.Root.Children)) {
				t.Errorf("%d fields for %.200s", count, schema)
			}
		}
		if size := len(form.JSON()); size > 2<<20 {
			t.Errorf("an example of %d bytes for %.200s", size, schema)
		}
	})
	return form
}

func TestWideAndRecursiveSchemasStayWithinLimits(t *testing.T) {
	recursive := fillWithinLimits(t, requiring(3, always(`{"$ref":"#"}`)))
	mcptest.Equal(t, "the properties filled", len(rawjson.Members(mcptest.Must(recursive.Value()))), 3)
	mcptest.Equal(t, "valid", len(recursive.Problems()) == 0, false)

	wide := fillWithinLimits(t, requiring(60, always(requiring(60, always(`{"type":"string"}`)))))
	mcptest.Equal(t, "the problems", len(wide.Problems()), 0)

	fillWithinLimits(t, requiring(1000, always(`{"$ref":"#"}`)))
	longDefault := `{"$defs":{"d":{"default":"` + strings.Repeat("x", 100_000) + `"}},`
	fillWithinLimits(t, longDefault+requiring(100, always(`{"$ref":"#/$defs/d"}`))[1:])
}

func TestALargeValueIsKeptWhole(t *testing.T) {
	form := New(rawjson.Value(`{"properties":{"a":{"$ref":"#/$defs/a"}},"$defs":{"a":{"type":"array","items":{"$ref":"#/$defs/a"}}}}`))
	array := `[]`
	for range 2 {
		array = "[" + strings.Repeat(array+",", maxChildren-1) + array + "]"
	}
	form.SetJSON(`{"a":` + array + `}`)
	mcptest.Equal(t, "within the limit", countFields(form.Root) <= maxFields, true)
	mcptest.Equal(t, "the value", string(mcptest.Must(form.Root.value())), `{"a":`+array+`}`)

	form.SetJSON(`{"a":[[],` + array[1:] + `}`)
	mcptest.Equal(t, "the kind of an array of 51", form.Root.Children[0].Kind, JSON)
}

// randomSchema returns a schema of about size parts, which may be wide, deep or recursive.
func randomSchema(random *rand.Rand, size int) string {
	if size <= 1 {
		leaves := []string{
			`{"$ref":"#"}`, `{"$ref":"#/properties/p0"}`, `{"type":"string","minLength":900}`, `{"enum":[1,2]}`,
			`{"allOf":[{"$ref":"#"},{"$ref":"#/properties/p1"}]}`,
		}
		return leaves[random.IntN(len(leaves))]
	}
	switch random.IntN(5) {
	case 0:
		return `{"type":"array","minItems":1000,"items":` + randomSchema(random, size-1) + `}`
	case 1:
		return `{"anyOf":[` + randomSchema(random, size/2) + "," + randomSchema(random, size/2) + `]}`
	}
	width := min(size, []int{1, 3, 60}[random.IntN(3)])
	return requiring(width, func() string { return randomSchema(random, (size-1)/width) })
}

func TestGeneratedSchemasStayWithinLimits(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			fillWithinLimits(t, requiring(3, func() string { return randomSchema(random, 20) }))
		})
	}
}

func TestAnOptionalStringFromZod(t *testing.T) {
	const optional = `{"anyOf":[{"not":{}},{"type":"string"}]}`
	for _, schema := range []string{optional, `{"anyOf":[` + optional + `,{"type":"null"}]}`, `{"oneOf":[false,{"type":"string"}]}`} {
		form := New(rawjson.Value(`{"properties":{"zip":` + schema + `}}`))
		mcptest.Equal(t, "the argument", string(mcptest.Must(form.Argument("zip", "12345", nil))), `"12345"`)
		form.Root.Children[0].SetText("12345")
		wantValue(t, form, `{"zip":"12345"}`)
	}
}

func TestAnExampleStopsAtItsDepth(t *testing.T) {
	form := fillWithinLimits(t, requiring(1, always(`{"$ref":"#"}`)))
	const levels = maxExampleDepth + 2 // the form and its own field come before the first nested one
	wantValue(t, form, strings.Repeat(`{"p0":`, levels)+"null"+strings.Repeat("}", levels))
}

func TestALongChainOfReferencesIsEditedAsJSON(t *testing.T) {
	for length, want := range map[int]Kind{60: Text, 70: JSON} {
		var definitions string
		for i := range length {
			definitions += fmt.Sprintf(`{"$ref":"#/chain/%d"},`, i+1)
		}
		form := fillWithinLimits(t, `{"properties":{"a":{"$ref":"#/chain/0"}},"chain":[`+definitions+`{"type":"string"}]}`)
		mcptest.Equal(t, "the kind", form.Root.Children[0].Kind, want)
	}
}
