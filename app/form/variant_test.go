package form

import (
	"fmt"
	"strings"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

const lookup = `{"properties":{"note":{"type":"string"}},"oneOf":[{"$ref":"#/$defs/id"},
	{"properties":{"by":{"const":"name"},"name":{"type":"string"},"limit":{"type":"string"}},"required":["by","name"]}],
	"$defs":{"id":{"title":"By number","properties":{"by":{"const":"id"},"id":{"type":"integer"},"limit":{"type":"integer"}},"required":["by","id"]}}}`

func names(parent *Field) string {
	var names []string
	for _, child := range parent.Children {
		names = append(names, child.Name+map[bool]string{true: "*"}[child.Required])
	}
	return strings.Join(names, " ")
}

func TestPickingAVariantKeepsWhatWasTyped(t *testing.T) {
	form := New([]byte(lookup))
	root := form.Root
	mcptest.Equal(t, "variants", fmt.Sprintf("%q %d", root.Variants(), root.Variant()), `["By number" "by: name"] -1`)
	mcptest.Equal(t, "all fields", names(root), "note by id limit name")
	enter(t, form, "/note", "n")
	root.PickVariant(0)
	mcptest.Equal(t, "fields", names(root), "note by* id* limit")
	enter(t, form, "/id", "1.")
	enter(t, form, "/limit", "5")
	root.PickVariant(1)
	wantValue(t, form, `{"note":"n","by":"name","limit":"5"}`)
	root.PickVariant(0)
	wantValue(t, form, `{"note":"n","by":"id","id":"1.","limit":5}`)
	root.PickVariant(-1)
	wantValue(t, form, `{"note":"n","by":"id","id":"1.","limit":5}`)
	mcptest.Equal(t, "a string has variants", root.Children[0].Variants() != nil, false)
}

func TestLoadingPicksTheVariantThatFits(t *testing.T) {
	form := New([]byte(lookup))
	for value, want := range map[string]int{`{"by":"name"}`: 1, `{"id":1}`: 0, `{"by":"id","name":"x"}`: 0, `{"by":"other"}`: -1, `{"note":""}`: -1, `{}`: -1} {
		form.Root.Set([]byte(value))
		mcptest.Equal(t, value, form.Root.Variant(), want)
		wantValue(t, form, value)
	}
}

func TestVariantsOfAFieldThroughNullAndNestedUnions(t *testing.T) {
	form := New([]byte(`{"properties":{"pet":{"anyOf":[{"$ref":"#/$defs/pet"},{"properties":{"c":{}}},{"type":"null"}]}},
		"$defs":{"pet":{"oneOf":[{"properties":{"a":{"enum":[1]}}},{"properties":{"b":{"$ref":"#/$defs/pet"}}}]}}}`))
	pet := form.Root.Children[0]
	mcptest.Equal(t, "variants", fmt.Sprintf("%q", pet.Variants()), `["a: 1" "b" "c"]`)
	pet.PickVariant(0)
	wantValue(t, form, `{"pet":{"a":1}}`)
}

func TestChoicesCanBeToldApart(t *testing.T) {
	choices := New([]byte(`{"properties":{"a":{"enum":["1",1,"","x"]}}}`)).Root.Children[0].Choices
	mcptest.Equal(t, "choices", fmt.Sprintf("%s", choices), `[{"1" "1"} {1 1} {"" ""} {x "x"}]`)
}

func TestExamplesAreValid(t *testing.T) {
	schemas := []string{lookup, `{"required":["undescribed"],"properties":{"a":{}}}`}
	for _, property := range []string{
		`{"type":"number","exclusiveMinimum":0,"exclusiveMaximum":1}`, `{"type":"integer","minimum":7,"multipleOf":5}`, `{"type":"integer","maximum":-3}`,
		`{"type":"string","default":null}`, `{"type":"array","prefixItems":[{"type":"integer"},{"type":"boolean"}],"items":false}`,
		`{"type":"array","minItems":5,"items":{"type":"integer"}}`, `{"type":"array","minItems":2,"uniqueItems":true,"items":{"enum":[1,2]}}`,
		`{"type":"array","items":{"$ref":"#"}}`, `{"anyOf":[{"$ref":"#"},{"type":"null"}]}`,
		`{"oneOf":[{"properties":{"k":{"const":1}},"required":["k"]},{"properties":{"k":{"const":2}},"required":["k"]}]}`,
	} {
		schemas = append(schemas, `{"type":"object","required":["a"],"properties":{"a":`+property+`}}`)
	}
	for _, schema := range schemas {
		form := New([]byte(schema))
		mcptest.Must(form.validator())
		form.FillExample()
		if form.Problems() != nil {
			t.Errorf("%s: %s has %+v", schema, form.JSON(), form.Problems())
		}
	}
}
