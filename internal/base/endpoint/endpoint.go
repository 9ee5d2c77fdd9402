// Package endpoint serves HTTP on a port, on loopback by default, and checks the Host and Origin of requests.
package endpoint

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"
)

// headerTimeout is a variable so that a test can lower it.
var headerTimeout = 10 * time.Second

// Endpoint is a handler, open on a port.
type Endpoint struct {
	URL string
	// Exposed says that other machines may be able to reach it.
	Exposed bool

	server *http.Server
	served chan struct{}
}

// Listen serves a handler at HOST:PORT. With a port alone it binds to loopback. The endpoint's URL ends in /mcp.
func Listen(address string, handler http.Handler) (*Endpoint, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("%q is not an address such as 127.0.0.1:7391", address)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return nil, err
	}
	bound := *listener.Addr().(*net.TCPAddr)
	endpoint := &Endpoint{Exposed: !bound.IP.IsLoopback(), served: make(chan struct{})}
	if bound.IP.IsUnspecified() {
		bound.IP = net.IPv4(127, 0, 0, 1)
	}
	endpoint.URL = "http://" + bound.String() + "/mcp"

	endpoint.server = &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTimeout,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	go func() {
		defer close(endpoint.served)
		_ = endpoint.server.Serve(listener) // returns when Close is called
	}()
	return endpoint, nil
}

// Close closes the port, and its connections once they are idle or grace has passed.
func (e *Endpoint) Close(grace time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if e.server.Shutdown(ctx) != nil {
		_ = e.server.Close()
	}
	<-e.served
}
