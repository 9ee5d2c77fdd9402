package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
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

// maxOrderWait is how long a message that is busy in a listener keeps later ones waiting.
const maxOrderWait = 20 * time.Millisecond

// sendFunc records a message and queues it for the client. The channel gets the result of writing it.
type sendFunc func(raw []byte) <-chan error

// alreadySent is what a sendFunc returns if there is nothing to wait for.
func alreadySent() <-chan error {
	done := make(chan error, 1)
	done <- nil
	return done
}

// replyPath is how the messages that answer one packet reach the client.
type replyPath struct {
	// ctx ends if the client can no longer be reached this way.
	ctx context.Context
	to  sender
	// send is for notifications and questions, which it takes through their listeners. reply is for the answer.
	send, reply sendFunc
	// header is that of the HTTP request that carried the packet, or nil.
	header http.Header
	// refusal is an error that the transport found. It is the reply, in place of the handler's.
	refusal *jsonrpc.Error
}

// peer is one client: a stdio connection, an HTTP session, or one stateless HTTP request.
type peer struct {
	server  *Server
	link    *wire.Link
	session *dispatch.Session
	// subscriber gets change notifications once the handshake is done.
	subscriber *subscriber

	ctx    context.Context
	cancel context.CancelFunc
	// inputEnded is closed when the client's input has ended.
	inputEnded chan struct{}
	running    sync.WaitGroup

	mu sync.Mutex
	// lastYielded is closed when the newest message is done or has yielded.
	lastYielded chan struct{}
	// requests cancels the client's open requests, by id.
	requests          map[jsonrpc.ID]context.CancelFunc
	openRequests      load
	openNotifications load
	// outgoing counts our own messages that are in their listeners.
	outgoing load
	// pending has our own requests that await the client's reply.
	pending  map[jsonrpc.ID]*pendingRequest
	lastID   int64
	logLevel schema.LogLevel
}

// newPeer takes the sender of the messages that belong to no request.
func (s *Server) newPeer(link *wire.Link, to sender) *peer {
	s.start()
	p := &peer{
		server:      s,
		link:        link,
		session:     dispatch.NewSession(dispatch.Identity{ID: uuid.NewString()}),
		inputEnded:  make(chan struct{}),
		lastYielded: make(chan struct{}),
		requests:    map[jsonrpc.ID]context.CancelFunc{},
		pending:     map[jsonrpc.ID]*pendingRequest{},
		logLevel:    "debug",
	}
	close(p.lastYielded)
	p.ctx, p.cancel = context.WithCancel(s.ctx)
	p.subscriber = &subscriber{send: p.throughListeners(p.ctx, p.session, to)}
	unsubscribe := s.subscribe(p.subscriber)
	context.AfterFunc(p.ctx, unsubscribe)
	return p
}

// close cancels what is being handled, and waits for it.
func (p *peer) close() {
	p.mu.Lock()
	p.cancel()
	p.mu.Unlock()
	p.running.Wait()
}

// receive starts to handle a frame without waiting. The channel is closed when it has been handled.
func (p *peer) receive(frame wire.Frame, back replyPath) <-chan struct{} {
	done := make(chan struct{})
	switch {
	case frame.Err != nil:
		back.reply(unreadableReply(frame))
	case frame.Batch && p.session.Identity().Revision != schema.Revision20250326:
		back.reply(invalidRequest("", "only protocol version 2025-03-26 has batches"))
	case frame.Batch:
		return p.receiveBatch(frame.Messages, back)
	default:
		return p.receiveMessage(frame.Messages[0], back)
	}
	close(done)
	return done
}

// unreadableReply is the error for bytes that are not a JSON-RPC message. They dispatch no event.
func unreadableReply(frame wire.Frame) []byte {
	if errors.Is(frame.Err, jsonrpc.ErrNotJSON) {
		const message = "Parse error: the message is not JSON"
		return jsonrpc.NewError("null", &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: message})
	}
	return invalidRequest(frame.Start.ID, "the message is "+frame.Err.Error())
}

func invalidRequest(id jsonrpc.ID, reason string) []byte {
	failure := &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "Invalid request: " + reason}
	return jsonrpc.NewError(cmp.Or(id, "null"), failure)
}

func (p *peer) receiveBatch(messages []wire.Message, back replyPath) <-chan struct{} {
	replies := make([]rawjson.Value, len(messages))
	each := back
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
		replies = slices.DeleteFunc(replies, func(reply rawjson.Value) bool { return reply == nil })
		if len(replies) > 0 {
			back.reply(rawjson.Array(replies))
		}
	})
}

