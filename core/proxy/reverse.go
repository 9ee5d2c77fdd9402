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

// maxSessions bounds the sessions that a reverse proxy tracks. An evicted session's traffic is still forwarded.
const maxSessions = 1000

// reverse is the proxy between a client and a server that both speak HTTP.
type reverse struct {
	tap       *Tap
	server    transport.HTTP
	serverURL *url.URL
	transport *http.Transport
	connected sync.Once

	mu sync.Mutex
	// sessions is keyed by session id, or for HTTP+SSE by the path and query of the message endpoint.
	sessions map[string]*conversation
}

func newReverse(t *Tap, server transport.HTTP) *reverse {
	p := &reverse{
		tap:       t,
		server:    server,
		transport: network.Transport(server.TLS, nil),
		sessions:  map[string]*conversation{},
	}
	p.serverURL, _ = url.Parse(server.URL) // the caller has validated it
	p.transport.DisableCompression = true
	p.transport.MaxIdleConnsPerHost = 32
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
	request := x.Request.Clone(x.Request.Context())
	request.RequestURI = ""
	request.Close = false
	request.Host = ""
	request.URL.Scheme = p.serverURL.Scheme
	request.URL.Host = p.serverURL.Host
	dropHopByHop(request.Header)
	if request.Header["User-Agent"] == nil {
		request.Header["User-Agent"] = nil // or net/http adds its own
	}
	sseSession := p.find(x.Request.URL.RequestURI())
	if sseSession == nil && x.Request.URL.Path != mcpPath {
		p.forwardOther(x, request)
		return
	}
	if sseSession == nil {
		request.URL.Path, request.URL.RawPath = p.serverURL.Path, p.serverURL.RawPath
		request.URL.RawQuery = strings.Trim(p.serverURL.RawQuery+"&"+request.URL.RawQuery, "&")
	}
	p.authorize(x, request)
	// Only outside a session does closing the response cancel the request.
	lifetime := x.Request.Context()
	if session := cmp.Or(sseSession, p.find(x.Request.Header.Get(mcpheader.Session))); session != nil {
		x.conversation = session
		lifetime = p.tap.ctx
	} else {
		defer x.giveUp(capture.OutcomeCancelled, "The response ended with no reply.")
	}
	p.connected.Do(func() { x.recordConnect(p.server) })
	if !x.passThrough() {
		request.Header.Del("Accept-Encoding") // listeners must be able to read the reply
	}
	if x.Request.Method == http.MethodPost {
		forward := p.prepareBody(lifetime, x, request)
		if !forward {
			return
		}
	}
	response := p.send(x, request)
	if response != nil {
		defer func() { _ = response.Body.Close() }()
		p.respond(x, response)
	}
}

// forwardOther forwards a request that is not MCP, such as OAuth's. Its body may hold tokens, and is not recorded.
func (p *reverse) forwardOther(x *exchange, request *http.Request) {
	response := p.send(x, request)
	if response != nil {
		defer func() { _ = response.Body.Close() }()
		x.WriteHeader(response.StatusCode)
		x.copyRest(response.Body)
	}
}

// authorize adds the user's headers and credentials. The client's own Authorization wins.
func (p *reverse) authorize(x *exchange, request *http.Request) {
	clientAuthorizes := request.Header.Get("Authorization") != ""
	for name, values := range p.server.Header {
		name = http.CanonicalHeaderKey(name)
		if name != "Authorization" || !clientAuthorizes {
			request.Header[name] = values
		}
	}
	request.Host = request.Header.Get("Host")
	switch user := p.serverURL.User; {
	case request.Header.Get("Authorization") != "":
	case user != nil:
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	case p.server.Authorizer != nil:
		x.token = p.server.Authorizer.Token(request.Context())
	}
}

// prepareBody records the body and lets listeners change it. It returns false if it has answered the client itself.
func (p *reverse) prepareBody(lifetime context.Context, x *exchange, request *http.Request) (forward bool) {
	body, ok := x.readBody()
	if !ok {
		return false
	}
	if body.Truncated || x.passThrough() {
		p.tap.recorder.later(len(body.Raw), func(arrived time.Time) {
			x.setFrame(x.recordPacket(capture.ToServer, body, arrived))
		})
		if !body.Truncated {
			setBody(request, body.Raw)
		} else {
			request.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body.Raw), x.Request.Body))
		}
		return true
	}
	result := x.dispatchBody(lifetime, body)
	setBody(request, result.forward)
	if result.forward != nil && !bytes.Equal(result.forward, body.Raw) {
		p.updateHeaders(request.Header, envelope(result.forward))
	}
	if result.forward != nil && result.answer == nil {
		return true
	}
	// What is left of a batch whose requests were all refused needs no reply.
	if result.forward != nil {
		if response, err := p.roundTrip(x, request); err == nil {
			_ = response.Body.Close()
		}
	}
	x.answer(http.StatusOK, result.answer)
	return false
}

func setBody(request *http.Request, body []byte) {
	request.ContentLength = int64(len(body))
	request.TransferEncoding = nil
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	request.Body, _ = request.GetBody()
}

// updateHeaders makes the Mcp-* headers of 2026-07-28 match a message that a listener changed.
func (p *reverse) updateHeaders(header http.Header, message jsonrpc.Message) {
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
	// If the tool was never listed through the tap, keep the client's own Mcp-Param headers.
	if params, known := p.tap.paramHeaders(message); known || header.Get(mcpheader.Name) != before {
		maps.DeleteFunc(header, func(name string, _ []string) bool {
			return strings.HasPrefix(name, mcpheader.ParamPrefix)
		})
		maps.Copy(header, params)
	}
}

// send returns the server's response, with its headers copied. On failure it answers the client and returns nil.
func (p *reverse) send(x *exchange, request *http.Request) *http.Response {
	x.RecordRequest()
	response, err := p.roundTrip(x, request)
	if x.Request.Context().Err() != nil && err != nil {
		x.giveUp(capture.OutcomeCancelled, "The client closed the request.")
		return nil
	}
	if err != nil {
		x.giveUp(capture.OutcomeFailed, err.Error())
		x.answer(http.StatusBadGateway, p.tap.noAnswer(x.ID, err))
		return nil
	}
	dropHopByHop(response.Header)
	header := x.Writer.Header()
	header["Date"], header["Content-Type"] = nil, nil // or net/http adds its own
	maps.Copy(header, response.Header)
	return response
}

// dropHopByHop removes the headers that belong to one connection, as RFC 9110 has a proxy do.
func dropHopByHop(header http.Header) {
	names := strings.Split(strings.Join(header.Values("Connection"), ","), ",")
	names = append(names, "Connection", "Keep-Alive", "Proxy-Connection", "Te", "Transfer-Encoding", "Upgrade")
	for _, name := range names {
		header.Del(strings.TrimSpace(name))
	}
}
