// Package network makes the HTTP connections of the transports and of sign-in alike.
package network

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Dialer opens a connection.
type Dialer func(ctx context.Context, network, address string) (net.Conn, error)

// Transport returns a round tripper that honours the proxy variables. With a nil
// config it trusts what the system does, and with a nil dial it uses the network.
func Transport(config *tls.Config, dial Dialer) *http.Transport {
	if dial == nil {
		dial = (&net.Dialer{KeepAlive: 30 * time.Second}).DialContext
	}
	return &http.Transport{
		ForceAttemptHTTP2:      true,
		TLSClientConfig:        config.Clone(),
		MaxResponseHeaderBytes: 1 << 20,
		IdleConnTimeout:        90 * time.Second,
		Proxy: func(request *http.Request) (*url.URL, error) {
			if IsLocalhostName(request.URL.Hostname()) {
				return nil, nil
			}
			return http.ProxyFromEnvironment(request)
		},
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			if host, port, err := net.SplitHostPort(address); err == nil && IsLocalhostName(host) {
				address = net.JoinHostPort("localhost", port)
			}
			return dial(ctx, network, address)
		},
	}
}

// IsLocalhostName reports a name that RFC 6761 makes loopback, which not every resolver knows.
func IsLocalhostName(host string) bool {
	return strings.HasSuffix("."+strings.ToLower(strings.TrimSuffix(host, ".")), ".localhost")
}

// NoRedirects is a client's CheckRedirect that hands a redirect back, so that no credential follows it.
func NoRedirects(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