// inBackground runs work unless the peer or the server is closed. Either way, the channel is closed afterwards.
func (p *peer) inBackground(work func()) <-chan struct{} {
	done := make(chan struct{})
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() != nil {
		close(done)
		return done
	}
	p.running.Add(1)
	finish := func() {
		close(done)
		p.running.Done()
	}
	started := p.server.spawn(func() {
		work()
		finish()
	})
	if !started {
		finish()
	}
	return done
}

func (p *peer) receiveMessage(message wire.Message, back replyPath) <-chan struct{} {
	switch {
	case message.Kind == jsonrpc.Response && (message.Malformed == "" || p.awaits(message.ID)):
		p.resolve(message)
	case message.Malformed != "":
		back.reply(invalidRequest(message.ID, message.Malformed))
	case message.Kind == jsonrpc.Notification:
		return p.receiveNotification(message, back.header)
	default:
		return p.receiveRequest(message, back)
	}
	return p.inBackground(func() {})
}

// inOrder starts to handle a message once the one before it is done, or has yielded.
func (p *peer) inOrder(message wire.Message, work func(*dispatch.Flow)) <-chan struct{} {
	yielded := make(chan struct{})
	yield := sync.OnceFunc(func() { close(yielded) })
	p.mu.Lock()
	previous := p.lastYielded
	p.lastYielded = yielded
	p.mu.Unlock()
	return p.inBackground(func() {
		defer yield()
		select {
		case <-previous:
		case <-p.ctx.Done():
		}
		timer := time.AfterFunc(maxOrderWait, yield)
		defer timer.Stop()
		flow := p.newFlow(message, p.sessionOf(message.Message), yield)
		p.server.tracing.begin(flow, message.Raw)
		work(flow)
	})
}

// awaitQueue returns when every message so far is done, or has yielded.
func (p *peer) awaitQueue() {
	p.mu.Lock()
	newest := p.lastYielded
	p.mu.Unlock()
	select {
	case <-newest:
	case <-p.ctx.Done():
	}
}

// sessionOf gives a stateless message a session of its own.
func (p *peer) sessionOf(message jsonrpc.Message) *dispatch.Session {
	return cmp.Or(dispatch.StatelessSession(message.Params), p.session)
}

func (p *peer) receiveRequest(message wire.Message, back replyPath) <-chan struct{} {
	ctx, cancel := context.WithCancel(p.ctx)
	p.mu.Lock()
	reached := p.openRequests.add(len(message.Raw))
	if reached == "" {
		p.requests[message.ID.Key()] = cancel
	}
	p.mu.Unlock()
	if reached != "" {
		cancel()
		problem := fmt.Sprintf("More than %s requests are open", reached)
		back.reply(jsonrpc.NewError(message.ID, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: problem}))
		return p.inBackground(func() {})
	}

	return p.inOrder(message, func(flow *dispatch.Flow) {
		defer cancel()
		stopWatching := context.AfterFunc(back.ctx, cancel)
		defer stopWatching()
		flow.Header = back.header
		back.send = p.throughListeners(ctx, flow.Session, back.to)
		call := &Call{peer: p, flow: flow, back: back, id: message.ID, stateless: flow.Session != p.session}
		reply := flow.Request(ctx, message.Message, call.handle)
		call.finish()
		p.mu.Lock()
		p.openRequests.remove(len(message.Raw))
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

func (p *peer) receiveNotification(message wire.Message, header http.Header) <-chan struct{} {
	p.mu.Lock()
	reached := p.openNotifications.add(len(message.Raw))
	p.mu.Unlock()
	if reached != "" {
		fault := fmt.Sprintf("The notification was not handled: more than %s notifications are waiting.", reached)
		p.link.Record(capture.Record{Kind: capture.KindNote, Exchange: message.Exchange, Fault: fault})
		return p.inBackground(func() {})
	}
	return p.inOrder(message, func(flow *dispatch.Flow) {
		flow.Header = header
		flow.Notification(p.ctx, message.Message, p.handleNotification)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.openNotifications.remove(len(message.Raw))
	})
}

func (p *peer) handleNotification(notification jsonrpc.Message) {
	if notification.Method != schema.NotifyCancelled {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if cancel := p.requests[wire.IDAt(notification.Params, "requestId")]; cancel != nil {
		cancel()
	}
}
