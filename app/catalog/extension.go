package catalog

import "mcploupe/app/connection"

// ofExtension reports whether the catalog lists skills or events. Such a list is not saved or compared,
// and is not fetched until it is opened.
func (c *Catalog) ofExtension() bool { return c.kinds[0].Extension() != "" }

// Open fetches an extension's list, once for each connection.
func (c *Catalog) Open() {
	if !c.opened && c.connection.State == connection.Connected {
		c.opened = true
		c.Refresh()
	}
}

func (c *Catalog) extensionConnected() {
	c.opened = false
	c.hasExtension = c.connection.Info.HasExtension(c.kinds[0].Extension())
}
