package app

import (
	"bytes"
	"slices"
	"strings"

	"mcploupe/app/change"
	"mcploupe/app/problem"
	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
)

// Catalog is a server's tools, its resources and templates, or its prompts.
type Catalog struct {
	Server *Server
	Items  []*Item
	// Shown are the items that match Search.
	Shown    []*Item
	Search   string
	Selected *Item

	Loading bool
	// Problem says why the list could not be fetched, and Fault why it may be incomplete.
	Problem *problem.Problem
	Fault   string
	// Changes are how the list last changed, until the user dismisses them.
	Changes []change.Change
	// Tokens is an estimate of what all its definitions cost a model.
	Tokens int
	// Version changes whenever the list's rows do.
	Version int

	kinds   []ItemKind
	known   map[itemKey]*Item
	loaded  bool
	again   bool
	changes latest
}

// itemKey tells apart even the entries that a server lists under one name.
type itemKey struct {
	kind       ItemKind
	key        string
	occurrence int
}

func newCatalog(server *Server, kinds ...ItemKind) *Catalog {
	return &Catalog{Server: server, kinds: kinds, known: map[itemKey]*Item{}}
}

// Noun is "tool", "resource" or "prompt".
func (c *Catalog) Noun() string { return string(c.kinds[0]) }

func (c *Catalog) capability() *schema.ListCapability {
	offers := c.Server.Info.Capabilities
	return map[ItemKind]*schema.ListCapability{Tool: offers.Tools, Resource: offers.Resources, Prompt: offers.Prompts}[c.kinds[0]]
}

// Offered reports whether the server has the capability. If not, it is not asked for the list.
func (c *Catalog) Offered() bool { return c.capability() != nil }

// connected lists anew. Another server's list is not compared with the last one's.
func (c *Catalog) connected(another bool) {
	if c.Loading, c.again = false, false; another {
		c.Items, c.Selected, c.Changes, c.loaded = nil, nil, nil, false
	}
	if c.Changes = nil; !c.Offered() {
		c.take(nil, change.Catalogs(c.entries(), nil))
	}
	c.Refresh()
	for _, item := range c.Items {
		if item.Subscription != "" {
			item.subscribe(item.Subscription)
		}
	}
}

// Refresh fetches the list again. Asked while it is loading, it does so once more afterwards.
func (c *Catalog) Refresh() {
	server := c.Server
	if server.State != Connected || !c.Offered() {
		return
	}
	if c.again = c.Loading; c.Loading {
		return
	}
	c.Loading = true
	current, explain, before, loaded := server.link, server.explainer(), c.entries(), c.loaded
	server.app.running.Go(func() {
		definitions, fault, err := c.fetch(current)
		failure := explain(err)
		var changes []change.Change
		if loaded {
			changes = change.Catalogs(before, entriesOf(definitions))
		}
		server.onLink(current, func() {
			if c.Loading, c.Problem, c.Fault = false, failure, fault; failure == nil || len(definitions) > 0 {
				c.take(definitions, changes)
			}
			if c.again {
				c.Refresh()
			}
		})
	})
	server.app.changed()
}

func (c *Catalog) fetch(current *link) (all []Definition, faults string, failure error) {
	for _, kind := range c.kinds {
		list, err := List(current.ctx, current.client, kind)
		// Many servers with resources have no handler for templates, and so no templates.
		if refusal, ok := err.(*client.Error); ok && kind == Template && refusal.Code != nil && *refusal.Code == jsonrpc.CodeMethodNotFound {
			continue
		}
		if all, faults = append(all, list.Entries...), strings.TrimSpace(faults+" "+list.Fault); failure == nil {
			failure = err
		}
	}
	return all, faults, failure
}

// merge takes in a fresh list. An item keeps its arguments and results, even across an absence.
func (c *Catalog) merge(definitions []Definition) {
	before := make(map[*Item]bool, len(c.Items))
	for _, item := range c.Items {
		before[item] = true
	}
	occurrences := map[itemKey]int{}
	items := make([]*Item, len(definitions))
	c.Tokens = 0
	for i, definition := range definitions {
		key := itemKey{kind: definition.Kind, key: definition.Key}
		occurrences[key]++
		key.occurrence = occurrences[key]
		item := c.known[key]
		if item == nil {
			item = &Item{Catalog: c}
			c.known[key] = item
		}
		if c.loaded && !before[item] {
			item.Mark = "new"
		} else if c.loaded && !bytes.Equal(item.Raw, definition.Raw) {
			item.Mark = "changed"
		}
		item.redefine(definition)
		c.Tokens += item.Tokens
		items[i] = item
		delete(before, item)
	}
	c.Items, c.loaded = items, true
	if c.SetSearch(c.Search); c.Selected == nil || before[c.Selected] {
		if c.Selected = nil; len(c.Shown) > 0 {
			kept := c.Server.record.Selected[c.Noun()]
			c.Selected = c.Shown[max(0, slices.IndexFunc(c.Shown, func(item *Item) bool { return item.Key == kept }))]
		}
	}
}

// SetSearch shows the items that have every word in their name or description, by name first.
func (c *Catalog) SetSearch(text string) {
	c.Search, c.Shown = text, nil
	words := strings.Fields(strings.ToLower(text))
	lacks := func(haystack string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(haystack, word) })
	}
	var byDescription []*Item
	for _, item := range c.Items {
		if !lacks(item.lowerName) {
			c.Shown = append(c.Shown, item)
		} else if !lacks(item.lowerText) {
			byDescription = append(byDescription, item)
		}
	}
	c.Shown = append(c.Shown, byDescription...)
	c.touch()
}

func (c *Catalog) touch() {
	c.Version++
	c.Server.app.changed()
}

// Select shows an item, which thereby is no longer news.
func (c *Catalog) Select(item *Item) {
	c.Selected, item.Mark = item, ""
	if record := &c.Server.record; record.Selected == nil {
		record.Selected = map[string]string{}
	}
	c.Server.record.Selected[c.Noun()] = item.Key
	c.Server.remember()
	c.touch()
}

func (c *Catalog) subscribedTo(uri string, do func(*Item)) {
	for _, item := range c.Items {
		if uri != "" && item.Subscription == uri {
			do(item)
			c.touch()
		}
	}
}

func (c *Catalog) updated(uri string) {
	c.subscribedTo(uri, func(item *Item) { item.Mark = Updated })
}

func (c *Catalog) subscriptionEnded(uri string) {
	c.subscribedTo(uri, func(item *Item) { item.Subscription, item.Mark = "", "unsubscribed" })
}
