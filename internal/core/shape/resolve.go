package shape

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"mcploupe/internal/base/rawjson"
)

// maxHops limits the references and compositions that one Resolve follows, since they can loop.
const maxHops = 64

// Resolve returns the shape of a subschema of root. It leaves the schemas of properties and items unresolved.
func Resolve(root, subschema rawjson.Value) Shape { return NewResolver(root).Resolve(subschema) }

// Resolver resolves the subschemas of one root. It is not safe for concurrent use.
type Resolver struct {
	root rawjson.Value
	// targets has the keywords that each $ref leads to, since finding them scans the whole root.
	targets map[string]rawjson.Object
	// resolved has recent results, since a recursive schema asks for the same ones again and again.
	resolved map[string]Shape
	hops     int
}

// NewResolver returns a resolver for many subschemas.
func NewResolver(root rawjson.Value) *Resolver {
	return &Resolver{root: root, targets: map[string]rawjson.Object{}, resolved: map[string]Shape{}}
}

// Resolve returns the shape of a subschema.
func (r *Resolver) Resolve(subschema rawjson.Value) Shape {
	const maxRemembered = 256
	result, known := r.resolved[string(subschema)]
	if known {
		return result
	}
	if len(r.resolved) == maxRemembered {
		clear(r.resolved)
	}
	r.hops = 0
	result = r.resolve(rawjson.Members(subschema))
	r.resolved[string(subschema)] = result
	return result
}

// follow returns nil for a $ref that leads nowhere.
func (r *Resolver) follow(ref string) rawjson.Object {
	target, known := r.targets[ref]
	if known {
		return target
	}
	if path, ok := refPath(ref); ok {
		target = rawjson.Members(rawjson.Get(r.root, path...))
	}
	r.targets[ref] = target
	return target
}

func (r *Resolver) resolve(own rawjson.Object) Shape {
	r.hops++
	if r.hops > maxHops {
		return Shape{}
	}
	result := Shape{Object: own.With("$ref", nil), Nullable: string(own.Get("nullable")) == "true"}
	for _, name := range Types(own.Get("type")) {
		if name == "null" {
			result.Nullable = true
		} else {
			result.Types = append(result.Types, name)
		}
	}
	if own.Has("$ref") {
		result.inherit(r.resolve(r.follow(own.Text("$ref"))))
	}
	for _, part := range rawjson.Elements(own.Get("allOf")) {
		result.inherit(r.resolve(rawjson.Members(part)))
	}
	branches := append(rawjson.Elements(own.Get("anyOf")), rawjson.Elements(own.Get("oneOf"))...)
	if len(branches) > 0 {
		result.inherit(r.union(branches))
	}
	if len(result.Types) == 0 && result.Has("properties") {
		result.Types = []string{"object"}
	}
	return result
}

// inherit copies the keywords that s lacks from other, and joins their properties.
func (s *Shape) inherit(other Shape) {
	s.Variants = s.variantsWith(other)
	s.Nullable = s.Nullable || other.Nullable
	if len(s.Types) == 0 {
		s.Types = other.Types
	}
	s.Object = slices.Clip(s.Object) // the variants share its array
	for _, member := range other.Object {
		own := s.Get(member.Name)
		switch {
		case own == nil:
			s.Object = append(s.Object, member)
		case bytes.Equal(own, member.Value):
		case member.Name == "required":
			names := append(rawjson.Elements(own), rawjson.Elements(member.Value)...)
			s.Object = s.With(member.Name, rawjson.Array(names))
		case member.Name == "properties":
			properties := joinProperties("allOf", rawjson.Members(own), rawjson.Members(member.Value))
			s.Object = s.With(member.Name, properties.Raw())
		}
	}
}

// variantsWith returns the variants that s has once it inherits from other. If both have variants, those of s win.
func (s Shape) variantsWith(other Shape) (variants []Shape) {
	if s.Variants == nil {
		for _, branch := range other.Variants {
			variant := s
			variant.inherit(branch)
			variant.Label = branch.Label
			variants = append(variants, variant)
		}
		return variants
	}
	other.Variants = nil
	for _, variant := range s.Variants {
		variant.inherit(other)
		variants = append(variants, variant)
	}
	return variants
}

