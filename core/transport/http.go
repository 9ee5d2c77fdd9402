package transport

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"mcploupe/internal/secret"
	"mcploupe/internal/wire"
)

// HTTP reaches a server by Streamable HTTP. Redirects are never followed.
type HTTP struct {
	URL string
	// Header is added to every request, and wins over the protocol's own headers.
	Header http.Header
	// RoundTripper sends the requests. If nil, each connection has one of its
	// own, which honours the proxy variables.
	RoundTripper http.RoundTripper
}

func (h HTTP) String() string { return new(secret.Masker).URL(h.URL) }

// Validate implements Transport.
func (h HTTP) Validate() error {
	address, err := url.Parse(h.URL)
	if err != nil {
		return fmt.Errorf("%s is not a valid address: %w", h, errors.Unwrap(err))
	}
	if address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" {
		return fmt.Errorf("%q is not an http or https address", h)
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
func (h HTTP) Dial(_ context.Context, peer wire.Peer) (wire.Conn, error) {
	conn := &httpConn{settings: h, peer: peer}
	conn.ctx, conn.cancel = context.WithCancel(context.Background())
	conn.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	conn.client.Transport = h.RoundTripper
	if h.RoundTripper == nil {
		conn.client.Transport = newRoundTripper()
	}
	return conn, nil
}

func newRoundTripper() *http.Transport {
	dialer := net.Dialer{KeepAlive: 30 * time.Second}
	return &http.Transport{
		ForceAttemptHTTP2:      true,
		MaxResponseHeaderBytes: 1 << 20,
		IdleConnTimeout:        90 * time.Second,
		Proxy: func(request *http.Request) (*url.URL, error) {
			if isLocalhostName(request.URL.Hostname()) {
				return nil, nil
			}
			return http.ProxyFromEnvironment(request)
		},
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			if host, port, err := net.SplitHostPort(address); err == nil && isLocalhostName(host) {
				address = net.JoinHostPort("localhost", port)
			}
			return dialer.DialContext(ctx, network, address)
		},
	}
}

// isLocalhostName reports a name that RFC 6761 makes loopback, which not every resolver knows.
func isLocalhostName(host string) bool {
	return strings.HasSuffix(strings.ToLower(strings.TrimSuffix(host, ".")), ".localhost")
}
