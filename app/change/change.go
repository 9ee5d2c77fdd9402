// Package change says what differs between two catalogues, and whether that breaks a caller.
package change

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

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
	type id struct {
		kind Kind
		key  string
	}
	index := func(entries []Entry) map[id]int {
		first := make(map[id]int, len(entries))
		for i, entry := range slices.Backward(entries) {
			first[id{entry.Kind, entry.Key}] = i
		}
		return first
	}
	was, is := index(before), index(after)
	for i, entry := range before {
		if _, stays := is[id{entry.Kind, entry.Key}]; !stays && was[id{entry.Kind, entry.Key}] == i {
			changes = append(changes, Change{Kind: entry.Kind, Key: entry.Key, What: Removed, Before: entry.Raw})
		}
	}
	for i, entry := range after {
		switch at, existed := was[id{entry.Kind, entry.Key}]; {
		case is[id{entry.Kind, entry.Key}] != i:
		case !existed:
			changes = append(changes, Change{Kind: entry.Kind, Key: entry.Key, What: Added, After: entry.Raw})
		case !bytes.Equal(before[at].Raw, entry.Raw):
			if old, now := parse(before[at].Raw), parse(entry.Raw); !old.same(now) {
				changes = append(changes, Change{entry.Kind, entry.Key, Changed, describe(entry.Kind, old, now), before[at].Raw, entry.Raw})
			}
		}
	}
	return changes
}

// union returns the names of both, each once.
func union(first, second []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(first, second), func(name string) (repeated bool) {
		repeated, seen[name] = seen[name], true
		return repeated
	})
}

var memberWords = map[string]string{"inputSchema": "input schema", "outputSchema": "output schema", "mimeType": "MIME type", "execution": "support for tasks"}

func describe(kind Kind, before, after *node) (details []Detail) {
	for _, name := range union(before.names, after.names) {
		old, now := before.get(name), after.get(name)
		var found []Detail
		switch {
		case old.same(now):
			continue
		case kind == Tool && name == "inputSchema":
			found = compareSchemas(old, now, false)
		case kind == Tool && name == "outputSchema" && old.kind() == '{' && now.kind() == '{':
			found = compareSchemas(old, now, true)
		case kind == Tool && name == "outputSchema" && old.kind() == '{':
			found = []Detail{{"the output schema was removed", true}}
		case kind == Tool && name == "execution" && now.get("taskSupport").text() == "required" && old.get("taskSupport").text() != "required":
			found = []Detail{{"it must now run as a task", true}}
		case kind == Prompt && name == "arguments":
			found = compareSchemas(asSchema(old), asSchema(now), false)
		}
		if len(found) == 0 {
			found = []Detail{{Text: "the " + cmp.Or(memberWords[name], human.Line(name, maxShown)) + " changed"}}
		}
		details = append(details, found...)
	}
	return details
}

// asSchema writes a prompt's arguments as those of a tool.
func asSchema(arguments *node) *node {
	var properties rawjson.Object
	var required []rawjson.Value
	for _, argument := range arguments.list() {
		name := argument.get("name").text()
		properties = append(properties, rawjson.Member{Name: name, Value: argument.raw})
		if argument.get("required").kind() == 't' {
			required = append(required, rawjson.Quote(name))
		}
	}
	return parse(rawjson.Object{{Name: "properties", Value: properties.Raw()}, {Name: "required", Value: rawjson.Array(required)}}.Raw())
}
