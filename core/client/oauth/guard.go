package oauth

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"mcploupe/internal/base/network"
)

var (
	errPrivate = errors.New("a private address, while the server is public")
	errPublic  = errors.New("a public address, though it had a private one when it was checked")
)

// guard stops a public server from directing the client's requests into a private network.
type guard struct {
	// server has no user, password or fragment.
	server *url.URL
	lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial   network.Dialer
	// checked dials only addresses that are public if the server is, and private if it is not.
	// plain is for a proxy, and for the hosts that a private server may name freely.
	checked, plain *http.Transport
	// public caches isPublic, once decided is set. It is atomic because a dial can outlast its request.
	decided bool
	public  atomic.Bool
}

func newGuard(config Config) *guard {
	server, err := url.Parse(config.Server)
	if err != nil {
		server = &url.URL{}
	}
	server.User = nil
	server.Fragment = ""
	server.Host = strings.ToLower(server.Host)
	g := &guard{server: server, lookup: net.DefaultResolver.LookupNetIP, dial: new(net.Dialer).DialContext}
	g.checked = network.Transport(config.TLS, g.dialChecked)
	g.checked.Proxy = nil
	g.plain = network.Transport(config.TLS, func(ctx context.Context, network, address string) (net.Conn, error) {
		return g.dial(ctx, network, address)
	})
	return g
}

func (g *guard) closeIdle() {
	g.checked.CloseIdleConnections()
	g.plain.CloseIdleConnections()
}

func (g *guard) send(request *http.Request) (*http.Response, error) {
	proxy, err := g.plain.Proxy(request)
	if err != nil {
		return nil, err
	}
	ctx := request.Context()
	if proxy != nil {
		if err := g.checkIndirect(ctx, request.URL); err != nil {
			return nil, err
		}
		return g.plain.RoundTrip(request)
	}
	if err := g.checkScheme(ctx, request.URL); err != nil {
		return nil, err
	}
	// A private server is trusted, and plain http allowed, only while their names stay private.
	host := request.URL.Hostname()
	mustStayPrivate := request.URL.Scheme == "http" || strings.EqualFold(host, g.server.Hostname())
	if g.isPublic(ctx) || mustStayPrivate && !network.IsLoopback(host) {
		return g.checked.RoundTrip(request)
	}
	return g.plain.RoundTrip(request)
}

// reachedAt takes the address that the server answered from. If that is public, no lookup makes the server private.
func (g *guard) reachedAt(peer netip.Addr) {
	proxy, _ := g.plain.Proxy(&http.Request{URL: g.server}) // send reports a proxy that is set wrongly
	if proxy == nil && peer.IsValid() && !isPrivate(peer) {
		g.public.Store(true)
		g.decided = true
	}
}

// isPublic reports whether the server has a public IP address. A name that only a proxy can resolve counts as public.
func (g *guard) isPublic(ctx context.Context) bool {
	if !g.decided {
		addresses, err := g.resolve(ctx, g.server.Hostname())
		g.public.Store(err != nil || anyPublic(addresses))
		g.decided = ctx.Err() == nil
	}
	return g.public.Load()
}

// checkScheme allows http on loopback, and in a private network whose server uses it too.
func (g *guard) checkScheme(ctx context.Context, address *url.URL) error {
	switch host := address.Hostname(); {
	case host == "" || address.Scheme != "http" && address.Scheme != "https":
		return fmt.Errorf("%q is not an http or https URL", address)
	case g.isPublic(ctx) && isPrivateHost(host):
		return fmt.Errorf("%s is %w", host, errPrivate)
	case address.Scheme == "https" || network.IsLoopback(host):
		return nil
	case g.server.Scheme == "http" && !g.isPublic(ctx):
		addresses, err := g.resolve(ctx, host)
		if err != nil || !anyPublic(addresses) {
			return err
		}
	}
	return fmt.Errorf("%s is not https, which authorization needs", address)
}

// checkIndirect checks a URL that a proxy or the browser will connect to.
func (g *guard) checkIndirect(ctx context.Context, address *url.URL) error {
	if err := g.checkScheme(ctx, address); err != nil || !g.isPublic(ctx) {
		return err
	}
	if _, err := g.resolvePublic(ctx, address.Hostname()); errors.Is(err, errPrivate) {
		return err
	}
	return nil
}

// dialChecked dials the IP addresses that it checked, since a second DNS lookup could return others.
func (g *guard) dialChecked(ctx context.Context, network, address string) (conn net.Conn, err error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	addresses, err := g.resolveLikeServer(ctx, host)
	for _, ip := range addresses {
		attempt, cancel := context.WithTimeout(ctx, max(2*time.Second, requestTimeout/time.Duration(len(addresses))))
		conn, err = g.dial(attempt, network, net.JoinHostPort(ip.Unmap().String(), port))
		cancel()
		if err == nil {
			break
		}
	}
	return conn, err
}

func (g *guard) resolveLikeServer(ctx context.Context, host string) ([]netip.Addr, error) {
	if g.public.Load() {
		return g.resolvePublic(ctx, host)
	}
	addresses, err := g.resolve(ctx, host)
	if anyPublic(addresses) {
		return nil, fmt.Errorf("%s now has %w", host, errPublic)
	}
	return addresses, err
}

func (g *guard) resolvePublic(ctx context.Context, host string) ([]netip.Addr, error) {
	addresses, err := g.resolve(ctx, host)
	if i := slices.IndexFunc(addresses, isPrivate); i >= 0 {
		return nil, fmt.Errorf("%s is at %s, %w", host, addresses[i].Unmap(), errPrivate)
	}
	return addresses, err
}

func (g *guard) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if network.IsLocalhostName(host) {
		host = "127.0.0.1"
	}
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}, nil
	}
	return g.lookup(ctx, "ip", host)
}

func anyPublic(addresses []netip.Addr) bool {
	return slices.ContainsFunc(addresses, func(address netip.Addr) bool { return !isPrivate(address) })
}

// isPrivateHost judges a host without a resolver.
func isPrivateHost(host string) bool {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	if address, err := netip.ParseAddr(host); err == nil {
		return isPrivate(address)
	}
	// A proxy or a browser reads a name that ends in a number, such as 127.1, as an address.
	last := host[strings.LastIndex(host, ".")+1:]
	return last == host || last == "" || last[0] >= '0' && last[0] <= '9' ||
		slices.Contains([]string{"localhost", "local", "internal", "localdomain", "arpa"}, last)
}

var (
	thisNetwork = netip.MustParsePrefix("0.0.0.0/8")
	sharedSpace = netip.MustParsePrefix("100.64.0.0/10")
	nat64       = netip.MustParsePrefix("64:ff9b::/96")
)

func isPrivate(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return !address.IsGlobalUnicast() || address.IsPrivate() ||
		thisNetwork.Contains(address) || sharedSpace.Contains(address)
}
