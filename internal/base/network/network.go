// Package network makes the HTTP connections for the transports and for OAuth.
package network

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

// MaxIdlePerHost is how many connections to a server are kept for reuse, so that concurrent calls do not dial anew.
const MaxIdlePerHost = 1000

// Dialer opens a connection.
type Dialer func(ctx context.Context, network, address string) (net.Conn, error)

// Transport returns a round tripper that honors the proxy variables. With a nil
// config it trusts the system's CAs, and with a nil dial it uses a net.Dialer.
func Transport(config *tls.Config, dial Dialer) *http.Transport {
	if dial == nil {
		dial = (&net.Dialer{KeepAlive: 30 * time.Second}).DialContext
	}
	return &http.Transport{
		ForceAttemptHTTP2:      true,
		TLSClientConfig:        config.Clone(),
		MaxResponseHeaderBytes: 1 << 20,
		MaxIdleConnsPerHost:    MaxIdlePerHost,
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

// IsLocalhostName reports whether RFC 6761 makes a host name loopback. Not every resolver knows that rule.
func IsLocalhostName(host string) bool {
	return strings.HasSuffix("."+strings.ToLower(strings.TrimSuffix(host, ".")), ".localhost")
}

// NoRedirects is a CheckRedirect that follows no redirect, so that credentials never reach another URL.
func NoRedirects(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// IsLoopback reports whether a host name or address is this computer's, without asking a resolver.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return IsLocalhostName(host) || err == nil && address.IsLoopback()
}
