package proxy

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/mcpheader"
	"mcploupe/internal/core/streamable"
	"mcploupe/internal/core/wire"
)

const (
	// maxProcesses bounds the sessions, each of which is a process.
	maxProcesses = 64
	// sessionTimeout is how long a process lasts with no HTTP request open.
	sessionTimeout = 30 * time.Minute
	// sharedID is the session id of the one process that serves all clients of 2026-07-28.
	sharedID = ""
)

// stdioBridge connects clients over HTTP to a server on stdio.
type stdioBridge struct {
	tap      *Tap
	server   transport.Transport
	sessions streamable.Sessions[*backend]
	// lifecycle is held while a process is started or ended.
	lifecycle sync.Mutex
}

func newStdioBridge(t *Tap, server transport.Transport) *stdioBridge {
	b := &stdioBridge{tap: t, server: server}
	b.sessions = streamable.Sessions[*backend]{
		Limit:       maxProcesses,
		IdleTimeout: sessionTimeout,
		Expire:      func(process *backend) { b.end(process, errors.New("the session was idle for too long")) },
	}
	return b
}

func (b *stdioBridge) serve(x *exchange) {
	var session *backend
	if x.SessionID() != "" {
		var release func()
		session, release = b.sessions.Acquire(x.SessionID())
		defer release()
	}
	if session != nil {
		x.conversation = session.conversation
	}
	switch {
	case x.Request.URL.Path != mcpPath:
		x.Refuse(http.StatusNotFound, "The endpoint is at "+mcpPath)
	case x.SessionID() != "" && session == nil:
		x.RefuseSession()
	default:
		x.Route(session != nil, streamable.Handlers{
			Post:   func() { b.post(x, session) },
			Get:    func() { session.serveStream(x) },
			Delete: func() { b.end(session, errors.New("the client ended the session")) },
		})
	}
}

func (b *stdioBridge) post(x *exchange, session *backend) {
	body, ok := x.readBody()
	if !ok {
		return
	}
	lifetime := x.Request.Context()
	if session != nil {
		lifetime = session.ctx // within a session, a broken connection does not cancel the request
	}
	result := x.dispatchBody(lifetime, body)
	message := envelope(result.forward)
	declared := schema.Revision(x.Request.Header.Get(mcpheader.Revision))
	statelessByHeader := declared.Stateless() && message.Method != "" && message.Method != schema.MethodInitialize
	stateless := revisionOf(message) != "" || statelessByHeader
	switch {
	case body.Truncated:
		x.Refuse(http.StatusRequestEntityTooLarge, "The body is "+result.frame.Err.Error())
	case result.frame.Err != nil:
		x.Refuse(http.StatusBadRequest, "The body is "+result.frame.Err.Error())
	case result.forward == nil:
		x.answer(http.StatusOK, result.answer)
	case message.Malformed != "" && message.Kind != jsonrpc.Response:
		x.Refuse(http.StatusBadRequest, "The message is malformed: "+message.Malformed)
	case session != nil:
		session.forward(x, result)
	case stateless && message.Method == schema.NotifyCancelled:
		// Not forwarded: the id could be any client's. Such a client cancels by closing the response.
		x.WriteHeader(http.StatusAccepted)
	case stateless:
		b.startAndForward(x, sharedID, b.tap.newConversation(), result)
	case message.Method == schema.MethodInitialize:
		b.startAndForward(x, x.session.Identity().ID, x.conversation, result)
	default:
		x.RefuseSession()
	}
}

func (b *stdioBridge) startAndForward(x *exchange, id string, c *conversation, result dispatched) {
	process, release, err := b.acquireOrStart(id, c)
	if err != nil {
		x.answer(http.StatusBadGateway, x.fromServer(wire.Packet{Raw: b.tap.noAnswer(x.ID, err)}, noYield).forward)
		return
	}
	defer release()
	if process.shared() {
		process.forward(x, result)
		return
	}
	x.Writer.Header().Set(mcpheader.Session, id)
	process.forward(x, result)
	if c.session.Identity().Revision == "" {
		b.end(process, errors.New("the handshake failed"))
	}
}

// acquireOrStart returns the process for a session, and starts it if there is none.
func (b *stdioBridge) acquireOrStart(id string, c *conversation) (process *backend, release func(), err error) {
	b.lifecycle.Lock()
	defer b.lifecycle.Unlock()
	process, release = b.sessions.Acquire(id)
	if process != nil {
		return process, release, nil
	}
	if b.sessions.Full() {
		return nil, nil, fmt.Errorf("the limit of %d server processes, one for each session, is reached", maxProcesses)
	}
	process, err = b.start(id, c)
	if err != nil {
		return nil, nil, err
	}
	release, _ = b.sessions.Add(id, process) // not full: sessions are added only here, under the lock
	return process, release, nil
}

func (b *stdioBridge) start(id string, c *conversation) (*backend, error) {
	process := &backend{conversation: c, id: id}
	process.ctx, process.cancel = context.WithCancelCause(b.tap.ctx)
	c.recordConnect(b.server)
	ended := func(cause error) { b.end(process, cause) }
	conn, err := b.dial(c, wire.Peer{Link: c.serverLink(), Deliver: process.deliver, Ended: ended})
	if err != nil {
		process.cancel(err)
		return nil, err
	}
	process.conn = conn
	b.tap.running.Go(func() {
		<-process.ctx.Done()
		cause := context.Cause(process.ctx)
		b.end(process, cause) // in case it was the tap that closed
		conn.Close()
		process.delivering.wait()
		c.record(capture.Record{Kind: capture.KindDisconnect, Note: human.Sentence(cause.Error())})
	})
	return process, nil
}

// dial connects to the server. Only a command can be restarted.
func (b *stdioBridge) dial(c *conversation, peer wire.Peer) (wire.Conn, error) {
	if _, isCommand := b.server.(transport.Stdio); !isCommand {
		return b.server.Dial(b.tap.ctx, peer)
	}
	r := c.newReloader(b.server, peer)
	return r, r.open()
}

func (b *stdioBridge) end(process *backend, cause error) {
	b.lifecycle.Lock()
	defer b.lifecycle.Unlock()
	process.cancel(cause)
	b.sessions.Remove(process.id, process)
}
