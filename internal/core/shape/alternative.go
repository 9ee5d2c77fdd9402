package shape

import "slices"

// Alternative is one way to satisfy a schema, with values of one type.
type Alternative struct {
	// Type is a JSON Schema type, or "" for any.
	Type string
	// Parts are the subschemas that all apply.
	Parts []*Node
}

// Get returns a keyword's value from the first part that has it.
func (a Alternative) Get(keyword string) *Node {
	for _, part := range a.Parts {
		if value := part.Get(keyword); value != nil {
			return value
		}
	}
	return nil
}

// Values returns the values of const or enum, or nil.
func (a Alternative) Values() []*Node {
	if constant := a.Get("const"); constant != nil {
		return []*Node{constant}
	}
	return a.Get("enum").Elements()
}

// Properties are the properties of all parts of an Alternative.
type Properties struct {
	// Names has each property that is declared or required.
	Names []string
	// Schemas has no entry for a property that is required but not declared.
	Schemas  map[string][]*Node
	Required map[string]bool
}

// Properties collects the properties of all parts.
func (a Alternative) Properties() Properties {
	all := Properties{Schemas: map[string][]*Node{}, Required: map[string]bool{}}
	addName := func(name string) {
		if all.Schemas[name] == nil && !all.Required[name] {
			all.Names = append(all.Names, name)
		}
	}
	for _, part := range a.Parts {
		declared := part.Get("properties")
		for _, name := range declared.Names() {
			addName(name)
			all.Schemas[name] = append(all.Schemas[name], declared.Get(name))
		}
		for _, name := range part.Get("required").Elements() {
			addName(name.Text())
			all.Required[name.Text()] = true
		}
	}
	return all
}

// Expander splits the subschemas of Root into alternatives.
type Expander struct {
	Root *Node
	// Budget is the number of steps left, since references can multiply alternatives without end.
	// Once it is negative, results are incomplete.
	Budget int
}

// Alternatives returns the ways to satisfy all the given subschemas at once.
func (e *Expander) Alternatives(schemas ...*Node) []Alternative {
	var parts []*Node
	for _, schema := range schemas {
		parts = e.addPart(parts, schema)
	}
	return e.split(parts, 0)
}

// addPart appends a schema, and those that its $ref and allOf bring in.
func (e *Expander) addPart(parts []*Node, schema *Node) []*Node {
	e.Budget -= 1 + len(parts)
	if schema == nil || e.Budget < 0 || slices.Contains(parts, schema) {
		return parts
	}
	parts = append(slices.Clip(parts), schema)
	parts = e.addPart(parts, e.Root.follow(schema.Get("$ref").Text()))
	for _, part := range schema.Get("allOf").Elements() {
		parts = e.addPart(parts, part)
	}
	return parts
}

// split makes an alternative for each branch of the unions in parts[next:], and then for each type.
func (e *Expander) split(parts []*Node, next int) (alternatives []Alternative) {
	for i, part := range parts[next:] {
		branches := slices.Concat(part.Get("anyOf").Elements(), part.Get("oneOf").Elements())
		if len(branches) == 0 {
			continue
		}
		for _, branch := range branches {
			withBranch := e.addPart(parts, branch)
			if len(withBranch) > len(parts) {
				alternatives = append(alternatives, e.split(withBranch, next+i+1)...)
			}
		}
		return alternatives
	}
	for _, name := range allowedTypes(parts) {
		alternatives = append(alternatives, Alternative{name, parts})
	}
	return alternatives
}

// allowedTypes returns the types that the parts name, else those of their listed values, else "" for any.
func allowedTypes(parts []*Node) (types []string) {
	isFalse := func(part *Node) bool { return allowsNothing(part.Raw()) }
	if slices.ContainsFunc(parts, isFalse) {
		return nil
	}
	all := Alternative{Parts: parts}
	names := Types(all.Get("type").Raw())
	if names == nil {
		for _, value := range all.Values() {
			names = append(names, value.Type())
		}
	}
	if names == nil {
		return []string{""}
	}
	seen := map[string]bool{}
	for _, name := range names {
		if !seen[name] {
			seen[name] = true
			types = append(types, name)
		}
	}
	return types
}
