package server

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// foreignness says why a request may come from a web page that has no business
// here, as in DNS rebinding, or returns "".
func (s *Server) foreignness(r *http.Request) string {
	if !s.isOurs(r, (&url.URL{Host: r.Host}).Hostname()) {
		return fmt.Sprintf("The Host %.200q is not this server's", r.Host)
	}
	for _, origin := range r.Header.Values("Origin") {
		if address, err := url.Parse(origin); err != nil || !s.isOurs(r, address.Hostname()) {
			return fmt.Sprintf("The Origin %.200q is not allowed", origin)
		}
	}
	return ""
}

func (s *Server) isOurs(r *http.Request, host string) bool {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	if address, err := netip.ParseAddr(host); err == nil {
		local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
		if address.IsLoopback() || local != nil && local.AddrPort().Addr().Unmap() == address {
			return true
		}
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost") ||
		slices.ContainsFunc(s.allowedHosts, func(allowed string) bool { return strings.EqualFold(allowed, host) })
}
