package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/wire"
)

const (
	// maxOpenRequests bounds the requests of one client that are being handled at once.
	maxOpenRequests = 10_000
	// patience is how long a message that is busy in a listener keeps its place in line.
	patience = 20 * time.Millisecond
)

// outlet records a message and starts it on its way. The channel tells when it has gone.
type outlet func(raw []byte) <-chan error

// route is the way back for what one packet gives rise to.
type route struct {
	// ctx ends if the client can no longer be reached this way.
	ctx context.Context
	// send is for notifications and questions, and reply for the answer.
	send, reply outlet
	// refusal is an error that the transport has found, to be given in place of handling.
	refusal *jsonrpc.Error
}

// peer is one client: a stdio connection, an HTTP session, or one stateless HTTP request.
type peer struct {
	server  *Server
	link    *wire.Link
	session *dispatch.Session
	// subscriber hears of changes once the handshake is done.
	subscriber *subscriber

	ctx    context.Context
	cancel context.CancelFunc
	// inputEnded is closed when the client will say no more.
	inputEnded chan struct{}
	running    sync.WaitGroup

	mu       sync.Mutex
	lastTurn chan struct{}
	requests map[jsonrpc.ID]context.CancelFunc
	open     int
	asked    map[jsonrpc.ID]chan jsonrpc.Message
	lastID   int64
	logLevel schema.LogLevel
}

// newPeer takes the outlet for messages that belong to no request.
func (s *Server) newPeer(link *wire.Link, unasked outlet) *peer {
	s.start()
	p := &peer{
		server: s, link: link, session: dispatch.NewSession(dispatch.Identity{ID: uuid.NewString()}), subscriber: &subscriber{send: unasked},
		inputEnded: make(chan struct{}), lastTurn: make(chan struct{}), logLevel: "debug",
		requests: map[jsonrpc.ID]context.CancelFunc{}, asked: map[jsonrpc.ID]chan jsonrpc.Message{},
	}
	close(p.lastTurn)
	p.ctx, p.cancel = context.WithCancel(s.ctx)
	context.AfterFunc(p.ctx, s.subscribe(p.subscriber))
	return p
}

// close cancels what is being handled, and waits for it.
func (p *peer) close() {
	p.mu.Lock()
	p.cancel()
	p.mu.Unlock()
	p.running.Wait()
}

// receive starts on a frame without waiting. The channel is closed when it has been dealt with.
func (p *peer) receive(frame wire.Frame, back route) <-chan struct{} {
	done := make(chan struct{})
	switch {
	case frame.Err != nil:
		back.reply(unreadable(frame))
	case frame.Batch && p.session.Identity().Revision != schema.Revision20250326:
		back.reply(invalidRequest("", "only revision 2025-03-26 has batches"))
	case frame.Batch:
		return p.receiveBatch(frame.Messages, back)
	default:
		return p.receiveMessage(frame.Messages[0], back)
	}
	close(done)
	return done
}

// unreadable is the answer to bytes that are no message. They dispatch no event.
func unreadable(frame wire.Frame) []byte {
	if errors.Is(frame.Err, jsonrpc.ErrNotJSON) {
		return jsonrpc.NewError("null", &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "Parse error: the message is not JSON"})
	}
	return invalidRequest(frame.Start.ID, "the message is "+frame.Err.Error())
}

func invalidRequest(id jsonrpc.ID, why string) []byte {
	return jsonrpc.NewError(cmp.Or(id, "null"), &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "Invalid request: " + why})
}

func (p *peer) receiveBatch(messages []wire.Message, back route) <-chan struct{} {
	replies, each := make([]rawjson.Value, len(messages)), back
	var handled []<-chan struct{}
	for i, message := range messages {
		each.reply = func(raw []byte) <-chan error {
			replies[i] = raw
			return nil
		}
		handled = append(handled, p.receiveMessage(message, each))
	}
	return p.inBackground(func() {
		for _, done := range handled {
			<-done
		}
		if replies = slices.DeleteFunc(replies, func(reply rawjson.Value) bool { return reply == nil }); len(replies) > 0 {
			back.reply(rawjson.Array(replies))
		}
	})
}

// inBackground runs work unless the peer or the server is closed.
func (p *peer) inBackground(work func()) <-chan struct{} {
	done := make(chan struct{})
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() == nil {
		p.running.Add(1)
		if p.server.spawn(func() { work(); close(done); p.running.Done() }) {
			return done
		}
		p.running.Done()
	}
	close(done)
	return done
}

func (p *peer) receiveMessage(message wire.Message, back route) <-chan struct{} {
	switch {
	case message.Kind == jsonrpc.Response && (message.Malformed == "" || p.awaits(message.ID)):
		p.answered(message.Message)
	case message.Malformed != "":
		back.reply(invalidRequest(message.ID, message.Malformed))
	case message.Kind == jsonrpc.Notification:
		return p.inTurn(message, func(flow *dispatch.Flow) { flow.Notification(p.ctx, message.Message, p.hear) })
	default:
		return p.receiveRequest(message, back)
	}
	return p.inBackground(func() {})
}

// inTurn starts on a message once the one before it is done, or has stepped aside.
func (p *peer) inTurn(message wire.Message, work func(*dispatch.Flow)) <-chan struct{} {
	mine := make(chan struct{})
	p.mu.Lock()
	before := p.lastTurn
	p.lastTurn = mine
	p.mu.Unlock()
	stepAside := sync.OnceFunc(func() { close(mine) })
	return p.inBackground(func() {
		defer stepAside()
		select {
		case <-before:
		case <-p.ctx.Done():
		}
		defer time.AfterFunc(patience, stepAside).Stop()
		work(&dispatch.Flow{Table: p.server.listeners, Record: p.link.Record, Exchange: message.Exchange, Session: p.sessionOf(message.Message), StepAside: stepAside})
	})
}

// sessionOf gives a stateless message a session of its own.
func (p *peer) sessionOf(message jsonrpc.Message) *dispatch.Session {
	return cmp.Or(dispatch.StatelessSession(message.Params), p.session)
}

func (p *peer) receiveRequest(message wire.Message, back route) <-chan struct{} {
	ctx, cancel := context.WithCancel(p.ctx)
	p.mu.Lock()
	busy := p.open >= maxOpenRequests
	if !busy {
		p.open, p.requests[message.ID.Key()] = p.open+1, cancel
	}
	p.mu.Unlock()
	if busy {
		cancel()
		back.reply(jsonrpc.NewError(message.ID, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: fmt.Sprintf("More than %d requests are open", maxOpenRequests)}))
		return p.inBackground(func() {})
	}

	return p.inTurn(message, func(flow *dispatch.Flow) {
		defer cancel()
		defer context.AfterFunc(back.ctx, cancel)()
		call := &Call{peer: p, flow: flow, back: back, id: message.ID, stateless: flow.Session != p.session}
		reply := flow.Request(ctx, message.Message, call.answer)
		call.finish()
		p.mu.Lock()
		p.open--
		delete(p.requests, message.ID.Key())
		p.mu.Unlock()
		if reply != nil {
			back.reply(reply)
		} else {
			p.link.Abandon(capture.ToServer, message, capture.OutcomeCancelled, "The request was cancelled.")
		}
		if call.afterReply != nil {
			call.afterReply(reply != nil)
		}
	})
}

func (p *peer) hear(notification jsonrpc.Message) {
	if notification.Method != schema.NotifyCancelled {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if cancel := p.requests[wire.IDAt(notification.Params, "requestId")]; cancel != nil {
		cancel()
	}
}
