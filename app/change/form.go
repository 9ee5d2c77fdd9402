package change

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// form is one alternative of a schema, for values of one type. All its parts apply.
type form struct {
	// kind is a type of JSON Schema, or "" for any.
	kind  string
	parts []*node
}

// side is one of the two schemas.
type side struct {
	root *node
	// budget is the steps left. It bounds what references can multiply.
	budget int
}

// gather adds a schema to parts, with what its $ref and allOf bring in.
func (s *side) gather(parts []*node, schema *node) []*node {
	if s.budget -= 1 + len(parts); schema == nil || s.budget < 0 || slices.Contains(parts, schema) {
		return parts
	}
	parts = s.gather(append(slices.Clip(parts), schema), s.root.follow(schema.get("$ref").text()))
	for _, part := range schema.get("allOf").list() {
		parts = s.gather(parts, part)
	}
	return parts
}

// forms spreads anyOf and oneOf, from the part at index next on, and lists of types.
func (s *side) forms(parts []*node, next int) (forms []form) {
	for i, part := range parts[next:] {
		if branches := slices.Concat(part.get("anyOf").list(), part.get("oneOf").list()); len(branches) > 0 {
			for _, branch := range branches {
				if more := s.gather(parts, branch); len(more) > len(parts) {
					forms = append(forms, s.forms(more, next+i+1)...)
				}
			}
			return forms
		}
	}
	for _, kind := range (form{parts: parts}).kinds() {
		forms = append(forms, form{kind, parts})
	}
	return forms
}

func (f form) kinds() (kinds []string) {
	if slices.ContainsFunc(f.parts, func(part *node) bool { return part.kind() == 'f' }) {
		return nil
	}
	for _, kind := range append([]*node{f.get("type")}, f.get("type").list()...) {
		if kind.kind() == '"' {
			kinds = append(kinds, kind.text())
		}
	}
	if kinds == nil {
		for _, value := range f.values() {
			kinds = append(kinds, kindOf(value))
		}
	}
	if kinds == nil {
		return []string{""}
	}
	return union(kinds, nil)
}

var kindNames = map[byte]string{'n': "null", 't': "boolean", 'f': "boolean", '"': "string", '0': "number", '{': "object", '[': "array"}

func kindOf(value *node) string {
	if number := value.number(); number != nil && number.IsInt() {
		return "integer"
	}
	return kindNames[value.kind()]
}

// covers reports whether every value of the narrow type is one of the wide.
func covers(wide, narrow string) bool {
	return wide == "" || wide == narrow || wide == "number" && narrow == "integer"
}

func (f form) get(keyword string) *node {
	for _, part := range f.parts {
		if value := part.get(keyword); value != nil {
			return value
		}
	}
	return nil
}

// values is nil unless the form lists them.
func (f form) values() []*node {
	if only := f.get("const"); only != nil {
		return []*node{only}
	}
	return f.get("enum").list()
}

// properties has the schemas of each, which are none for one that is only required.
func (f form) properties() (names []string, schemas map[string][]*node, required map[string]bool) {
	schemas, required = map[string][]*node{}, map[string]bool{}
	for _, part := range f.parts {
		for _, name := range part.get("properties").or().names {
			names, schemas[name] = append(names, name), append(schemas[name], part.get("properties").get(name))
		}
		for _, name := range part.get("required").list() {
			names, required[name.text()] = append(names, name.text()), true
		}
	}
	return union(names, nil), schemas, required
}

// likeness has keys by which to know a form again, the surest first.
type likeness [4]string

func (f form) likeness() likeness {
	names, schemas, _ := f.properties()
	slices.Sort(names)
	kind := strings.Replace(f.kind, "integer", "number", 1)
	tags := kind
	for _, name := range names {
		if values := (form{parts: schemas[name]}).values(); len(values) == 1 {
			tags += fmt.Sprint(name, values[0].digest)
		}
	}
	last := new(node)
	if len(f.parts) > 0 {
		last = f.parts[len(f.parts)-1]
	}
	return likeness{f.kind + string(last.digest[:]), tags + fmt.Sprint(names), tags, kind}
}

// match pairs each old form with the new one that it became, and returns those left over on each side.
func match(old, now []form) (pairs [][2]form, gone, added []form) {
	if len(old) == 1 && len(now) == 1 {
		if covers(old[0].kind, now[0].kind) || covers(now[0].kind, old[0].kind) {
			pairs = [][2]form{{old[0], now[0]}}
		}
		return pairs, nil, nil
	}
	gone, added = slices.Clone(old), slices.Clone(now)
	for level := range len(likeness{}) {
		waiting, taken := map[string][]int{}, map[int]bool{}
		for i, form := range added {
			key := form.likeness()[level]
			waiting[key] = append(waiting[key], i)
		}
		gone = slices.DeleteFunc(gone, func(was form) bool {
			key := was.likeness()[level]
			if len(waiting[key]) == 0 {
				return false
			}
			at := waiting[key][0]
			pairs, waiting[key], taken[at] = append(pairs, [2]form{was, added[at]}), waiting[key][1:], true
			return true
		})
		var rest []form
		for i, form := range added {
			if !taken[i] {
				rest = append(rest, form)
			}
		}
		added = rest
	}
	return pairs, gone, added
}

func kindsOf(forms []form) (kinds []string) {
	for _, form := range forms {
		kinds = append(kinds, form.kind)
	}
	return union(kinds, nil)
}

func kindWords(kinds []string) string {
	if slices.Contains(kinds, "") {
		return "any type"
	}
	return cmp.Or(strings.Join(kinds, " or "), "nothing")
}
