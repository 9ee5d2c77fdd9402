// Package about names the product. A test holds it to FyneApp.toml, which a
// package below the root cannot embed.
package about

import "mcploupe/core/schema"

// The product's identity.
const (
	Name    = "MCP Loupe"
	Version = "0.1.0"
)

// Client is how the product introduces itself to a server.
func Client() schema.Implementation { return schema.Implementation{Name: "mcploupe", Version: Version} }
