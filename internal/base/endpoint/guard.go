package endpoint

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// OriginProblem says why a request's Host or Origin is not allowed, or returns "".
// It keeps web pages from reaching a local server, as they could by DNS rebinding.
func OriginProblem(r *http.Request, allowedHosts ...string) string {
	if !isAllowed(r, allowedHosts, (&url.URL{Host: r.Host}).Hostname()) {
		return fmt.Sprintf("The Host %.200q is not allowed", r.Host)
	}
	for _, origin := range r.Header.Values("Origin") {
		parsed, err := url.Parse(origin)
		if err != nil || !isAllowed(r, allowedHosts, parsed.Hostname()) {
			return fmt.Sprintf("The Origin %.200q is not allowed", origin)
		}
	}
	return ""
}

// isAllowed accepts loopback, the address on which the request arrived, and allowedHosts.
func isAllowed(r *http.Request, allowedHosts []string, host string) bool {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	if address, err := netip.ParseAddr(host); err == nil {
		local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
		if address.IsLoopback() || local != nil && local.AddrPort().Addr().Unmap() == address {
			return true
		}
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost") ||
		slices.ContainsFunc(allowedHosts, func(allowed string) bool { return strings.EqualFold(allowed, host) })
}
