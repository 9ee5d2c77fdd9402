package shape_test

import (
	"fmt"
	"strings"
	"testing"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/shape"
	"mcploupe/internal/dev/mcptest"
)

func TestWalkVisitsSchemasButNotData(t *testing.T) {
	schema := []byte(`{
		"properties":{"a":{"properties":{"default":{}}},"b":{"items":{},"default":{"items":{}}}},
		"anyOf":[{"properties":{"c":{}}}],
		"x-vendor":{}}`)
	var got []string
	visit := func(s shape.Subschema) { got = append(got, fmt.Sprint(strings.Join(s.Path, "/"), s.PropertyPath())) }
	const want = "[] properties/a[a] properties/a/properties/default[a default] properties/b[b] " +
		"properties/b/items[] anyOf/0[] anyOf/0/properties/c[]"

	shape.Walk(schema, visit)
	mcptest.Equal(t, "Walk", strings.Join(got, " "), want)
	got = nil
	shape.WalkAll(schema, visit)
	mcptest.Equal(t, "WalkAll", strings.Join(got, " "), want+" x-vendor[]")
}

func alternativeTypes(schema string) string {
	root := shape.Parse([]byte(schema))
	expander := shape.Expander{Root: root, Budget: 1000}
	var types []string
	for _, alternative := range expander.Alternatives(root) {
		types = append(types, alternative.Type)
	}
	return strings.Join(types, " ")
}

func TestBothViewsFollowTheSameReferences(t *testing.T) {
	for ref, want := range map[string]string{
		"#/$defs/a~1b":           "string",
		"#/$defs/a%20b":          "integer",
		"#/$defs/list/anyOf/0":   "boolean",
		"#/$defs/list/anyOf/1":   "",
		"#/$defs/missing":        "",
		"#":                      "",
		"#anchor":                "",
		"#/%zz":                  "",
		"other.json#/$defs/a~1b": "",
	} {
		schema := `{"$ref":"` + ref + `","$defs":{
			"a/b":{"type":"string"},"a b":{"type":"integer"},"list":{"anyOf":[{"type":"boolean"}]}}}`
		resolved := shape.Resolve([]byte(schema), []byte(schema))
		mcptest.Equal(t, "Resolve of "+ref, strings.Join(resolved.Types, " "), want)
		mcptest.Equal(t, "Alternatives of "+ref, alternativeTypes(schema), want)
	}
}

func TestResolveMergesCompositions(t *testing.T) {
	resolve := func(schema string) shape.Shape { return shape.Resolve([]byte(schema), []byte(schema)) }

	optional := resolve(`{"anyOf":[{"type":"integer"},{"type":"null"}]}`)
	mcptest.Equal(t, "a nullable integer", optional.Is("integer") && optional.Nullable, true)

	both := resolve(`{"allOf":[{"properties":{"a":{}},"required":["a"]},{"properties":{"b":{}},"required":["a","b"]}]}`)
	mcptest.Equal(t, "properties", string(both.Properties().Raw()), `{"a":{},"b":{}}`)
	mcptest.Equal(t, "required", fmt.Sprint(both.Required()), "[a b]")

	constants := resolve(`{"oneOf":[{"const":1,"title":"One"},{"enum":["2",2]}]}`)
	mcptest.Equal(t, "choices", fmt.Sprintf("%s", constants.Choices()), `[{One 1} {"2" "2"} {2 2}]`)

	pets := resolve(`{"required":["name"],"oneOf":[{"properties":{"is":{"const":"cat"}}},{"required":["bark"]}]}`)
	var variants []string
	for _, variant := range pets.Variants {
		variants = append(variants, fmt.Sprint(variant.Label, variant.Required()))
	}
	mcptest.Equal(t, "variants", strings.Join(variants, ", "), "is: cat[name], bark[name bark]")
}

func TestAlternativesSplitUnionsAndTypes(t *testing.T) {
	for schema, want := range map[string]string{
		`{"anyOf":[{"type":["string","null"]},{"type":"array"}]}`: "string null array",
		`{"enum":[1,2,2.5,"a"]}`:                                  "integer number string",
		`{"oneOf":[false,{"type":"object"}]}`:                     "object",
	} {
		mcptest.Equal(t, schema, alternativeTypes(schema), want)
	}
}

func TestEqualIgnoresOrderOnlyInSets(t *testing.T) {
	equal := func(a, b string) bool { return shape.Parse(rawjson.Value(a)).Equal(shape.Parse(rawjson.Value(b))) }
	mcptest.Equal(t, "a set", equal(`{"n":1.0,"required":["a","b"]}`, `{"required":["b","a"],"n":1}`), true)
	mcptest.Equal(t, "a list", equal(`{"default":["a","b"]}`, `{"default":["b","a"]}`), false)
}
