// Package catalog holds a server's tools, resources and prompts, with the user's arguments and runs for each.
package catalog

import (
	"encoding/json"

	"mcploupe/app/connection"
	"mcploupe/app/listing"
	"mcploupe/app/runs"
	"mcploupe/app/ui"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// Set is the catalogs of a server. It keeps them up to date as an observer of the connection.
type Set struct {
	Tools, Resources, Prompts *Catalog
	// Skills and Events stay empty until they are opened.
	Skills, Events *Catalog
}

// NewSet returns catalogs that start with the saved lists, and follow the connection from then on.
func NewSet(thread *ui.Thread, conn *connection.Connection, runner *runs.Runner) *Set {
	s := &Set{
		Tools:     newCatalog(thread, conn, runner, listing.Tool),
		Resources: newCatalog(thread, conn, runner, listing.Resource, listing.Template),
		Prompts:   newCatalog(thread, conn, runner, listing.Prompt),
		Skills:    newCatalog(thread, conn, runner, listing.Skill),
		Events:    newCatalog(thread, conn, runner, listing.Event),
	}
	for _, catalog := range s.All() {
		catalog.loadSaved()
	}
	conn.Observe(s)
	return s
}

// All returns the tools, the resources and the prompts.
func (s *Set) All() []*Catalog { return []*Catalog{s.Tools, s.Resources, s.Prompts} }

// Connected implements connection.Observer.
func (s *Set) Connected(newServer bool) {
	for _, catalog := range append(s.All(), s.Skills, s.Events) {
		catalog.connected(newServer)
	}
}

// Notified implements connection.Observer. A flood of notifications costs the window one refresh.
func (s *Set) Notified(method string, params json.RawMessage) {
	switch method {
	case schema.NotifyToolsChanged:
		s.Tools.refreshSoon()
	case schema.NotifyResourcesChanged:
		s.Resources.refreshSoon()
	case schema.NotifyPromptsChanged:
		s.Prompts.refreshSoon()
	case schema.NotifyEventsChanged:
		s.Events.refreshSoon()
	case schema.NotifyResourceUpdated:
		s.Resources.resourceUpdated(rawjson.Text(rawjson.Get(params, "uri")))
	}
}

// SubscriptionEnded implements connection.Observer.
func (s *Set) SubscriptionEnded(uri string) { s.Resources.subscriptionEnded(uri) }
