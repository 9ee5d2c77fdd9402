package form

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mcploupe/internal/base/rawjson"
)

// sample is a schema, and a way to draw values that it accepts.
type sample struct {
	schema string
	value  func(t *rapid.T) string
}

func oneOf(values ...string) func(*rapid.T) string {
	return func(t *rapid.T) string { return rapid.SampledFrom(values).Draw(t, "value") }
}

var (
	anyKey  = rapid.SampledFrom([]string{`"a"`, `"b"`, `"A"`, `""`, `"a/b"`, `"~0"`, `"0"`, `"$ref"`, `"é \"x\""`, `"properties"`})
	keys    = rapid.SliceOfNDistinct(anyKey, 0, 4, rapid.ID)
	anyText = rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", " ", "01234", "null", "true", `"q"`, "{", "a\r\nb", "// c"}))
	leaves  = []sample{
		{`{"type":"string"}`, func(t *rapid.T) string { return string(rawjson.Quote(anyText.Draw(t, "text"))) }},
		{`{"type":"integer"}`, oneOf("0", "-0", "9007199254740993", "-123456789012345678901234567890", "1.0")},
		{`{"type":["number","null"]}`, oneOf("1.10", "1E+2", "-0.5e-7", "null")},
		{`{"type":"boolean"}`, oneOf("true", "false")},
		{`{"type":["string","integer"]}`, oneOf(`"1"`, "1", `""`)},
		{`{"enum":[1,"1","",null,[1],{"a":2}]}`, oneOf("1", "1.0", `"1"`, `""`, "null", "[1]", `{"a":2}`)},
		{`{"oneOf":[{"const":1,"title":"Low"},{"const":"x","title":"Low"}]}`, oneOf("1", `"x"`)},
		{`{"type":"array","items":{"enum":["r","g"]}}`, oneOf("[]", `["g","r"]`, `["r","r"]`)},
		{`true`, oneOf("null", `"text"`, `"[1]"`, "[1,null]", "{}", "1.10")},
		{`{"$ref":"#/$defs/tree"}`, func(t *rapid.T) string { return tree(t, 3) }},
	}
)

const treeSchema = `{"type":"object","properties":{"next":{"$ref":"#/$defs/tree"},"all":{"type":"array","items":{"$ref":"#/$defs/tree"}}}}`

func tree(t *rapid.T, depth int) string {
	if depth == 0 || rapid.Bool().Draw(t, "leaf") {
		return oneOf("{}", `{"all":[]}`)(t)
	}
	return fmt.Sprintf(`{"all":[%s],"next":%s}`, tree(t, depth-1), tree(t, depth-1))
}

// samples draws schemas, and gathers the definitions that they refer to.
type samples struct{ definitions []string }

func (s *samples) any(t *rapid.T, depth int) sample {
	if depth == 0 {
		return rapid.SampledFrom(leaves).Draw(t, "leaf")
	}
	inner := s.any(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))
	switch rapid.IntRange(0, 7).Draw(t, "kind") {
	case 0:
		s.definitions = append(s.definitions, fmt.Sprintf(`,"d/%d":%s`, len(s.definitions), inner.schema))
		return sample{fmt.Sprintf(`{"allOf":[{"$ref":"#/$defs/d~1%d"}]}`, len(s.definitions)-1), inner.value}
	case 1:
		return either(inner, sample{`{"type":"null"}`, oneOf("null")})
	case 2:
		return either(inner, s.any(t, depth-1))
	case 3:
		return sample{`{"type":"array","items":` + inner.schema + `}`, func(t *rapid.T) string {
			return "[" + strings.Join(rapid.SliceOfN(rapid.Custom(inner.value), 0, 3).Draw(t, "elements"), ",") + "]"
		}}
	case 4:
		second := s.any(t, 0)
		return sample{`{"type":"array","prefixItems":[` + inner.schema + `,` + second.schema + `]}`, func(t *rapid.T) string { return "[" + inner.value(t) + "," + second.value(t) + "]" }}
	}
	return s.object(t, depth)
}

