package app

import (
	"errors"
	"fmt"
	"strings"

	"mcploupe/app/change"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

func entriesOf(definitions []Definition) []change.Entry {
	entries := make([]change.Entry, len(definitions))
	for i, definition := range definitions {
		entries[i] = definition.entry()
	}
	return entries
}

func (d Definition) entry() change.Entry {
	return change.Entry{Kind: change.Kind(d.Kind), Key: d.Key, Raw: d.Raw}
}

func (c *Catalog) entries() []change.Entry {
	entries := make([]change.Entry, len(c.Items))
	for i, item := range c.Items {
		entries[i] = item.entry()
	}
	return entries
}

// take shows a list that has just been fetched, and keeps it for the next start.
func (c *Catalog) take(definitions []Definition, changes []change.Change) {
	s, news := c.Server, len(changes) > 0 || !c.loaded && len(definitions) > 0
	if c.merge(definitions); len(changes) > 0 {
		c.Changes = changes
	}
	if !news {
		return
	}
	s.app.write(func() (err error) {
		for _, kind := range c.kinds {
			var raws []rawjson.Value
			for _, definition := range definitions {
				if definition.Kind == kind {
					raws = append(raws, definition.Raw)
				}
			}
			err = errors.Join(err, s.folder.SaveList(string(kind), raws, s.Secrets))
		}
		return err
	})
}

// loadKept reads the list as the server last gave it.
func (c *Catalog) loadKept() (definitions []Definition) {
	for _, kind := range c.kinds {
		for _, raw := range c.Server.folder.LoadList(string(kind)) {
			definitions = append(definitions, definitionOf(kind, raw))
		}
	}
	return definitions
}

// News sums up Changes, such as "Added: search. Removed: find."
func (c *Catalog) News() string {
	if len(c.Changes) == 1 {
		only := c.Changes[0]
		return human.Line(human.Ended(strings.TrimSuffix(fmt.Sprintf("The %s %s was %s: %s", only.Kind, only.Key, only.What, only.Summary()), ": "+only.What)), 400)
	}
	var parts []string
	for _, what := range []string{"added", "changed", "removed"} {
		var keys []string
		for _, changed := range c.Changes {
			if changed.What == what {
				keys = append(keys, changed.Key)
			}
		}
		if len(keys) > 3 {
			keys = []string{human.Count(len(keys), c.Noun())}
		}
		if keys != nil {
			parts = append(parts, human.Sentence(what+": "+strings.Join(keys, ", ")))
		}
	}
	return human.Line(strings.Join(parts, " "), 400)
}

// DismissChanges drops the news of what has changed.
func (c *Catalog) DismissChanges() {
	c.Changes = nil
	c.touch()
}
