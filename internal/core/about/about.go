// Package about names the product, as FyneApp.toml does.
package about

import "mcploupe/core/schema"

// Name is the product's name.
const Name = "MCP Loupe"

// Client is how the product introduces itself to a server.
func Client() schema.Implementation { return schema.Implementation{Name: "mcploupe", Version: Version} }
