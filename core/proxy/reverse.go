package proxy

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/transport"
	"mcploupe/internal/base/network"
	"mcploupe/internal/core/mcpheader"
)

// maxSessions bounds the sessions that a reverse proxy remembers. One that is forgotten still passes.
const maxSessions = 1000

// reverse stands between a client and a server that both speak HTTP.
type reverse struct {
	tap       *Tap
	server    transport.HTTP
	address   *url.URL
	transport *http.Transport
	connected sync.Once

	mu sync.Mutex
	// sessions go by their id, or over HTTP+SSE by the path and query of their endpoint.
	sessions map[string]*conversation
}

func newReverse(t *Tap, server transport.HTTP) *reverse {
	p := &reverse{tap: t, server: server, transport: network.Transport(server.TLS, nil), sessions: map[string]*conversation{}}
	p.address, _ = url.Parse(server.URL) // it is valid
	p.transport.DisableCompression, p.transport.MaxIdleConnsPerHost = true, 32
	context.AfterFunc(t.ctx, p.transport.CloseIdleConnections)
	return p
}

func (p *reverse) find(key string) *conversation {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.sessions[key]
}

func (p *reverse) keep(key string, c *conversation) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for other := range p.sessions {
		if len(p.sessions) < maxSessions {
			break
		}
		delete(p.sessions, other)
	}
	p.sessions[key] = c
}

func (p *reverse) drop(key string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c := p.sessions[key]; c != nil {
		delete(p.sessions, key)
		c.recordLater(capture.Record{Kind: capture.KindDisconnect, Note: "The session is over."})
	}
}

func (p *reverse) serve(x *exchange) {
	request := x.r.Clone(x.r.Context())
	request.RequestURI, request.Close = "", false
	request.URL.Scheme, request.URL.Host, request.Host = p.address.Scheme, p.address.Host, ""
	dropHopByHop(request.Header)
	if request.Header["User-Agent"] == nil {
		request.Header["User-Agent"] = nil // or net/http adds its own
	}
	older := p.find(x.r.URL.RequestURI())
	if older == nil && x.r.URL.Path != mcpPath {
		p.passOther(x, request)
		return
	}
	if older == nil {
		request.URL.Path, request.URL.RawPath = p.address.Path, p.address.RawPath
		request.URL.RawQuery = strings.Trim(p.address.RawQuery+"&"+request.URL.RawQuery, "&")
	}
	p.authorize(request)
	// Only outside a session does closing the response cancel the request.
	lifetime := x.r.Context()
	if session := cmp.Or(older, p.find(x.r.Header.Get(mcpheader.Session))); session != nil {
		x.conversation, lifetime = session, p.tap.ctx
	} else {
		defer x.giveUp(capture.OutcomeCancelled, "The response ended with no reply.")
	}
	p.connected.Do(func() { x.connect(p.server) })
	if !x.quiet() {
		request.Header.Del("Accept-Encoding") // listeners must be able to read the reply
	}
	if x.r.Method == http.MethodPost && !p.passBody(lifetime, x, request) {
		return
	}
	if response := p.send(x, request); response != nil {
		defer func() { _ = response.Body.Close() }()
		p.respond(x, response)
	}
}

// passOther passes what is no MCP, such as OAuth's. Only heads are recorded, since a body may hold tokens.
func (p *reverse) passOther(x *exchange, request *http.Request) {
	if response := p.send(x, request); response != nil {
		defer func() { _ = response.Body.Close() }()
		x.writeHead(response.StatusCode)
		x.copyRest(response.Body)
	}
}

// authorize adds the user's headers and credentials. The client's own Authorization wins.
func (p *reverse) authorize(request *http.Request) {
	brought := request.Header.Get("Authorization") != ""
	for name, values := range p.server.Header {
		if name = http.CanonicalHeaderKey(name); name != "Authorization" || !brought {
			request.Header[name] = values
		}
	}
	request.Host = request.Header.Get("Host")
	switch user := p.address.User; {
	case request.Header.Get("Authorization") != "":
	case user != nil:
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	case p.server.Authorizer != nil:
		if token := p.server.Authorizer.Token(request.Context()); token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
	}
}

