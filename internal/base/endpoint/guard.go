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

// Foreignness says why a request may come from a web page that has no business
// here, as in DNS rebinding, or returns "".
func Foreignness(r *http.Request, allowedHosts ...string) string {
	if !isOurs(r, allowedHosts, (&url.URL{Host: r.Host}).Hostname()) {
		return fmt.Sprintf("The Host %.200q is not this server's", r.Host)
	}
	for _, origin := range r.Header.Values("Origin") {
		if address, err := url.Parse(origin); err != nil || !isOurs(r, allowedHosts, address.Hostname()) {
			return fmt.Sprintf("The Origin %.200q is not allowed", origin)
		}
	}
	return ""
}

func isOurs(r *http.Request, allowedHosts []string, host string) bool {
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
