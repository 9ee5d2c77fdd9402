package change

import (
	"cmp"
	"slices"
	"strings"

	"mcploupe/internal/base/human"
)

// bounds have the sign of the move that narrows them.
var bounds = []struct {
	keyword, exclusive, kind string
	inward                   int
}{
	{"minimum", "exclusiveMinimum", "number", 1}, {"maximum", "exclusiveMaximum", "number", -1},
	{"minLength", "", "string", 1}, {"maxLength", "", "string", -1},
	{"minItems", "", "array", 1}, {"maxItems", "", "array", -1},
	{"minProperties", "", "object", 1}, {"maxProperties", "", "object", -1},
}

// rules limit a value in ways that have no order, so another may allow less and more.
var rules = []struct{ keyword, kind string }{
	{"pattern", "string"}, {"format", "string"}, {"multipleOf", "number"}, {"uniqueItems", "array"}, {"contains", "array"},
	{"propertyNames", "object"}, {"patternProperties", "object"}, {"dependentRequired", "object"}, {"not", ""}, {"then", ""}, {"else", ""},
}

func (f form) mayBe(kind string) bool { return covers(f.kind, kind) || covers(kind, f.kind) }

// limited reports whether some value of the form's type may be refused.
func (f form) limited() bool {
	keywords := []string{"const", "enum", "properties", "required", "items", "prefixItems", "additionalProperties"}
	for _, bound := range bounds {
		keywords = append(keywords, bound.keyword, cmp.Or(bound.exclusive, bound.keyword))
	}
	for _, rule := range rules {
		keywords = append(keywords, rule.keyword)
	}
	return slices.ContainsFunc(keywords, func(keyword string) bool { return f.get(keyword) != nil })
}

// limit is a bound as it stands. Without a value there is none.
type limit struct {
	value *node
	// strict is 1 if the value itself is out.
	strict int
}

// tighter is positive if l allows less than other, and negative if more.
func (l limit) tighter(other limit, inward int) int {
	if l.value == nil || other.value == nil {
		return cmp.Compare(l.value.kind(), other.value.kind())
	}
	return cmp.Or(inward*l.value.number().Cmp(other.value.number()), l.strict-other.strict)
}

func (l limit) String() string {
	if l.strict > 0 {
		return l.value.String() + ", exclusive"
	}
	return cmp.Or(l.value.String(), "none")
}

func (f form) limit(keyword, exclusive string, inward int) (tightest limit) {
	for _, part := range f.parts {
		for _, other := range []limit{{part.get(keyword), 0}, {part.get(exclusive), 1}} {
			if other.value.number() != nil && other.tighter(tightest, inward) > 0 {
				tightest = other
			}
		}
	}
	// A count is never less than 0 anyway.
	if exclusive == "" && inward > 0 && tightest.value != nil && tightest.value.number().Sign() == 0 {
		return limit{}
	}
	return tightest
}

func (f form) rule(keyword string) *node {
	if value := f.get(keyword); keyword != "uniqueItems" || value.kind() == 't' {
		return value
	}
	return nil
}

func (c *comparison) keywords(path string, old, now form) {
	for _, bound := range bounds {
		was, is := old.limit(bound.keyword, bound.exclusive, bound.inward), now.limit(bound.keyword, bound.exclusive, bound.inward)
		if moved := is.tighter(was, bound.inward); moved != 0 && old.mayBe(bound.kind) && now.mayBe(bound.kind) {
			c.tell(path, effect{moved > 0, moved < 0}, "has another %s: %s (was %s)", bound.keyword, is, was)
		}
	}
	for _, rule := range rules {
		if was, is := old.rule(rule.keyword), now.rule(rule.keyword); !was.same(is) && old.mayBe(rule.kind) && now.mayBe(rule.kind) {
			c.tell(path, effect{is != nil, was != nil}, "has another %s: %s (was %s)", rule.keyword, limit{value: is}, limit{value: was})
		}
	}
	if was, is := old.get("default"), now.get("default"); !was.same(is) {
		c.tell(path, effect{}, "has another default: %s (was %s)", limit{value: is}, limit{value: was})
	}
	if !old.get("description").same(now.get("description")) {
		c.tell(path, effect{}, "has another description")
	}
}

// allowed is the values that forms list, and the types of which they allow any.
type allowed struct {
	values []*node
	listed map[digest]bool
	open   []string
}

func allowedBy(forms []form) allowed {
	all := allowed{listed: map[digest]bool{}}
	for _, form := range forms {
		values := form.values()
		switch {
		case values != nil:
		case form.kind == "boolean":
			values = parse([]byte("[true,false]")).list()
		case form.kind == "null":
			values = parse([]byte("[null]")).list()
		default:
			all.open = append(all.open, form.kind)
		}
		for _, value := range values {
			if !all.listed[value.digest] && covers(form.kind, kindOf(value)) {
				all.values, all.listed[value.digest] = append(all.values, value), true
			}
		}
	}
	all.open = union(all.open, nil)
	return all
}

// beyond words what a allows and other does not, within the types that other has.
func (a allowed) beyond(other allowed, otherKinds []string) string {
	var words []string
	for _, kind := range a.open {
		if coversAll(otherKinds, []string{kind}) && !coversAll(other.open, []string{kind}) {
			words = append(words, "just any "+cmp.Or(kind, "value"))
		}
	}
	for _, value := range a.values {
		if kind := []string{kindOf(value)}; !other.listed[value.digest] && coversAll(otherKinds, kind) && !coversAll(other.open, kind) {
			words = append(words, value.String())
		}
	}
	return human.Cut(strings.Join(words, ", "), 2*maxShown)
}

func (c *comparison) values(path string, old, now []form) {
	was, is := allowedBy(old), allowedBy(now)
	c.old.budget -= len(was.values) + len(is.values)
	if lost := was.beyond(is, kindsOf(now)); lost != "" {
		c.tell(path, effect{narrows: true}, "can no longer be %s", lost)
	}
	if gained := is.beyond(was, kindsOf(old)); gained != "" {
		c.tell(path, effect{widens: true}, "can now be %s", gained)
	}
}
