package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"

	"mcploupe/internal/base/network"
	"mcploupe/internal/base/secret"
)

// Style is one of the protocol's two transports over HTTP.
type Style string

// The styles. If none is set, Streamable is tried first and SSE second.
const (
	Streamable Style = "http"
	SSE        Style = "sse" // HTTP+SSE, from protocol version 2024-11-05
)

// HTTP reaches a server at a URL.
type HTTP struct {
	URL   string
	Style Style
	// Header is added to every request, and overrides the protocol's own headers.
	Header http.Header
	// RoundTripper sends the requests. If it is nil, each connection makes its
	// own, which honors HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
	RoundTripper http.RoundTripper
	// TLS has the CAs to trust and the client certificate. It is ignored if RoundTripper is set.
	TLS *tls.Config
	// Authorizer signs in, unless Header has an Authorization. Package oauth makes one.
	Authorizer Authorizer
	// FollowRedirects follows a 307 or 308 within the same origin, up to 5 times. Any other redirect is an error.
	FollowRedirects bool
}

func (h HTTP) String() string { return new(secret.Masker).URL(h.URL) }

// Validate implements Transport.
func (h HTTP) Validate() error {
	address, err := url.Parse(h.URL)
	if err != nil {
		return fmt.Errorf("%s is not a valid URL: %w", h, errors.Unwrap(err))
	}
	if address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" {
		return fmt.Errorf("%q is not an http or https URL", h)
	}
	if h.Style != "" && h.Style != Streamable && h.Style != SSE {
		return fmt.Errorf("the transport %q is not %s or %s", h.Style, Streamable, SSE)
	}
	for name, values := range h.Header {
		if !httpguts.ValidHeaderFieldName(name) {
			return fmt.Errorf("%q is not a valid header name", name)
		}
		if !httpguts.ValidHeaderFieldValue(strings.Join(values, "")) {
			return fmt.Errorf("the value of the header %s has a line break or another control character", name)
		}
	}
	return nil
}

// Dial implements Transport. Nothing is sent until the first message.
func (h HTTP) Dial(_ context.Context, peer Peer) (Conn, error) {
	conn := &httpConn{settings: h, peer: peer}
	conn.ctx, conn.cancel = context.WithCancel(context.Background())
	conn.client.CheckRedirect = network.NoRedirects
	conn.client.Transport = h.RoundTripper
	if h.RoundTripper == nil {
		conn.client.Transport = network.Transport(h.TLS, nil)
	}
	return conn, nil
}
