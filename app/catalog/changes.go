package catalog

import (
	"fmt"
	"strings"

	"mcploupe/app/change"
	"mcploupe/app/listing"
	"mcploupe/internal/base/human"
)

// maxNamedChanges is how many entries a summary names before it counts them instead.
const maxNamedChanges = 3

func entryOf(definition listing.Definition) change.Entry {
	return change.Entry{Kind: change.Kind(definition.Kind), Key: definition.Key, Raw: definition.Raw}
}

func entriesOf(definitions []listing.Definition) []change.Entry {
	entries := make([]change.Entry, len(definitions))
	for i, definition := range definitions {
		entries[i] = entryOf(definition)
	}
	return entries
}

func (c *Catalog) entries() []change.Entry {
	entries := make([]change.Entry, len(c.Items))
	for i, item := range c.Items {
		entries[i] = entryOf(item.Definition)
	}
	return entries
}

// ChangeSummary sums up Changes, such as "Added: search. Removed: find."
func (c *Catalog) ChangeSummary() string {
	if len(c.Changes) == 1 {
		return human.Line(describe(c.Changes[0]), 400)
	}
	var sentences []string
	for _, what := range []string{"added", "changed", "removed"} {
		var keys []string
		for _, one := range c.Changes {
			if one.What == what {
				keys = append(keys, one.Key)
			}
		}
		if len(keys) > maxNamedChanges {
			keys = []string{human.Count(len(keys), c.Noun())}
		}
		if len(keys) > 0 {
			sentences = append(sentences, human.Sentence(what+": "+strings.Join(keys, ", ")))
		}
	}
	return human.Line(strings.Join(sentences, " "), 400)
}

func describe(one change.Change) string {
	sentence := fmt.Sprintf("The %s %s was %s", one.Kind, one.Key, one.What)
	if details := one.Summary(); details != one.What {
		sentence += ": " + details
	}
	return human.Ended(sentence)
}

// DismissChanges clears Changes.
func (c *Catalog) DismissChanges() {
	c.Changes = nil
	c.rowsChanged()
}
