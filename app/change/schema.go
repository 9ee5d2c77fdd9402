package change

import (
	"fmt"
	"slices"

	"mcploupe/internal/base/human"
)

const stepsPerByte = 16

// comparison walks two schemas side by side.
type comparison struct {
	old, now side
	output   bool
	// seen ends loops.
	seen    map[string]bool
	told    map[string]bool
	details []Detail
}

func compareSchemas(old, now *node, output bool) []Detail {
	budget := stepsPerByte * (1000 + len(old.or().raw) + len(now.or().raw))
	c := comparison{old: side{old, budget}, now: side{now, budget}, output: output, seen: map[string]bool{}, told: map[string]bool{}}
	c.schemas("", []*node{old}, []*node{now})
	if c.spent() {
		c.details = append(c.details, Detail{Text: c.subject("") + " has too many references to compare in full"})
	}
	return c.details
}

func (c *comparison) spent() bool { return c.old.budget < 0 || c.now.budget < 0 }

func (c *comparison) subject(path string) string {
	switch {
	case path == "" && c.output:
		return "the result"
	case path == "":
		return "the input"
	case c.output:
		return "the result's field " + path
	}
	return "the argument " + path
}

// effect says whether a schema lost values that it allowed, or gained some.
type effect struct{ narrows, widens bool }

// tell notes a difference. A caller is hurt by an input that allows less, and by an output that allows more.
func (c *comparison) tell(path string, effect effect, format string, args ...any) {
	text := human.Line(c.subject(path)+" "+fmt.Sprintf(format, args...), 6*maxShown)
	if !c.told[text] {
		c.details, c.told[text] = append(c.details, Detail{text, c.output && effect.widens || !c.output && effect.narrows}), true
	}
}

func (s *side) formsOf(schemas []*node) []form {
	var parts []*node
	for _, schema := range schemas {
		parts = s.gather(parts, schema)
	}
	return s.forms(parts, 0)
}

// identity is the same wherever the same nodes meet.
func identity(old, now []*node) (key string) {
	for _, part := range slices.Concat(old, []*node{nil}, now) {
		key += fmt.Sprintf("%p", part)
	}
	return key
}

func (c *comparison) schemas(path string, oldSchemas, newSchemas []*node) {
	key := identity(oldSchemas, newSchemas)
	if c.seen[key] || c.spent() {
		return
	}
	c.seen[key] = true
	old, now := c.old.formsOf(oldSchemas), c.now.formsOf(newSchemas)
	if c.spent() {
		return
	}
	oldKinds, newKinds := kindsOf(old), kindsOf(now)
	if changed := (effect{!coversAll(newKinds, oldKinds), !coversAll(oldKinds, newKinds)}); changed != (effect{}) {
		c.tell(path, changed, "is now %s (was %s)", kindWords(newKinds), kindWords(oldKinds))
	}
	c.values(path, old, now)
	pairs, gone, added := match(old, now)
	for _, pair := range pairs {
		c.keywords(path, pair[0], pair[1])
		c.children(path, pair[0], pair[1])
	}
	if hasOwnForm(gone, now) {
		c.tell(path, effect{narrows: true}, "lost one of its alternatives")
	}
	if hasOwnForm(added, old) {
		c.tell(path, effect{widens: true}, "has a new alternative")
	}
}

func coversAll(wide, narrow []string) bool {
	return !slices.ContainsFunc(narrow, func(kind string) bool {
		return !slices.ContainsFunc(wide, func(other string) bool { return covers(other, kind) })
	})
}

// hasOwnForm reports whether an unmatched form is news beyond the types and
// values: the other side has its type, but only with limits.
func hasOwnForm(unmatched, others []form) bool {
	kinds, free := kindsOf(others), kindsOf(slices.DeleteFunc(slices.Clone(others), form.limited))
	return slices.ContainsFunc(unmatched, func(one form) bool {
		return one.values() == nil && coversAll(kinds, []string{one.kind}) && !coversAll(free, []string{one.kind})
	})
}

// children compares what is inside objects and arrays.
func (c *comparison) children(path string, old, now form) {
	if covers(old.kind, "object") && covers(now.kind, "object") {
		c.properties(path, old, now)
		was, is := old.get("additionalProperties"), now.get("additionalProperties")
		switch closed := is.kind() == 'f'; {
		case closed && was.kind() != 'f':
			c.tell(path, effect{narrows: true}, "no longer allows other keys")
		case !closed && was.kind() == 'f':
			c.tell(path, effect{}, "now allows other keys")
		case was != nil || is != nil:
			c.schemas(child(path, "*"), []*node{was}, []*node{is})
		}
	}
	if !covers(old.kind, "array") || !covers(now.kind, "array") {
		return
	}
	if was, is := old.get("items"), now.get("items"); was != nil || is != nil {
		c.schemas(child(path+"[]", ""), []*node{was}, []*node{is})
	}
	was, is := slices.Concat(old.get("prefixItems").list(), old.get("items").list()), slices.Concat(now.get("prefixItems").list(), now.get("items").list())
	for i := range min(len(was), len(is)) {
		c.schemas(child(fmt.Sprintf("%s[%d]", path, i), ""), was[i:i+1], is[i:i+1])
	}
}

func child(path, name string) string {
	if path != "" && name != "" {
		path += "."
	}
	return human.Cut(path+name, 2*maxShown)
}

func (c *comparison) properties(path string, old, now form) {
	oldNames, was, wasRequired := old.properties()
	newNames, is, isRequired := now.properties()
	c.old.budget -= len(oldNames) + len(newNames)
	for _, name := range union(oldNames, newNames) {
		place, demanded := child(path, name), isRequired[name] && !wasRequired[name]
		switch {
		case was[name] != nil && is[name] == nil:
			c.tell(place, effect{true, true}, "was removed")
			continue
		case was[name] == nil && demanded:
			c.tell(place, effect{narrows: true}, "is new and required")
			continue
		case was[name] == nil && is[name] != nil:
			c.tell(place, effect{}, "is new")
			continue
		case demanded:
			c.tell(place, effect{narrows: true}, "is now required")
		case wasRequired[name] && !isRequired[name]:
			c.tell(place, effect{widens: true}, "is no longer required")
		}
		c.schemas(place, was[name], is[name])
	}
}