func either(a, b sample) sample {
	return sample{`{"anyOf":[` + a.schema + `,` + b.schema + `]}`, func(t *rapid.T) string { return rapid.SampledFrom([]sample{a, b}).Draw(t, "branch").value(t) }}
}

// object draws a record, a map, or a union of records.
func (s *samples) object(t *rapid.T, depth int) sample {
	switch rapid.IntRange(0, 3).Draw(t, "object") {
	case 0:
		return either(s.record(t, depth, `"one"`), s.record(t, depth, oneOf(`2`, ``)(t)))
	case 1:
		inner := s.any(t, depth-1)
		return sample{`{"type":"object","additionalProperties":` + inner.schema + `}`, func(t *rapid.T) string {
			var members []string
			for _, key := range keys.Draw(t, "keys") {
				members = append(members, key+":"+inner.value(t))
			}
			return "{" + strings.Join(members, ",") + "}"
		}}
	}
	return s.record(t, depth, "")
}

func (s *samples) record(t *rapid.T, depth int, constant string) sample {
	names := keys.Draw(t, "names")
	var properties []sample
	for range names {
		properties = append(properties, s.any(t, depth-1))
	}
	if constant != "" {
		names, properties = append(names, `"kind"`), append(properties, sample{`{"const":` + constant + `}`, oneOf(constant)})
	}
	var described, required []string
	for i, name := range names {
		described = append(described, name+":"+properties[i].schema)
		if rapid.Bool().Draw(t, "required") {
			required = append(required, name)
		}
	}
	schema := `{"type":"object","properties":{` + strings.Join(described, ",") + `},"required":[` + strings.Join(required, ",") + `]}`
	return sample{schema, func(t *rapid.T) string {
		var members []string
		if rapid.Bool().Draw(t, "unknown") {
			members = append(members, `"unknown":1.10`)
		}
		for i, name := range slices.Backward(names) {
			if slices.Contains(required, name) || rapid.Bool().Draw(t, "given") {
				members = append(members, name+":"+properties[i].value(t))
			}
		}
		return "{" + strings.Join(members, ",") + "}"
	}}
}

// same allows for the order of members, which in a form is the schema's. Numbers must keep their digits.
func same(a, b rawjson.Value) bool {
	switch members, others := rawjson.Members(a), rawjson.Members(b); {
	case rawjson.Kind(a) != rawjson.Kind(b):
		return false
	case rawjson.Kind(a) == '[':
		return slices.EqualFunc(rawjson.Elements(a), rawjson.Elements(b), same)
	case rawjson.Kind(a) == '{':
		return len(members) == len(others) && !slices.ContainsFunc(members, func(member rawjson.Member) bool { return !same(member.Value, others.Get(member.Name)) })
	}
	return rawjson.Equal(a, b)
}

func TestAValidValueComesOutEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var drawn samples
		root := drawn.object(t, 3)
		schema := rawjson.Set([]byte(root.schema), []byte(`{"tree":`+treeSchema+strings.Join(drawn.definitions, "")+`}`), "$defs")
		form := New(schema)
		validator, err := form.validator()
		if err != nil {
			t.Fatalf("%s: %v", schema, err)
		}
		for range 5 { // into the same form, where nothing of the last value may stay
			value := rawjson.Value(root.value(t))
			if violations := validator.Validate(value); violations != nil {
				t.Fatalf("%s does not take %s: %v", schema, value, violations)
			}
			check := func(way string, form *Form) {
				if got, err := form.Value(); err != nil || !same(value, got) {
					t.Fatalf("%s\n%s came out %s as\n%s, %v", schema, value, way, got, err)
				}
			}
			form.Root.Set(value)
			check("of the fields", form)
			other := New(schema)
			other.SetJSON(form.JSON())
			check("of the JSON view", other)
			other.edited()
			check("of the fields behind the JSON view", other)
		}
	})
}
