package proxy

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

// maxUnclaimed bounds the messages that wait for a client to open a stream.
const maxUnclaimed = 1000

// backend is a server's process behind HTTP, which finds the stream for each of its messages.
type backend struct {
	*conversation
	// shared says that it serves many clients, whose ids may collide and are replaced.
	shared     bool
	conn       wire.Conn
	ctx        context.Context
	cancel     context.CancelCauseFunc
	idle       *time.Timer
	delivering sync.WaitGroup

	mu        sync.Mutex
	users     int
	lastID    int64
	streams   []*stream
	unclaimed [][]byte
}

// use keeps the process from expiring until done is called.
func (b *backend) use() (done func()) {
	count := func(change int) {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.users += change; b.users == 0 && b.ctx.Err() == nil {
			b.idle.Reset(sessionTimeout)
		} else {
			b.idle.Stop()
		}
	}
	count(1)
	return func() { count(-1) }
}

func (b *backend) send(raw []byte) {
	b.conn.Send(b.ctx, wire.Outgoing{Message: wire.Message{Message: jsonrpc.Message{Raw: oneLine(raw)}}})
}

// forward sends a client's packet to the server, and gives the response.
func (b *backend) forward(x *exchange, passage passage) {
	messages, _, _ := jsonrpc.Parse(passage.forward) // it has been parsed before
	requests := slices.DeleteFunc(slices.Clone(messages), func(message jsonrpc.Message) bool { return message.Kind != jsonrpc.Request || message.ID == "" })
	if len(requests) == 0 {
		if b.send(passage.forward); messages[0].Method == schema.NotifyCancelled {
			b.release(wire.IDAt(messages[0].Params, "requestId"))
		}
		x.answer(http.StatusOK, passage.answer)
		return
	}
	s := b.open(x, requests)
	b.send(s.outward(passage.forward))
	s.serve(b.ctx)
	if b.leave(s) && b.shared && b.ctx.Err() == nil {
		b.send(jsonrpc.NewRequest("", schema.NotifyCancelled, rawjson.Set(nil, rawjson.Value(s.alias), "requestId")))
		x.giveUp(capture.OutcomeCancelled, "The client closed the request.")
	}
}

// open returns the stream for some requests, or with none for what the server says unasked.
func (b *backend) open(x *exchange, requests []jsonrpc.Message) *stream {
	b.mu.Lock()
	defer b.mu.Unlock()
	s := newStream(x, requests)
	if b.shared {
		b.lastID++
		s.takeAlias(jsonrpc.NumberID(b.lastID))
	} else if requests == nil {
		for _, raw := range b.unclaimed {
			s.put(raw, "")
		}
		b.unclaimed = nil
	}
	b.streams = append(b.streams, s)
	return s
}

// leave reports whether the stream still awaited a reply.
func (b *backend) leave(s *stream) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.streams = slices.DeleteFunc(b.streams, func(other *stream) bool { return other == s })
	return s.awaits("")
}

// release lets the stream of a cancelled request end.
func (b *backend) release(id jsonrpc.ID) {
	if s := b.route(jsonrpc.Message{Kind: jsonrpc.Response, ID: id}); s != nil {
		s.put(nil, id)
	}
}

// route returns the stream that a message belongs on, or nil. Stdio tells that only of some.
func (b *backend) route(message jsonrpc.Message) *stream {
	b.mu.Lock()
	defer b.mu.Unlock()
	where := func(fits func(*stream) bool) *stream {
		for _, s := range slices.Backward(b.streams) {
			if fits(s) {
				return s
			}
		}
		return nil
	}
	owner := cmp.Or(wire.IDAt(message.Params, "_meta", schema.MetaSubscriptionID), wire.IDAt(message.Params, "progressToken"))
	if message.Kind == jsonrpc.Response {
		return where(func(s *stream) bool { return message.ID != "" && s.awaits(message.ID.Key()) })
	} else if b.shared && owner != "" {
		return where(func(s *stream) bool { return s.alias == owner })
	}
	calling := func(s *stream) bool { return s.awaits("") && s.requests[0].Method != schema.MethodListen }
	call := where(calling)
	if b.shared {
		// With several calls open, it could reach a client that it is not for.
		if where(func(s *stream) bool { return s != call && calling(s) }) != nil {
			return nil
		}
		return call
	}
	unasked := where(func(s *stream) bool { return s.requests == nil })
	if _, announces := listEvents[message.Method]; announces || message.Method == schema.NotifyResourceUpdated {
		return cmp.Or(unasked, call)
	}
	return cmp.Or(where(func(s *stream) bool { return owner != "" && s.awaits("") && s.token == owner }), call, unasked)
}

func (b *backend) deliver(frame wire.Frame) {
	if frame.Err != nil {
		b.observe(capture.ToClient, frame.Packet)
		if s := b.route(frame.Start); s != nil && frame.Start.Kind == jsonrpc.Response {
			s.put(s.inward(envelope(b.tap.noAnswer(frame.Start.ID, fmt.Errorf("its reply is %w", frame.Err)))), frame.Start.ID)
		}
	}
	for _, message := range frame.Messages {
		inTurn(&b.delivering, func(stepAside func()) { b.pass(message.Message, stepAside) })
	}
}

func (b *backend) pass(message jsonrpc.Message, stepAside func()) {
	s := b.route(message)
	if s != nil {
		var answered jsonrpc.ID
		if message.Kind == jsonrpc.Response {
			answered = message.ID
		}
		s.put(s.x.fromServer(wire.Packet{Raw: s.inward(message)}, stepAside), answered)
		return
	}
	raw := b.fromServer(wire.Packet{Raw: message.Raw}, stepAside)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.shared || message.Kind == jsonrpc.Response || len(b.unclaimed) == maxUnclaimed {
		b.recordLater(capture.Record{Kind: capture.KindNote, Note: "A message was not passed on: no client had a stream open that it belongs on."})
	} else if i := slices.IndexFunc(b.streams, func(s *stream) bool { return s.requests == nil }); i >= 0 {
		b.streams[i].put(raw, "") // it was opened meanwhile
	} else {
		b.unclaimed = append(b.unclaimed, raw)
	}
}
