package wire

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
)

// MaxRedirects is how many redirects one request follows.
const MaxRedirects = 5

// KeepsMethod reports whether a status is a redirect that asks for the same request again.
func KeepsMethod(status int) bool {
	return status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
}

// SafeRedirect returns where a 307 or 308 leads within the request's origin. For any other response it returns nil.
func SafeRedirect(response *http.Response) *url.URL {
	if !KeepsMethod(response.StatusCode) {
		return nil
	}
	next, err := response.Location()
	if err != nil || !SameOrigin(next, response.Request.URL) {
		return nil
	}
	next.User = response.Request.URL.User
	return next
}

// SameOrigin reports whether two URLs have the same scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && portOf(a) == portOf(b)
}

func portOf(address *url.URL) string {
	if address.Scheme == "https" {
		return cmp.Or(address.Port(), "443")
	}
	return cmp.Or(address.Port(), "80")
}

// SetRedirect stores the masked URL that a redirect led to, and reports whether it is the connection's first.
func (l *Link) SetRedirect(address string) (first bool) {
	address = l.known.Text(address)
	return l.redirect.CompareAndSwap(nil, &address)
}

// Redirect returns where the first redirect that was followed led, or "".
func (l *Link) Redirect() string {
	if address := l.redirect.Load(); address != nil {
		return *address
	}
	return ""
}
