package catalog

import (
	"cmp"
	"errors"
	"strings"

	"mcploupe/app/change"
	"mcploupe/app/connection"
	"mcploupe/app/listing"
	"mcploupe/app/settings"
	"mcploupe/internal/base/rawjson"
)

// connected fetches the list again. A new server's list is not compared with the old server's.
func (c *Catalog) connected(newServer bool) {
	c.Loading = false
	c.refreshAgain = false
	c.afterListing = nil
	c.Changes = nil
	if newServer {
		c.Items = nil
		c.Selected = nil
		c.Loaded = false
	}
	if c.ofExtension() {
		c.extensionConnected()
		return
	}
	if !c.Offered() {
		c.update(nil, change.Catalogs(c.entries(), nil))
	}
	c.Refresh()
	c.resubscribe()
}

// refreshSoon can be called from any goroutine.
func (c *Catalog) refreshSoon() { c.ui.PostLatest(&c.latestRefresh, c.Refresh) }

// Refresh fetches the list again. If it is already loading, it fetches once more afterwards.
func (c *Catalog) Refresh() {
	if c.connection.State != connection.Connected || !c.Offered() {
		return
	}
	if c.Loading {
		c.refreshAgain = true
		return
	}
	c.Loading = true
	c.refreshAgain = false
	link := c.connection.Link()
	before := c.entries()
	compare := c.Loaded && !c.ofExtension()
	c.ui.Go(func() {
		list, err := c.fetch(link)
		failure := link.Explain(err)
		var changes []change.Change
		if compare {
			changes = change.Catalogs(before, entriesOf(list.Entries))
		}
		link.Post(func() {
			c.Loading = false
			c.Problem = failure
			c.Fault = list.Fault
			if failure == nil || len(list.Entries) > 0 {
				c.update(list.Entries, changes)
			}
			if failure == nil && c.OnListed != nil {
				c.OnListed()
			}
			if c.refreshAgain {
				c.Refresh()
			}
			if waiting := c.afterListing; waiting != nil {
				c.afterListing = nil
				waiting()
			}
		})
	})
	c.ui.Changed()
}

// WhenListed calls work now, or once the list that is loading has arrived or failed. A restart or later work replaces it.
func (c *Catalog) WhenListed(work func()) {
	if c.Loading {
		c.afterListing = work
		return
	}
	work()
}

// fetch joins the lists of all the catalog's kinds. It returns what it got, with the first error.
func (c *Catalog) fetch(link *connection.Link) (listing.Listing, error) {
	var all listing.Listing
	var firstErr error
	for _, kind := range c.kinds {
		list, err := listing.FetchOffered(link.Context, link.Client, kind)
		all.Entries = append(all.Entries, list.Entries...)
		all.Fault = strings.TrimSpace(all.Fault + " " + list.Fault)
		firstErr = cmp.Or(firstErr, err)
	}
	return all, firstErr
}

// update shows a list that has just been fetched, and saves it for the next start if it is different.
func (c *Catalog) update(definitions []listing.Definition, changes []change.Change) {
	firstList := !c.Loaded && len(definitions) > 0 && !c.ofExtension()
	c.setItems(definitions)
	if len(changes) > 0 {
		c.Changes = changes
	}
	if firstList || len(changes) > 0 {
		c.save(definitions)
	}
}

func (c *Catalog) save(definitions []listing.Definition) {
	c.settings.Write(func() error {
		var failures []error
		for _, kind := range c.kinds {
			var entries []rawjson.Value
			for _, definition := range definitions {
				if definition.Kind == kind {
					entries = append(entries, definition.Raw)
				}
			}
			failures = append(failures, c.settings.Folder.SaveList(string(kind), entries, c.settings.Secrets))
		}
		return errors.Join(failures...)
	})
}

// loadSaved shows the list as the server last gave it, so that it can be seen while the server is down.
func (c *Catalog) loadSaved() {
	read := func() ([]listing.Definition, error) {
		var definitions []listing.Definition
		for _, kind := range c.kinds {
			for _, raw := range c.settings.Folder.LoadList(string(kind)) {
				definitions = append(definitions, listing.Parse(kind, raw))
			}
		}
		return definitions, nil
	}
	settings.Read(c.settings, read, func(definitions []listing.Definition, _ error) {
		serverWasFaster := c.Loaded || c.Loading
		if len(definitions) > 0 && !serverWasFaster {
			c.setItems(definitions)
		}
	})
}
