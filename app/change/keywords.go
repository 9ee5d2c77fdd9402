package change

import (
	"cmp"
	"slices"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/shape"
)

// bound is a keyword that sets a lower or an upper limit on values of one type.
type bound struct {
	keyword, exclusiveKeyword, typeName string
	// direction is the sign of a change that allows fewer values.
	direction int
}

const (
	lower = 1
	upper = -1
)

var bounds = []bound{
	{"minimum", "exclusiveMinimum", "number", lower},
	{"maximum", "exclusiveMaximum", "number", upper},
	{"minLength", "", "string", lower},
	{"maxLength", "", "string", upper},
	{"minItems", "", "array", lower},
	{"maxItems", "", "array", upper},
	{"minProperties", "", "object", lower},
	{"maxProperties", "", "object", upper},
}

// constraints are keywords whose values have no order, so a change counts as both narrowing and widening.
var constraints = []struct{ keyword, typeName string }{
	{"pattern", "string"}, {"format", "string"},
	{"multipleOf", "number"},
	{"uniqueItems", "array"}, {"contains", "array"},
	{"propertyNames", "object"}, {"patternProperties", "object"}, {"dependentRequired", "object"},
	{"not", ""}, {"then", ""}, {"else", ""},
}

// isConstrained reports whether the alternative may reject some value of its type.
func isConstrained(alternative shape.Alternative) bool {
	keywords := []string{"const", "enum", "properties", "required", "items", "prefixItems", "additionalProperties"}
	for _, bound := range bounds {
		keywords = append(keywords, bound.keyword, cmp.Or(bound.exclusiveKeyword, bound.keyword))
	}
	for _, constraint := range constraints {
		keywords = append(keywords, constraint.keyword)
	}
	return slices.ContainsFunc(keywords, func(keyword string) bool { return alternative.Get(keyword) != nil })
}

// limit is the value of a bound. A nil value means no limit.
type limit struct {
	value     *shape.Node
	exclusive bool
}

func (l limit) String() string {
	if l.exclusive {
		return show(l.value) + ", exclusive"
	}
	return show(l.value)
}

// show formats a keyword's value for a message.
func show(value *shape.Node) string {
	return cmp.Or(human.Line(string(rawjson.Compact(value.Raw())), maxShown), "none")
}

// compare is positive if x allows fewer values than y, and negative if it allows more.
func (b bound) compare(x, y limit) int {
	if x.value == nil || y.value == nil {
		return cmp.Compare(x.value.Kind(), y.value.Kind()) // a missing value has kind 0
	}
	order := x.value.Number().Cmp(y.value.Number())
	switch {
	case order != 0:
		return b.direction * order
	case x.exclusive == y.exclusive:
		return 0
	case x.exclusive:
		return 1
	}
	return -1
}

// tightest returns the strictest limit that any part of the alternative sets.
func (b bound) tightest(alternative shape.Alternative) (tightest limit) {
	for _, part := range alternative.Parts {
		for _, other := range []limit{{part.Get(b.keyword), false}, {part.Get(b.exclusiveKeyword), true}} {
			if other.value.Number() != nil && b.compare(other, tightest) > 0 {
				tightest = other
			}
		}
	}
	isMinimumCount := b.exclusiveKeyword == "" && b.direction == lower
	if isMinimumCount && tightest.value != nil && tightest.value.Number().Sign() == 0 {
		return limit{} // a count is never below 0
	}
	return tightest
}

// constraintOf returns a keyword's value, or nil if the value constrains nothing.
func constraintOf(alternative shape.Alternative, keyword string) *shape.Node {
	value := alternative.Get(keyword)
	if keyword == "uniqueItems" && value.Kind() != 't' {
		return nil
	}
	return value
}

func (c *comparison) compareKeywords(path string, before, after shape.Alternative) {
	const changed = "has a different %s: %s (was %s)"
	appliesToBoth := func(typeName string) bool {
		return overlaps(before.Type, typeName) && overlaps(after.Type, typeName)
	}
	for _, bound := range bounds {
		was := bound.tightest(before)
		is := bound.tightest(after)
		if order := bound.compare(is, was); order != 0 && appliesToBoth(bound.typeName) {
			c.report(path, effect{narrows: order > 0, widens: order < 0}, changed, bound.keyword, is, was)
		}
	}
	for _, constraint := range constraints {
		was := constraintOf(before, constraint.keyword)
		is := constraintOf(after, constraint.keyword)
		if !was.Equal(is) && appliesToBoth(constraint.typeName) {
			c.report(path, effect{narrows: is != nil, widens: was != nil}, changed, constraint.keyword, show(is), show(was))
		}
	}
	if !before.Get("default").Equal(after.Get("default")) {
		c.report(path, effect{}, changed, "default", show(after.Get("default")), show(before.Get("default")))
	}
	if !before.Get("description").Equal(after.Get("description")) {
		c.report(path, effect{}, "has a different description")
	}
}
