package change

import (
	"fmt"
	"slices"

	"mcploupe/internal/base/human"
	"mcploupe/internal/core/shape"
)

// stepsPerByte limits the work of a comparison by the size of the schemas.
const stepsPerByte = 16

// comparison walks two versions of a schema side by side.
type comparison struct {
	before, after shape.Expander
	isOutput      bool
	// visited stops the walk in recursive schemas.
	visited  map[string]bool
	reported map[string]bool
	details  []Detail
}

func compareSchemas(before, after *shape.Node, isOutput bool) []Detail {
	budget := stepsPerByte * (1000 + len(before.Raw()) + len(after.Raw()))
	c := comparison{
		before:   shape.Expander{Root: before, Budget: budget},
		after:    shape.Expander{Root: after, Budget: budget},
		isOutput: isOutput,
		visited:  map[string]bool{},
		reported: map[string]bool{},
	}
	c.compare("", []*shape.Node{before}, []*shape.Node{after})
	if c.overBudget() {
		c.details = append(c.details, Detail{Text: c.subject("") + " has too many references to compare in full"})
	}
	return c.details
}

func (c *comparison) overBudget() bool { return c.before.Budget < 0 || c.after.Budget < 0 }

func (c *comparison) subject(path string) string {
	switch {
	case path == "" && c.isOutput:
		return "the result"
	case path == "":
		return "the input"
	case c.isOutput:
		return "the result's field " + path
	}
	return "the argument " + path
}

// effect says whether a schema lost values that it allowed, or gained some.
type effect struct{ narrows, widens bool }

// report adds a difference, once. It is breaking if an input allows less, or an output allows more.
func (c *comparison) report(path string, effect effect, format string, args ...any) {
	text := human.Line(c.subject(path)+" "+fmt.Sprintf(format, args...), 6*maxShown)
	if c.reported[text] {
		return
	}
	c.reported[text] = true
	breaking := c.isOutput && effect.widens || !c.isOutput && effect.narrows
	c.details = append(c.details, Detail{text, breaking})
}

// visitKey identifies a pair of subschema lists by their addresses.
func visitKey(before, after []*shape.Node) (key string) {
	for _, part := range slices.Concat(before, []*shape.Node{nil}, after) {
		key += fmt.Sprintf("%p", part)
	}
	return key
}

// compare compares the subschemas that apply at one path.
func (c *comparison) compare(path string, oldSchemas, newSchemas []*shape.Node) {
	key := visitKey(oldSchemas, newSchemas)
	if c.visited[key] || c.overBudget() {
		return
	}
	c.visited[key] = true
	before := c.before.Alternatives(oldSchemas...)
	after := c.after.Alternatives(newSchemas...)
	if c.overBudget() {
		return
	}
	oldTypes := typesOf(before)
	newTypes := typesOf(after)
	typeChange := effect{narrows: !coversAll(newTypes, oldTypes), widens: !coversAll(oldTypes, newTypes)}
	if typeChange.narrows || typeChange.widens {
		c.report(path, typeChange, "is now %s (was %s)", describeTypes(newTypes), describeTypes(oldTypes))
	}
	c.compareValues(path, before, after)
	pairs, removed, added := match(before, after)
	for _, pair := range pairs {
		c.compareKeywords(path, pair.before, pair.after)
		if covers(pair.before.Type, "object") && covers(pair.after.Type, "object") {
			c.compareProperties(path, pair.before.Properties(), pair.after.Properties())
			c.compareAdditionalProperties(path, pair.before, pair.after)
		}
		if covers(pair.before.Type, "array") && covers(pair.after.Type, "array") {
			c.compareItems(path, pair.before, pair.after)
		}
	}
	if needsReport(removed, after) {
		c.report(path, effect{narrows: true}, "lost one of its alternatives")
	}
	if needsReport(added, before) {
		c.report(path, effect{widens: true}, "has a new alternative")
	}
}

func (c *comparison) compareProperties(path string, before, after shape.Properties) {
	c.before.Budget -= len(before.Names) + len(after.Names)
	for _, name := range union(before.Names, after.Names) {
		property := childPath(path, name)
		was := before.Schemas[name]
		is := after.Schemas[name]
		newlyRequired := after.Required[name] && !before.Required[name]
		switch {
		case was != nil && is == nil:
			c.report(property, effect{narrows: true, widens: true}, "was removed")
			continue
		case was == nil && newlyRequired:
			c.report(property, effect{narrows: true}, "is new and required")
			continue
		case was == nil && is != nil:
			c.report(property, effect{}, "is new")
			continue
		case newlyRequired:
			c.report(property, effect{narrows: true}, "is now required")
		case before.Required[name] && !after.Required[name]:
			c.report(property, effect{widens: true}, "is no longer required")
		}
		c.compare(property, was, is)
	}
}

func (c *comparison) compareAdditionalProperties(path string, before, after shape.Alternative) {
	was := before.Get("additionalProperties")
	is := after.Get("additionalProperties")
	switch closed := is.Kind() == 'f'; {
	case closed && was.Kind() != 'f':
		c.report(path, effect{narrows: true}, "no longer allows other keys")
	case !closed && was.Kind() == 'f':
		c.report(path, effect{}, "now allows other keys")
	case was != nil || is != nil:
		c.compare(childPath(path, "*"), []*shape.Node{was}, []*shape.Node{is})
	}
}

func (c *comparison) compareItems(path string, before, after shape.Alternative) {
	was := before.Get("items")
	is := after.Get("items")
	if was != nil || is != nil {
		c.compare(childPath(path+"[]", ""), []*shape.Node{was}, []*shape.Node{is})
	}
	oldTuple := slices.Concat(before.Get("prefixItems").Elements(), was.Elements())
	newTuple := slices.Concat(after.Get("prefixItems").Elements(), is.Elements())
	for i := range min(len(oldTuple), len(newTuple)) {
		c.compare(childPath(fmt.Sprintf("%s[%d]", path, i), ""), oldTuple[i:i+1], newTuple[i:i+1])
	}
}

func childPath(path, name string) string {
	if path != "" && name != "" {
		path += "."
	}
	return human.Cut(path+name, 2*maxShown)
}
