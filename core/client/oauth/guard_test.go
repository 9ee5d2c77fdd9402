package oauth

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"testing"

	"mcploupe/internal/core/wire"
)

// Nothing here reaches a network: the resolver and the dialer are both replaced.
func TestAPublicServerCannotNameAPrivateAddress(t *testing.T) {
	names := map[string][]netip.Addr{
		"server.example": {netip.MustParseAddr("203.0.113.7")},
		"inside.example": {netip.MustParseAddr("10.1.2.3")},
		"mixed.example":  {netip.MustParseAddr("203.0.113.8"), netip.MustParseAddr("::ffff:127.0.0.1")},
	}
	errDialled := errors.New("dialled")
	follow := func(server, place string, proxied bool) error {
		a := New(Config{Server: server})
		a.guard.lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
			if names[host] == nil {
				return nil, errors.New("no such host")
			}
			return names[host], nil
		}
		a.guard.dial = func(_ context.Context, _, address string) (net.Conn, error) {
			return nil, fmt.Errorf("%w %s", errDialled, address)
		}
		a.guard.plain.Proxy = http.ProxyURL(nil)
		if proxied {
			a.guard.plain.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: "10.0.0.1:3128"})
		}
		header := http.Header{"Www-Authenticate": {`Bearer resource_metadata="` + place + `"`}}
		_, err := a.Renew(t.Context(), &wire.StatusError{Status: http.StatusUnauthorized, Header: header}, 1)
		return err
	}
	const public = "https://server.example/mcp"
	for _, host := range []string{
		"inside.example", "mixed.example", "localhost", "a.localhost.", "printer.local", "intranet", "127.0.0.1", "127.1", "0x7f000001",
		"0.0.0.0", "192.168.0.1", "169.254.1.1", "100.64.0.1", "[::1]", "[fd00::1]", "[fe80::1]", "[64:ff9b::a01:203]",
	} {
		for _, proxied := range []bool{false, true} {
			if err := follow(public, "https://"+host+"/m", proxied); !errors.Is(err, errPrivate) {
				t.Errorf("%s, proxied %t: got %v", host, proxied, err)
			}
		}
	}
	failsAt(t, follow(public, "https://server.example/m", false), stepResource, "dialled 203.0.113.7:443")
	failsAt(t, follow(public, "https://unknown.example/m", true), stepResource, "dialled 10.0.0.1:3128")
	failsAt(t, follow(public, "http://server.example/m", false), stepResource, "not https")
	failsAt(t, follow("http://inside.example/mcp", "http://inside.example/m", false), stepResource, "dialled 10.1.2.3:80")
}

// Nothing here reaches a network either.
func TestANameThatChangesItsAddress(t *testing.T) {
	public := netip.MustParseAddr("203.0.113.7")
	private := netip.MustParseAddr("10.1.2.3")
	for name, c := range map[string]struct {
		server, place string
		// peer is where the server answered. answers has what each lookup returns, and the last repeats.
		peer    netip.Addr
		answers []netip.Addr
		want    error
	}{
		"public, then private":    {"https://a.example", "https://a.example/m", netip.Addr{}, []netip.Addr{public, private}, errPrivate},
		"reached at a public one": {"https://a.example", "https://b.example/m", public, []netip.Addr{private}, errPrivate},
		"private, then public":    {"https://a.example", "https://a.example/m", netip.Addr{}, []netip.Addr{private, public}, errPublic},
		"plain http":              {"http://a.example", "http://b.example/m", private, []netip.Addr{private, private, public}, errPublic},
	} {
		a := New(Config{Server: c.server})
		a.guard.plain.Proxy = http.ProxyURL(nil)
		lookups := 0
		a.guard.lookup = func(context.Context, string, string) ([]netip.Addr, error) {
			lookups++
			return []netip.Addr{c.answers[min(lookups, len(c.answers))-1]}, nil
		}
		a.guard.dial = func(_ context.Context, _, address string) (net.Conn, error) {
			return nil, errors.New("dialled " + address)
		}
		header := http.Header{"Www-Authenticate": {`Bearer resource_metadata="` + c.place + `"`}}
		_, err := a.Renew(t.Context(), &wire.StatusError{Status: http.StatusUnauthorized, Header: header, Peer: c.peer}, 1)
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
