package transport

import (
	"context"
	"errors"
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
	// errorBodyWait keeps a body that never ends from holding up the error.
	errorBodyWait = time.Second
	farewellWait  = time.Second
)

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
	// endpoint is where messages go, once the server has turned out to speak HTTP+SSE.
	endpoint string
}

func (c *httpConn) HTTP() bool { return true }

func (c *httpConn) Send(ctx context.Context, message wire.Outgoing) <-chan error {
	done := make(chan error, 1)
	if !c.spawn(ctx, func(ctx context.Context) { done <- c.post(ctx, message) }) {
		done <- net.ErrClosed
	}
	return done
}

// spawn runs work until ctx or the connection ends. It refuses once the connection has.
func (c *httpConn) spawn(ctx context.Context, work func(context.Context)) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() != nil {
		return false
	}
	c.running.Go(func() {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(c.ctx, cancel)()
		work(ctx)
	})
	return true
}

func (c *httpConn) Close() {
	c.mu.Lock()
	c.cancel()
	c.mu.Unlock()
	c.running.Wait()

	if header := c.sessionHeader(); header.Get(mcpheader.Session) != "" {
		c.startSession("")
		ctx, cancel := context.WithTimeout(context.Background(), farewellWait)
		defer cancel()
		if response, err := c.do(ctx, http.MethodDelete, header, nil, capture.NewExchange); err == nil {
			response.close()
		}
	}
	if c.settings.RoundTripper == nil {
		c.client.CloseIdleConnections()
	}
}

// startSession forgets the old session and its GET stream.
func (c *httpConn) startSession(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stopListening != nil {
		c.stopListening()
	}
	c.session, c.stopListening = id, nil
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
	// Unless it wants authorization, a server that has no such stream either is best explained by the first refusal.
	if streamErr := c.openSSE(ctx); streamErr != nil {
		if status, ok := errors.AsType[*wire.StatusError](streamErr); ok && status.Refused() {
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
		return c.refusal(response, via)
	}
	if opensSession(message) {
		c.startSession(response.Header.Get(mcpheader.Session))
		c.peer.Link.SetSession(response.Header.Get(mcpheader.Session))
	}
	switch {
	case via == "":
		c.readStray(response, via)
		if message.Method == schema.NotifyInitialized {
			c.listen()
		}
		return nil
	case mediaType(response) == mediaStream:
		return c.awaitReply(ctx, response, message)
	case mediaType(response) == mediaJSON:
		return c.readReply(response, message)
	}
	return c.refusal(response, via)
}

func (c *httpConn) readReply(response *reply, message wire.Outgoing) error {
	limit := c.peer.Link.MaxMessage
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	if len(body) > 0 {
		c.peer.Deliver(c.peer.Link.Observe(capture.ToClient, wire.Packet{Raw: body, Truncated: len(body) > limit, Via: message.ID}))
	}
	switch {
	case answered(message):
		return nil
	case err != nil:
		return &wire.NetworkError{Host: response.Request.URL.Host, Err: err}
	}
	return response.statusError(body)
}

func answered(message wire.Outgoing) bool {
	select {
	case <-message.Answered:
		return true
	default:
		return false
	}
}

// refusal records the body of a response that is no answer, and returns the error for it.
func (c *httpConn) refusal(response *reply, via jsonrpc.ID) error {
	body, frame := c.readStray(response, via)
	failure := response.statusError(body)
	if len(frame.Messages) > 0 {
		failure.RPC = frame.Messages[0].Error
	}
	return failure
}

// readStray records a body that is not to be delivered.
func (c *httpConn) readStray(response *reply, via jsonrpc.ID) ([]byte, wire.Frame) {
	defer time.AfterFunc(errorBodyWait, response.abort).Stop()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // the status is the news
	if len(body) == 0 {
		return nil, wire.Frame{}
	}
	if _, _, err := jsonrpc.Parse(body); err != nil || via == "" {
		c.peer.Link.Record(capture.Record{Kind: capture.KindHTTPBody, Exchange: response.exchange, Raw: body, Truncated: len(body) == maxErrorBody})
		return body, wire.Frame{}
	}
	return body, c.peer.Link.Observe(capture.ToClient, wire.Packet{Raw: body, Via: via})
}
