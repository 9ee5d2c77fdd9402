// Package change says what differs between two catalogs, and whether that breaks a caller.
package change

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/shape"
)

// maxShown limits the length of a name or value in a Detail.
const maxShown = 80

// Kind is the list that an entry is on.
type Kind string

// The kinds of entry.
const (
	Tool     Kind = "tool"
	Resource Kind = "resource"
	Template Kind = "template"
	Prompt   Kind = "prompt"
)

// The values of Change.What.
const (
	Added   = "added"
	Removed = "removed"
	Changed = "changed"
)

// Entry is a definition as the server listed it.
type Entry struct {
	Kind Kind
	Key  string
	Raw  rawjson.Value
}

// Change is what happened to one entry. Only one that is Changed has details.
type Change struct {
	Kind          Kind
	Key           string
	What          string
	Details       []Detail
	Before, After rawjson.Value
}

// Detail is one difference in words, such as "the argument limit is now required".
type Detail struct {
	Text     string
	Breaking bool
}

// Breaking reports whether a caller that worked before may no longer work.
func (c Change) Breaking() bool {
	return c.What == Removed || slices.ContainsFunc(c.Details, func(detail Detail) bool { return detail.Breaking })
}

// Summary joins the details, the breaking ones first. Without any it is What.
func (c Change) Summary() string {
	var breaking, others []string
	for _, detail := range c.Details {
		if detail.Breaking {
			breaking = append(breaking, detail.Text)
		} else {
			others = append(others, detail.Text)
		}
	}
	return cmp.Or(strings.Join(append(breaking, others...), "; "), c.What)
}

// Catalogs returns what was removed, then the rest in the order of after. Of
// two entries with one key, the first counts.
func Catalogs(before, after []Entry) (changes []Change) {
	oldIndex := indexEntries(before)
	newIndex := indexEntries(after)
	for i, entry := range before {
		_, kept := newIndex[entry.id()]
		if !kept && oldIndex[entry.id()] == i {
			changes = append(changes, Change{Kind: entry.Kind, Key: entry.Key, What: Removed, Before: entry.Raw})
		}
	}
	for i, entry := range after {
		at, existed := oldIndex[entry.id()]
		switch {
		case newIndex[entry.id()] != i: // a duplicate
		case !existed:
			changes = append(changes, Change{Kind: entry.Kind, Key: entry.Key, What: Added, After: entry.Raw})
		case !bytes.Equal(before[at].Raw, entry.Raw):
			old := shape.Parse(before[at].Raw)
			now := shape.Parse(entry.Raw)
			if !old.Equal(now) {
				details := describe(entry.Kind, old, now)
				changes = append(changes, Change{entry.Kind, entry.Key, Changed, details, before[at].Raw, entry.Raw})
			}
		}
	}
	return changes
}

type entryID struct {
	kind Kind
	key  string
}

func (e Entry) id() entryID { return entryID{e.Kind, e.Key} }

// indexEntries returns the index of the first entry with each id.
func indexEntries(entries []Entry) map[entryID]int {
	first := make(map[entryID]int, len(entries))
	for i, entry := range slices.Backward(entries) {
		first[entry.id()] = i
	}
	return first
}

// union returns the names in both lists, in order and without repeats.
func union(first, second []string) (names []string) {
	seen := map[string]bool{}
	for _, name := range slices.Concat(first, second) {
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}

var memberLabels = map[string]string{
	"inputSchema":  "input schema",
	"outputSchema": "output schema",
	"mimeType":     "MIME type",
	"execution":    "task support",
}

func requiresTask(execution *shape.Node) bool {
	return execution.Get("taskSupport").Text() == "required"
}

func describe(kind Kind, before, after *shape.Node) (details []Detail) {
	for _, name := range union(before.Names(), after.Names()) {
		old := before.Get(name)
		now := after.Get(name)
		var found []Detail
		switch {
		case old.Equal(now):
			continue
		case kind == Tool && name == "inputSchema":
			found = compareSchemas(old, now, false)
		case kind == Tool && name == "outputSchema" && old.Kind() == '{' && now.Kind() == '{':
			found = compareSchemas(old, now, true)
		case kind == Tool && name == "outputSchema" && old.Kind() == '{':
			found = []Detail{{"the output schema was removed", true}}
		case kind == Tool && name == "execution" && requiresTask(now) && !requiresTask(old):
			found = []Detail{{"the tool must now run as a task", true}}
		case kind == Prompt && name == "arguments":
			found = compareSchemas(asSchema(old), asSchema(now), false)
		}
		if len(found) == 0 {
			found = []Detail{{Text: "the " + cmp.Or(memberLabels[name], human.Line(name, maxShown)) + " changed"}}
		}
		details = append(details, found...)
	}
	return details
}

// asSchema turns a prompt's arguments into an input schema, so that they compare like a tool's.
func asSchema(arguments *shape.Node) *shape.Node {
	var properties rawjson.Object
	var required []rawjson.Value
	for _, argument := range arguments.Elements() {
		name := argument.Get("name").Text()
		properties = append(properties, rawjson.Member{Name: name, Value: argument.Raw()})
		if argument.Get("required").Kind() == 't' {
			required = append(required, rawjson.Quote(name))
		}
	}
	schema := rawjson.Object{}.With("properties", properties.Raw()).With("required", rawjson.Array(required))
	return shape.Parse(schema.Raw())
}
