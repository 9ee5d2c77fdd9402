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
	"mcploupe/internal/core/wire"
)

const (
	// maxProcesses bounds the sessions, each of which is a process.
	maxProcesses = 64
	// sessionTimeout is how long a process lasts with no HTTP request open.
	sessionTimeout = 30 * time.Minute
	// shared stands in for a session's id, for the one process that serves 2026-07-28.
	shared = ""
)

// stdioBridge joins clients over HTTP to a server on stdio.
type stdioBridge struct {
	tap    *Tap
	server transport.Transport

	mu       sync.Mutex
	sessions map[string]*backend
}

func (b *stdioBridge) serve(x *exchange) {
	id := x.r.Header.Get(mcpheader.Session)
	var session *backend
	if id != shared {
		b.mu.Lock()
		session = b.sessions[id]
		b.mu.Unlock()
	}
	if session != nil {
		x.conversation = session.conversation
		defer session.use()()
	}
	switch method := x.r.Method; {
	case x.r.URL.Path != mcpPath:
		x.refuse(http.StatusNotFound, "The endpoint is at "+mcpPath)
	case id != shared && session == nil:
		x.refuse(http.StatusNotFound, "The session is unknown or has ended: send initialize again")
	case method == http.MethodPost:
		b.post(x, session)
	case method == http.MethodGet && session != nil:
		stream := session.open(x, nil)
		defer session.leave(stream)
		stream.serve(session.ctx)
	case method == http.MethodDelete && session != nil:
		b.end(id, session, errors.New("the client ended the session"))
		x.writeHead(http.StatusNoContent)
	default:
		x.w.Header().Set("Allow", http.MethodPost)
		x.refuse(http.StatusMethodNotAllowed, "This is an MCP endpoint: POST a JSON-RPC message to it")
	}
}

func (b *stdioBridge) post(x *exchange, session *backend) {
	if mediaType(x.r.Header) != mediaJSON {
		x.refuse(http.StatusUnsupportedMediaType, "The Content-Type must be "+mediaJSON)
		return
	}
	body, err := readUpTo(x.r.Body, x.link.MaxMessage)
	if err != nil {
		x.refuse(http.StatusBadRequest, "The body could not be read: "+err.Error())
		return
	}
	x.id = requestID(body.Raw)
	lifetime := x.r.Context()
	if session != nil {
		lifetime = session.ctx // in this era a broken connection cancels nothing
	}
	passage := x.pass(lifetime, body)
	message := envelope(passage.forward)
	stateless := revisionOf(message) != "" || schema.Revision(x.r.Header.Get(mcpheader.Revision)).Stateless() && message.Method != "" && message.Method != schema.MethodInitialize
	switch {
	case body.Truncated:
		x.refuse(http.StatusRequestEntityTooLarge, "The body is "+passage.frame.Err.Error())
	case passage.frame.Err != nil:
		x.refuse(http.StatusBadRequest, "The body is "+passage.frame.Err.Error())
	case passage.forward == nil:
		x.answer(http.StatusOK, passage.answer)
	case message.Malformed != "" && message.Kind != jsonrpc.Response:
		x.refuse(http.StatusBadRequest, "The message is malformed: "+message.Malformed)
	case session != nil:
		session.forward(x, passage)
	case stateless && message.Method == schema.NotifyCancelled:
		x.answer(http.StatusAccepted, nil) // its id may be any client's, and closing the response cancels
	case stateless:
		b.startAndForward(x, shared, b.tap.converse(), passage)
	case message.Method == schema.MethodInitialize:
		b.startAndForward(x, x.session.Identity().ID, x.conversation, passage)
	default:
		x.refuse(http.StatusBadRequest, "The request has no "+mcpheader.Session+": send initialize first, or use revision 2026-07-28")
	}
}

func (b *stdioBridge) startAndForward(x *exchange, id string, c *conversation, passage passage) {
	process, err := b.start(id, c)
	if err != nil {
		x.answer(http.StatusBadGateway, x.fromServer(wire.Packet{Raw: b.tap.noAnswer(x.id, err)}, func() {}))
		return
	}
	defer process.use()()
	if id != shared {
		x.w.Header().Set(mcpheader.Session, id)
	}
	if process.forward(x, passage); id != shared && c.session.Identity().Revision == "" {
		b.end(id, process, errors.New("the handshake failed"))
	}
}

// start returns the process for a session, and starts it if there is none.
func (b *stdioBridge) start(id string, c *conversation) (*backend, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if running := b.sessions[id]; running != nil {
		return running, nil
	}
	if len(b.sessions) >= maxProcesses {
		return nil, fmt.Errorf("it already runs %d times, once for each session", maxProcesses)
	}
	process := &backend{conversation: c, shared: id == shared}
	process.ctx, process.cancel = context.WithCancelCause(b.tap.ctx)
	end := func(why error) { b.end(id, process, why) }
	c.connect(b.server)
	var err error
	if process.conn, err = b.server.Dial(b.tap.ctx, wire.Peer{Link: c.farSide(), Deliver: process.deliver, Ended: end}); err != nil {
		process.cancel(err)
		return nil, err
	}
	process.idle = time.AfterFunc(sessionTimeout, func() { end(errors.New("the session was idle for too long")) })
	b.sessions[id] = process
	b.tap.running.Go(func() {
		<-process.ctx.Done()
		process.idle.Stop()
		process.conn.Close()
		process.delivering.Wait()
		c.record(capture.Record{Kind: capture.KindDisconnect, Note: human.Sentence(context.Cause(process.ctx).Error())})
	})
	return process, nil
}

func (b *stdioBridge) end(id string, process *backend, why error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if process.cancel(why); b.sessions[id] == process {
		delete(b.sessions, id)
	}
}
