package transport

import (
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/core/mcpheader"
	"mcploupe/internal/core/wire"
)

const (
	mediaJSON   = "application/json"
	mediaStream = "text/event-stream"

	maxErrorBody  = 1 << 20
	bodyStartSize = 2 << 10
	// errorBodyWait keeps a body that never ends from delaying the error.
	errorBodyWait = time.Second
	// deleteWait limits the DELETE that ends a session.
	deleteWait = time.Second
)

// httpConn is a connection over Streamable HTTP, or over HTTP+SSE once that has been detected.
type httpConn struct {
	settings HTTP
	peer     wire.Peer
	client   http.Client

	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu            sync.Mutex
	session       string
	revision      schema.Revision
	stopListening context.CancelFunc
	// endpoint is the URL that an HTTP+SSE server named for messages. It is "" for Streamable HTTP.
	endpoint string
}

func (c *httpConn) HTTP() bool { return true }

func (c *httpConn) Send(ctx context.Context, message wire.Outgoing) <-chan error {
	done := make(chan error, 1)
	started := c.spawn(ctx, func(ctx context.Context) { done <- c.post(ctx, message) })
	if !started {
		done <- net.ErrClosed
	}
	return done
}

// spawn runs work in a goroutine, until ctx or the connection ends. It returns false if the connection is closed.
func (c *httpConn) spawn(ctx context.Context, work func(context.Context)) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() != nil {
		return false
	}
	c.running.Go(func() {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		stop := context.AfterFunc(c.ctx, cancel)
		defer stop()
		work(ctx)
	})
	return true
}

func (c *httpConn) Close() {
	c.mu.Lock()
	c.cancel()
	c.mu.Unlock()
	c.running.Wait()

	c.deleteSession()
	if c.settings.RoundTripper == nil {
		c.client.CloseIdleConnections()
	}
}

// deleteSession tells the server that the session is over, if there is one. A failure is only recorded.
func (c *httpConn) deleteSession() {
	header := c.sessionHeader()
	if header.Get(mcpheader.Session) == "" {
		return
	}
	c.startSession("")
	ctx, cancel := context.WithTimeout(context.Background(), deleteWait)
	defer cancel()
	response, err := c.do(ctx, http.MethodDelete, header, nil, capture.NewExchange)
	if err == nil {
		response.close()
	}
}

// startSession replaces the session, and closes the old session's GET stream.
func (c *httpConn) startSession(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stopListening != nil {
		c.stopListening()
	}
	c.stopListening = nil
	c.session = id
}

func (c *httpConn) sessionHeader() http.Header {
	c.mu.Lock()
	defer c.mu.Unlock()
	header := http.Header{}
	if c.session != "" {
		header.Set(mcpheader.Session, c.session)
	}
	if c.revision != "" {
		header.Set(mcpheader.Revision, string(c.revision))
	}
	return header
}

func (c *httpConn) headerFor(message wire.Outgoing) http.Header {
	header := http.Header{}
	switch {
	case message.Revision.Stateless():
		header.Set(mcpheader.Revision, string(message.Revision))
		header.Set(mcpheader.Method, mcpheader.Encode(message.Method))
		if subject, ok := mcpheader.Subject(message.Method, message.Params); ok {
			header.Set(mcpheader.Name, mcpheader.Encode(subject))
		}
		maps.Copy(header, message.Header)
	case !opensSession(message):
		c.mu.Lock()
		c.revision = message.Revision
		c.mu.Unlock()
		header = c.sessionHeader()
	}
	header.Set("Content-Type", mediaJSON)
	header.Set("Accept", mediaJSON+", "+mediaStream)
	return header
}

// opensSession is false for an initialize that the user sends by hand within a session.
func opensSession(message wire.Outgoing) bool {
	return message.Method == schema.MethodInitialize && message.Revision == ""
}

func (c *httpConn) post(ctx context.Context, message wire.Outgoing) error {
	if c.SSE() {
		return c.postSSE(ctx, message)
	}
	err := c.postStreamable(ctx, message)
	if c.settings.Style != "" || !opensSession(message) || !suggestsSSE(err) {
		return err
	}
	// If HTTP+SSE fails too, the first error is the more useful one, unless the second shows a server.
	if streamErr := c.openSSE(ctx); streamErr != nil {
		if showsSSEServer(streamErr) {
			return streamErr
		}
		return err
	}
	return c.postSSE(ctx, message)
}

func (c *httpConn) postStreamable(ctx context.Context, message wire.Outgoing) error {
	response, err := c.do(ctx, http.MethodPost, c.headerFor(message), message.Raw, message.Exchange)
	if err != nil {
		return err
	}
	defer response.close()
	var via jsonrpc.ID
	if message.Kind == jsonrpc.Request {
		via = message.ID
	}
	if response.StatusCode/100 != 2 {
		return c.failure(response, via)
	}
	if opensSession(message) {
		c.startSession(response.Header.Get(mcpheader.Session))
		c.peer.Link.SetSession(response.Header.Get(mcpheader.Session))
	}
	switch {
	case via == "":
		c.recordBody(response, via)
		if message.Method == schema.NotifyInitialized {
			c.listen()
		}
		return nil
	case mediaType(response) == mediaStream:
		return c.awaitReply(ctx, response, message)
	case mediaType(response) == mediaJSON:
		return c.readReply(response, message)
	}
	return c.failure(response, via)
}

func (c *httpConn) readReply(response *httpResponse, message wire.Outgoing) error {
	limit := c.peer.Link.MaxMessage
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	if len(body) > 0 {
		c.deliver(wire.Packet{Raw: body, Truncated: len(body) > limit, Via: message.ID})
	}
	switch {
	case answered(message):
		return nil
	case err != nil:
		return &wire.NetworkError{Host: response.Request.URL.Host, Err: err}
	}
	return response.statusError(body)
}

// deliver records a packet from the server, and passes it to the client.
func (c *httpConn) deliver(packet wire.Packet) {
	frame := c.peer.Link.Observe(capture.ToClient, packet)
	c.peer.Deliver(frame)
}

func answered(message wire.Outgoing) bool {
	select {
	case <-message.Answered:
		return true
	default:
		return false
	}
}

// failure records the body of a response that is not a reply, and returns the error for it.
func (c *httpConn) failure(response *httpResponse, via jsonrpc.ID) error {
	body, frame := c.recordBody(response, via)
	failure := response.statusError(body)
	if len(frame.Messages) > 0 {
		failure.RPC = frame.Messages[0].Error
	}
	return failure
}

// recordBody reads and records a body, without delivering it to the client.
func (c *httpConn) recordBody(response *httpResponse, via jsonrpc.ID) ([]byte, wire.Frame) {
	timeout := time.AfterFunc(errorBodyWait, response.abort)
	defer timeout.Stop()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // a partial body will do
	if len(body) == 0 {
		return nil, wire.Frame{}
	}
	if _, _, err := jsonrpc.Parse(body); err != nil || via == "" {
		c.peer.Link.Record(capture.Record{
			Kind: capture.KindHTTPBody, Exchange: response.exchange, Raw: body, Truncated: len(body) == maxErrorBody,
		})
		return body, wire.Frame{}
	}
	return body, c.peer.Link.Observe(capture.ToClient, wire.Packet{Raw: body, Via: via})
}