// passBody records the body and lets listeners change it. It reports whether the server is still to be asked.
func (p *reverse) passBody(lifetime context.Context, x *exchange, request *http.Request) bool {
	body, err := readUpTo(x.r.Body, x.link.MaxMessage)
	if err != nil {
		x.refuse(http.StatusBadRequest, "The body could not be read: "+err.Error())
		return false
	}
	x.id = requestID(body.Raw)
	if body.Truncated || x.quiet() {
		p.tap.recorder.later(len(body.Raw), func(arrived time.Time) { x.carries(x.take(capture.ToServer, body, arrived)) })
		if !body.Truncated {
			setBody(request, body.Raw)
		} else {
			request.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body.Raw), x.r.Body))
		}
		return true
	}
	passage := x.pass(lifetime, body)
	if setBody(request, passage.forward); passage.forward != nil && !bytes.Equal(passage.forward, body.Raw) {
		p.mirror(request.Header, envelope(passage.forward))
	}
	if passage.forward != nil && passage.answer == nil {
		return true
	}
	// What is left of a batch whose requests were all refused needs no reply.
	if passage.forward != nil {
		if response, err := p.transport.RoundTrip(request); err == nil {
			_ = response.Body.Close()
		}
	}
	x.answer(http.StatusOK, passage.answer)
	return false
}

func setBody(request *http.Request, body []byte) {
	request.ContentLength, request.TransferEncoding = int64(len(body)), nil
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	request.Body, _ = request.GetBody()
}

// mirror brings the headers of 2026-07-28 in line with a message that has been changed.
func (p *reverse) mirror(header http.Header, message jsonrpc.Message) {
	if header.Get(mcpheader.Method) == "" {
		return
	}
	if revision := revisionOf(message); revision != "" {
		header.Set(mcpheader.Revision, mcpheader.Encode(string(revision)))
	}
	header.Set(mcpheader.Method, mcpheader.Encode(message.Method))
	before := header.Get(mcpheader.Name)
	header.Del(mcpheader.Name)
	if subject, ok := mcpheader.Subject(message.Method, message.Params); ok {
		header.Set(mcpheader.Name, mcpheader.Encode(subject))
	}
	// For a tool that was never listed through us, the client's own are the best there is.
	if params, known := p.tap.paramHeaders(message); known || header.Get(mcpheader.Name) != before {
		maps.DeleteFunc(header, func(name string, _ []string) bool { return strings.HasPrefix(name, mcpheader.ParamPrefix) })
		maps.Copy(header, params)
	}
}

// send returns the response with its headers copied, or else answers the client itself.
func (p *reverse) send(x *exchange, request *http.Request) *http.Response {
	x.begin()
	response, err := p.transport.RoundTrip(request)
	if x.r.Context().Err() != nil && err != nil {
		x.giveUp(capture.OutcomeCancelled, "The client closed the request.")
		return nil
	} else if err != nil {
		x.giveUp(capture.OutcomeFailed, err.Error())
		x.answer(http.StatusBadGateway, p.tap.noAnswer(x.id, err))
		return nil
	}
	dropHopByHop(response.Header)
	header := x.w.Header()
	header["Date"], header["Content-Type"] = nil, nil // or net/http adds its own
	maps.Copy(header, response.Header)
	return response
}

// dropHopByHop removes the headers that belong to one connection, as RFC 9110 has a proxy do.
func dropHopByHop(header http.Header) {
	named := strings.Split(strings.Join(header.Values("Connection"), ","), ",")
	for _, name := range append(named, "Connection", "Keep-Alive", "Proxy-Connection", "Te", "Transfer-Encoding", "Upgrade") {
		header.Del(strings.TrimSpace(name))
	}
}
