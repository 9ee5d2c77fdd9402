package form

import (
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"mcploupe/internal/base/rawjson"
)

// maxHops bounds the references and compositions followed for one field, since they can loop.
const maxHops = 64

// shape is a schema with its references, allOf and null alternatives resolved.
type shape struct {
	rawjson.Object
	nullable bool
	// types are those that it allows besides null; none if it does not say.
	types []string
	// variants are the branches of a union of objects, each with all that surrounds the union.
	variants []shape
	// label names a variant.
	label string
}

type resolver struct {
	root rawjson.Value
	hops int
}

func resolve(root, subschema rawjson.Value) shape {
	return (&resolver{root: root}).resolve(subschema)
}

func (r *resolver) resolve(subschema rawjson.Value) shape {
	if r.hops++; r.hops > maxHops {
		return shape{}
	}
	own := rawjson.Members(subschema)
	result := shape{Object: own.With("$ref", nil), nullable: string(own.Get("nullable")) == "true"}
	types := own.Get("type")
	for _, name := range append(rawjson.Elements(types), types) {
		if rawjson.Text(name) == "null" {
			result.nullable = true
		} else if rawjson.Kind(name) == '"' {
			result.types = append(result.types, rawjson.Text(name))
		}
	}
	if pointer, local := strings.CutPrefix(own.Text("$ref"), "#"); local {
		pointer, _ = url.PathUnescape(pointer)
		result.inherit(r.resolve(rawjson.Get(r.root, slices.Collect(jsontext.Pointer(pointer).Tokens())...)))
	}
	for _, part := range rawjson.Elements(own.Get("allOf")) {
		result.inherit(r.resolve(part))
	}
	if branches := append(rawjson.Elements(own.Get("anyOf")), rawjson.Elements(own.Get("oneOf"))...); len(branches) > 0 {
		result.inherit(r.union(branches))
	}
	if len(result.types) == 0 && result.Has("properties") {
		result.types = []string{"object"}
	}
	return result
}

// inherit takes from other what s does not say itself, and joins their properties.
func (s *shape) inherit(other shape) {
	var variants []shape
	plain := other
	plain.variants = nil
	for _, variant := range s.variants {
		variant.inherit(plain)
		variants = append(variants, variant)
	}
	if s.variants == nil {
		for _, branch := range other.variants {
			variant := *s
			variant.inherit(branch)
			variant.label = branch.label
			variants = append(variants, variant)
		}
	}
	s.variants, s.Object = variants, slices.Clip(s.Object)
	s.nullable = s.nullable || other.nullable
	if len(s.types) == 0 {
		s.types = other.types
	}
	for _, member := range other.Object {
		switch own := s.Get(member.Name); {
		case own == nil:
			s.Object = append(s.Object, member)
		case member.Name == "required":
			s.Object = s.With(member.Name, rawjson.Array(append(rawjson.Elements(own), rawjson.Elements(member.Value)...)))
		case member.Name == "properties":
			s.Object = s.With(member.Name, joinProperties("allOf", rawjson.Members(own), rawjson.Members(member.Value)).Raw())
		}
	}
}

// joinProperties puts the schemas of a property that both have under a keyword.
func joinProperties(keyword string, properties, more rawjson.Object) rawjson.Object {
	for _, property := range more {
		if own := properties.Get(property.Name); own != nil && !rawjson.Equal(own, property.Value) {
			property.Value = rawjson.Object{{Name: keyword, Value: rawjson.Array([]rawjson.Value{own, property.Value})}}.Raw()
		}
		properties = properties.With(property.Name, property.Value)
	}
	return properties
}

// union gives the one shape that covers all branches: a choice where they are
// constants, and all their properties where they are objects.
func (r *resolver) union(schemas []rawjson.Value) shape {
	var result shape
	var branches []shape
	for _, subschema := range schemas {
		if !rawjson.Members(subschema).Has("$ref") {
			r.hops-- // a long list of constants is no loop
		}
		branch := r.resolve(subschema)
		result.nullable = result.nullable || branch.nullable
		if branch.Text("type") != "null" {
			branches = append(branches, branch)
		}
	}
	if len(branches) == 1 {
		result.inherit(branches[0])
		return result
	}
	result.variants = variantsOf(branches)
	var values, labels []rawjson.Value
	var properties rawjson.Object
	allChoices, allTyped, seen := true, true, map[string]bool{}
	for _, branch := range branches {
		choices := branch.choices()
		allChoices, allTyped = allChoices && len(choices) > 0, allTyped && len(branch.types) > 0
		for _, choice := range choices {
			if !seen[string(choice.Value)] {
				values, labels = append(values, choice.Value), append(labels, rawjson.Quote(choice.Label))
			}
			seen[string(choice.Value)] = true
		}
		result.types = append(result.types, branch.types...)
		properties = joinProperties("anyOf", properties, rawjson.Members(branch.Get("properties")))
	}
	slices.Sort(result.types)
	if result.types = slices.Compact(result.types); !allTyped {
		result.types = nil
	}
	if allChoices {
		result.Object = result.With("enum", rawjson.Array(values)).With("enumNames", rawjson.Array(labels))
	} else if len(properties) > 0 {
		result.Object = result.With("properties", properties.Raw())
	}
	return result
}

func (s shape) choices() (choices []Choice) {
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
		// Only their quotes tell "1" from 1, or show an empty string.
		if choice.Label == rawjson.Plain(choice.Value) && (uses[choice.Label] > 1 || strings.TrimSpace(choice.Label) == "") {
			choices[i].Label = string(rawjson.Compact(choice.Value))
		}
	}
	return choices
}

func (s shape) required() (names []string) {
	for _, name := range rawjson.Elements(s.Get("required")) {
		if !slices.Contains(names, rawjson.Text(name)) {
			names = append(names, rawjson.Text(name))
		}
	}
	return names
}

func (s shape) is(name string) bool { return len(s.types) == 1 && s.types[0] == name }

func (s shape) allows(name string) bool { return len(s.types) == 0 || slices.Contains(s.types, name) }
