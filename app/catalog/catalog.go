package catalog

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"sync"

	"mcploupe/app/change"
	"mcploupe/app/connection"
	"mcploupe/app/listing"
	"mcploupe/app/problem"
	"mcploupe/app/runs"
	"mcploupe/app/settings"
	"mcploupe/app/ui"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// Catalog is a server's tools, its resources and templates, its prompts, its skills or its events.
type Catalog struct {
	Items []*Item
	// OnListed, if set, is called whenever the server has given its whole list.
	OnListed func()
	// Shown are the items that match Search.
	Shown    []*Item
	Search   string
	Selected *Item

	// Loading is set while the list is being fetched.
	Loading bool
	// Loaded says that Items holds a list, from the server or from the last start.
	Loaded bool
	// Problem says why the list could not be fetched, and Fault why it may be incomplete.
	Problem *problem.Problem
	Fault   string
	// Changes are how the list last changed, until the user dismisses them.
	Changes []change.Change
	// Tokens estimates what all the definitions cost a model.
	Tokens int
	// Version changes whenever the rows do.
	Version int

	ui         *ui.Thread
	connection *connection.Connection
	settings   *settings.Server
	runner     *runs.Runner
	kinds      []listing.Kind
	// known has the listed items and the used ones, so that an item keeps its arguments and runs across an absence.
	known         map[itemKey]*Item
	refreshAgain  bool
	afterListing  func()
	latestRefresh ui.Latest
	// updates has a *ui.Latest for each subscribed URI. The read loop uses it.
	updates sync.Map
	// completions numbers the requests for completion, so that only the newest is shown.
	completions int
	// hasExtension and opened are for the list of an extension.
	hasExtension, opened bool
}

// itemKey tells apart even the entries that a server lists under one name.
type itemKey struct {
	kind       listing.Kind
	key        string
	occurrence int
}

func newCatalog(thread *ui.Thread, conn *connection.Connection, runner *runs.Runner, kinds ...listing.Kind) *Catalog {
	return &Catalog{
		ui:         thread,
		connection: conn,
		settings:   conn.Settings,
		runner:     runner,
		kinds:      kinds,
		known:      map[itemKey]*Item{},
	}
}

// Noun is "tool", "resource", "prompt", "skill" or "event".
func (c *Catalog) Noun() string { return string(c.kinds[0]) }

func (c *Catalog) capability() *schema.ListCapability {
	capabilities := c.connection.Info.Capabilities
	switch c.kinds[0] {
	case listing.Tool:
		return capabilities.Tools
	case listing.Resource:
		return capabilities.Resources
	}
	return capabilities.Prompts
}

// Offered reports whether the server declares the capability. If not, it is not asked for the list.
func (c *Catalog) Offered() bool {
	if c.ofExtension() {
		return c.hasExtension
	}
	return c.capability() != nil
}

// Find returns the first item with a name or URI, or nil.
func (c *Catalog) Find(key string) *Item { return findItem(c.Items, key) }

func findItem(items []*Item, key string) *Item {
	for _, item := range items {
		if item.Key == key {
			return item
		}
	}
	return nil
}

// setItems replaces the list, and marks what is new or changed.
func (c *Catalog) setItems(definitions []listing.Definition) {
	listedBefore := setOf(c.Items)
	occurrences := map[itemKey]int{}
	c.Items = make([]*Item, len(definitions))
	c.Tokens = 0
	for i, definition := range definitions {
		key := itemKey{kind: definition.Kind, key: definition.Key}
		occurrences[key]++
		key.occurrence = occurrences[key]
		item := c.known[key]
		if item == nil {
			item = c.newItem(definition)
			c.known[key] = item
		}
		if c.Loaded && !listedBefore[item] {
			item.Mark = MarkNew
		} else if c.Loaded && c.differs(item, definition) {
			item.Mark = MarkChanged
		}
		item.setDefinition(definition)
		c.Tokens += item.Tokens
		c.Items[i] = item
	}
	c.Loaded = true
	c.dropUnused()
	c.SetSearch(c.Search)
	if !slices.Contains(c.Items, c.Selected) {
		c.restoreSelection()
	}
}

// differs reports whether a definition has changed. One from the workspace has lost its spaces and its credentials.
func (c *Catalog) differs(item *Item, definition listing.Definition) bool {
	if bytes.Equal(item.Raw, definition.Raw) {
		return false
	}
	secrets := c.settings.Secrets
	return !rawjson.Equal(secrets.Bytes(item.Raw), secrets.Bytes(definition.Raw))
}

// dropUnused forgets the items that are no longer listed and were never used, since a server can list new ones for ever.
func (c *Catalog) dropUnused() {
	if len(c.known) == len(c.Items) {
		return
	}
	listed := setOf(c.Items)
	maps.DeleteFunc(c.known, func(_ itemKey, item *Item) bool {
		used := item.form != nil || len(item.Runs.All) > 0 || item.Subscription != ""
		return !listed[item] && !used
	})
}

func setOf(items []*Item) map[*Item]bool {
	set := make(map[*Item]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// restoreSelection selects the item that was selected last time, or else the first.
func (c *Catalog) restoreSelection() {
	c.Selected = findItem(c.Shown, c.settings.Selected[c.Noun()])
	if c.Selected == nil && len(c.Shown) > 0 {
		c.Selected = c.Shown[0]
	}
}

// SetSearch shows the items that have every word in their name, and then those that have them in their description.
func (c *Catalog) SetSearch(text string) {
	words := strings.Fields(strings.ToLower(text))
	hasAllWords := func(text string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	}
	var byName, byDescription []*Item
	for _, item := range c.Items {
		if hasAllWords(item.lowerName) {
			byName = append(byName, item)
		} else if hasAllWords(item.lowerText) {
			byDescription = append(byDescription, item)
		}
	}
	c.Search = text
	c.Shown = append(byName, byDescription...)
	c.rowsChanged()
}

// Select shows an item, and clears its mark.
func (c *Catalog) Select(item *Item) {
	c.Selected = item
	item.Mark = ""
	c.settings.SetSelected(c.Noun(), item.Key)
	c.rowsChanged()
}

func (c *Catalog) rowsChanged() {
	c.Version++
	c.ui.Changed()
}
