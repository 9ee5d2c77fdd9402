package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

// maxUnclaimed and maxUnclaimedBytes bound the messages that wait for a client to open a GET stream.
const (
	maxUnclaimed      = 1000
	maxUnclaimedBytes = 16 << 20
)

// backend is a server process behind a stdioBridge. It routes each of the server's messages to a stream.
type backend struct {
	*conversation
	// id is the session id.
	id         string
	conn       wire.Conn
	ctx        context.Context
	cancel     context.CancelCauseFunc
	delivering inFlight

	mu             sync.Mutex
	lastAlias      int64
	streams        []*stream
	unclaimed      [][]byte
	unclaimedBytes int
}

// shared reports whether the process serves many clients.
func (b *backend) shared() bool { return b.id == sharedID }

// send does not wait for the server. If the server is too far behind to take the message, its session ends.
func (b *backend) send(raw []byte) {
	sent := b.conn.Send(b.ctx, wire.Outgoing{Message: wire.Message{Message: jsonrpc.Message{Raw: oneLine(raw)}}})
	select {
	case err := <-sent:
		if errors.Is(err, wire.ErrBacklog) {
			b.cancel(fmt.Errorf("the server does not read its stdin: %w", err))
		}
	default:
	}
}

// forward sends a client's packet to the server, and writes the response.
func (b *backend) forward(x *exchange, result dispatched) {
	messages, _, _ := jsonrpc.Parse(result.forward) // it has been parsed before
	requests := requestsIn(messages)
	if len(requests) == 0 {
		b.send(result.forward)
		if messages[0].Method == schema.NotifyCancelled {
			b.stopAwaiting(wire.IDAt(messages[0].Params, "requestId"))
		}
		x.answer(http.StatusOK, result.answer)
		return
	}
	s := b.openStream(x, requests)
	if b.shared() && len(result.frame.Messages) == 1 {
		x.tellTracer(result.frame.Messages[0], s.alias)
	}
	b.send(s.withAlias(result.forward))
	s.wait(b.ctx)
	b.closeStream(s)
	if s.awaitsAny() && b.shared() && b.ctx.Err() == nil {
		b.send(jsonrpc.NewRequest("", schema.NotifyCancelled, rawjson.Set(nil, rawjson.Value(s.alias), "requestId")))
		x.giveUp(capture.OutcomeCancelled, "The client closed the request.")
	}
}

// serveStream serves a GET, which carries the messages that belong to no request.
func (b *backend) serveStream(x *exchange) {
	s := b.openStream(x, nil)
	s.response.OpenStream("")
	s.wait(b.ctx)
	b.closeStream(s)
}

func (b *backend) openStream(x *exchange, requests []jsonrpc.Message) *stream {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := newStream(x, requests)
	if b.shared() {
		b.lastAlias++
		s.setAlias(jsonrpc.NumberID(b.lastAlias))
	} else if s.isGet() {
		for _, raw := range b.unclaimed {
			s.send(raw)
		}
		b.unclaimed = nil
		b.unclaimedBytes = 0
	}
	b.streams = append(b.streams, s)
	return s
}

func (b *backend) closeStream(s *stream) {
	b.mu.Lock()
	b.streams = slices.DeleteFunc(b.streams, func(other *stream) bool { return other == s })
	b.mu.Unlock()
	s.response.Finish()
}

// stopAwaiting lets the stream of a cancelled request end.
func (b *backend) stopAwaiting(id jsonrpc.ID) {
	if s := b.streamFor(jsonrpc.Message{Kind: jsonrpc.Response, ID: id}); s != nil {
		s.reply(id, nil)
	}
}

// newest returns the newest stream that matches, or nil. The caller holds the lock.
func (b *backend) newest(matches func(*stream) bool) *stream {
	for _, s := range slices.Backward(b.streams) {
		if matches(s) {
			return s
		}
	}
	return nil
}

// streamFor returns the stream that a message belongs on, or nil.
// Only ids and tokens say so for certain; other messages go with the newest open call.
func (b *backend) streamFor(message jsonrpc.Message) *stream {
	b.mu.Lock()
	defer b.mu.Unlock()
	if message.Kind == jsonrpc.Response {
		return b.newest(func(s *stream) bool { return s.awaits(message.ID) })
	}
	subscription := wire.IDAt(message.Params, "_meta", schema.MetaSubscriptionID)
	owner := cmp.Or(subscription, wire.IDAt(message.Params, "progressToken"))
	if b.shared() && owner != "" {
		return b.newest(func(s *stream) bool { return s.alias == owner })
	}
	isCall := func(s *stream) bool { return s.awaitsAny() && !schema.IsSubscription(s.requests[0].Method) }
	call := b.newest(isCall)
	if b.shared() {
		// With several calls open, the message could reach the wrong client.
		if b.newest(func(s *stream) bool { return s != call && isCall(s) }) != nil {
			return nil
		}
		return call
	}
	get := b.newest((*stream).isGet)
	if listEvents[message.Method] != "" || message.Method == schema.NotifyResourceUpdated {
		return cmp.Or(get, call)
	}
	byToken := b.newest(func(s *stream) bool { return owner != "" && s.awaitsAny() && s.progressToken == owner })
	return cmp.Or(byToken, call, get)
}

// deliver receives each frame that the server writes.
func (b *backend) deliver(frame wire.Frame) {
	if frame.Err != nil {
		b.observe(capture.ToClient, frame.Packet)
		if s := b.streamFor(frame.Start); s != nil && frame.Start.Kind == jsonrpc.Response {
			failure := b.tap.noAnswer(frame.Start.ID, fmt.Errorf("its reply is %w", frame.Err))
			s.reply(frame.Start.ID, s.withoutAlias(envelope(failure)))
		}
	}
	for _, message := range frame.Messages {
		b.delivering.inOrder(len(message.Raw), func(yield func()) { b.toClient(message.Message, yield) })
	}
}

func (b *backend) toClient(message jsonrpc.Message, yield func()) {
	s := b.streamFor(message)
	if s == nil {
		raw := b.dispatchIn(b.conversation, message.Raw, yield)
		if raw != nil {
			b.keepUnclaimed(message.Kind, raw)
		}
		return
	}
	raw := b.dispatchIn(s.exchange.conversation, s.withoutAlias(message), yield)
	if message.Kind == jsonrpc.Response {
		s.reply(message.ID, raw)
		return
	}
	s.send(raw)
	if !b.shared() { // one slow client must not hold up the others
		s.response.AwaitRoom(b.ctx)
	}
}

// dispatchIn returns a server's message as the client gets it, or nil. A listener's refusal goes to the server.
func (b *backend) dispatchIn(c *conversation, raw []byte, yield func()) []byte {
	result := c.fromServer(wire.Packet{Raw: raw}, yield)
	if result.answer != nil {
		b.send(result.answer)
	}
	return result.forward
}

// keepUnclaimed keeps a message for the session's next GET stream, if it may go there.
func (b *backend) keepUnclaimed(kind jsonrpc.Kind, raw []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	full := len(b.unclaimed) >= maxUnclaimed || b.unclaimedBytes >= maxUnclaimedBytes
	switch get := b.newest((*stream).isGet); {
	case b.shared() || kind == jsonrpc.Response || full:
		const note = "A message was not forwarded: no client had a stream open for it."
		b.recordLater(capture.Record{Kind: capture.KindNote, Note: note})
	case get != nil: // opened while the listeners ran
		get.send(raw)
	default:
		b.unclaimed = append(b.unclaimed, raw)
		b.unclaimedBytes += len(raw)
	}
}
