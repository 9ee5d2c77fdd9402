package demo

import (
	"net/http"

	"mcploupe/internal/base/endpoint"
)

// Endpoint is the local server, open on a port.
type Endpoint = endpoint.Endpoint

// Listen serves /mcp at HOST:PORT. With a port alone it binds to loopback.
func (d *Demo) Listen(address string) (*Endpoint, error) {
	paths := http.NewServeMux()
	paths.Handle("/mcp", d.Handler())
	return endpoint.Listen(address, paths)
}