// joinProperties adds more to properties, in place. Two schemas for one name are combined with keyword.
func joinProperties(keyword string, properties, more rawjson.Object) rawjson.Object {
	positions := make(map[string]int, len(properties))
	for i, property := range properties {
		positions[property.Name] = i
	}
	for _, property := range more {
		i, known := positions[property.Name]
		if !known {
			positions[property.Name] = len(properties)
			properties = append(properties, property)
		} else if own := properties[i].Value; !rawjson.Equal(own, property.Value) {
			both := rawjson.Array([]rawjson.Value{own, property.Value})
			properties[i].Value = rawjson.Object{{Name: keyword, Value: both}}.Raw()
		}
	}
	return properties
}

// union returns one shape that covers all branches: an enum if they are constants,
// and all their properties if they are objects.
func (r *Resolver) union(schemas []rawjson.Value) Shape {
	var result Shape
	var branches []Shape
	for _, subschema := range schemas {
		if allowsNothing(subschema) {
			continue
		}
		keywords := rawjson.Members(subschema)
		if !keywords.Has("$ref") {
			r.hops-- // an inline branch cannot loop, and a list of constants may be long
		}
		branch := r.resolve(keywords)
		result.Nullable = result.Nullable || branch.Nullable
		if branch.Text("type") != "null" {
			branches = append(branches, branch)
		}
	}
	if len(branches) == 1 {
		result.inherit(branches[0])
		return result
	}
	result.Variants = variantsOf(branches)
	result.Types = typesOf(branches)
	if values, labels, ok := enumOf(branches); ok {
		result.Object = result.With("enum", rawjson.Array(values)).With("enumNames", rawjson.Array(labels))
		return result
	}
	var properties rawjson.Object
	for _, branch := range branches {
		properties = joinProperties("anyOf", properties, branch.Properties())
	}
	if len(properties) > 0 {
		result.Object = result.With("properties", properties.Raw())
	}
	return result
}

// typesOf returns the types of all branches, or nil if a branch allows any type.
func typesOf(branches []Shape) (types []string) {
	for _, branch := range branches {
		if len(branch.Types) == 0 {
			return nil
		}
		types = append(types, branch.Types...)
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// enumOf returns the choices of all branches, if every branch has some.
func enumOf(branches []Shape) (values, labels []rawjson.Value, ok bool) {
	seen := map[string]bool{}
	for _, branch := range branches {
		choices := branch.Choices()
		if len(choices) == 0 {
			return nil, nil, false
		}
		for _, choice := range choices {
			if !seen[string(choice.Value)] {
				seen[string(choice.Value)] = true
				values = append(values, choice.Value)
				labels = append(labels, rawjson.Quote(choice.Label))
			}
		}
	}
	return values, labels, true
}

// variantsOf flattens the branches of nested unions. It returns nil unless all are objects.
func variantsOf(branches []Shape) (variants []Shape) {
	for _, branch := range branches {
		switch {
		case branch.Variants != nil:
			variants = append(variants, branch.Variants...)
		case branch.Is("object") || len(branch.Types) == 0 && branch.Has("required"):
			branch.Label = labelOf(branch)
			variants = append(variants, branch)
		default:
			return nil
		}
	}
	return variants
}

// labelOf names a branch by its title, else by its constants, else by its properties.
func labelOf(branch Shape) string {
	var constants, names []string
	for _, property := range branch.Properties() {
		// References are not followed, since a property may lead back to the union.
		choices := Shape{Object: rawjson.Members(property.Value)}.Choices()
		if len(choices) == 1 {
			constants = append(constants, property.Name+": "+rawjson.Plain(choices[0].Value))
		}
		names = append(names, property.Name)
	}
	return cmp.Or(
		branch.Text("title"),
		strings.Join(constants, ", "),
		strings.Join(names, ", "),
		strings.Join(branch.Required(), ", "),
		"any object",
	)
}
