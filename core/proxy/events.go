package proxy

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/wire"
)

// maxCalls bounds the requests of one client that are kept for the listeners of their replies.
const maxCalls = 10_000

// call is a request that listeners have seen.
type call struct {
	id     jsonrpc.ID
	ctx    context.Context
	cancel context.CancelFunc
	// relayed is set while the server has the request.
	relayed *dispatch.Relayed
	// refusals are the errors for other requests of its batch. They are sent with its reply.
	refusals []rawjson.Value
}

// dispatched is a packet after its listeners have run.
type dispatched struct {
	frame wire.Frame
	// forward is for the other side, and answer for the packet's sender. Each may be nil.
	forward, answer []byte
}

var listEvents = map[string]capture.Event{
	schema.NotifyToolsChanged:     capture.EventToolsChanged,
	schema.NotifyResourcesChanged: capture.EventResourcesChanged,
	schema.NotifyPromptsChanged:   capture.EventPromptsChanged,
}

func (c *conversation) flow(message wire.Message, yield func()) *dispatch.Flow {
	return &dispatch.Flow{
		Table:    c.tap.config.Listeners,
		Record:   c.record,
		Exchange: message.Exchange,
		Session:  cmp.Or(dispatch.StatelessSession(message.Params), c.session),
		Yield:    yield,
	}
}

// fromClient records a packet and runs the listeners on it. Ending ctx cancels its requests.
// The header is nil unless the packet came over HTTP.
func (c *conversation) fromClient(ctx context.Context, packet wire.Packet, header http.Header, yield func()) dispatched {
	frame := c.observe(capture.ToServer, packet)
	for _, message := range frame.Messages {
		c.tellTracer(message, message.ID)
	}
	if frame.Err != nil || c.passThrough() {
		return dispatched{frame: frame, forward: packet.Raw}
	}
	var parts, refusals []rawjson.Value
	var firstSent *call
	for _, message := range frame.Messages {
		switch {
		case message.Malformed != "":
			parts = appendNonNil(parts, message.Raw)
		case message.Kind == jsonrpc.Response:
			parts = appendNonNil(parts, c.clientResponse(ctx, message, yield))
		case message.Kind == jsonrpc.Notification:
			parts = appendNonNil(parts, c.notification(ctx, message, header, yield))
		default:
			sent, request, refusal := c.request(ctx, message, header, yield)
			firstSent = cmp.Or(firstSent, sent)
			parts = appendNonNil(parts, request)
			refusals = appendNonNil(refusals, refusal)
		}
	}
	result := dispatched{frame: frame, forward: repack(packet.Raw, frame.Messages, parts, frame.Batch)}
	if firstSent != nil {
		c.mu.Lock()
		firstSent.refusals = refusals
		c.mu.Unlock()
	} else if len(refusals) > 0 {
		result.answer = repack(nil, nil, refusals, frame.Batch)
		c.observe(capture.ToClient, wire.Packet{Raw: result.answer, EOL: packet.EOL})
	}
	return result
}

// tellTracer lets a tracer join the server's listeners to a message, which the server will see under an id.
func (c *conversation) tellTracer(message wire.Message, id jsonrpc.ID) {
	sending := c.tap.config.Listeners.Tracer()
	if sending == nil || message.Kind == jsonrpc.Response {
		return
	}
	sending(dispatch.Sent{
		ID:       id,
		Method:   message.Method,
		Exchange: message.Exchange,
		Session:  cmp.Or(dispatch.StatelessSession(message.Params), c.session),
		Record:   c.record,
	})
}

// notification returns a client's notification as the listeners left it, or nil if one failed.
func (c *conversation) notification(
	ctx context.Context, message wire.Message, header http.Header, yield func(),
) (forward []byte) {
	flow := c.flow(message, yield)
	flow.Header = header
	flow.Notification(ctx, message.Message, func(notification jsonrpc.Message) {
		forward = notification.Raw
		if notification.Method == schema.NotifyCancelled {
			c.cancelCall(wire.IDAt(notification.Params, "requestId"))
		}
	})
	return forward
}

// request returns the open call and the request to forward, or a listener's refusal, or nothing if it was cancelled.
func (c *conversation) request(
	ctx context.Context, message wire.Message, header http.Header, yield func(),
) (sent *call, request, refusal []byte) {
	open := &call{id: message.ID.Key()}
	open.ctx, open.cancel = context.WithCancel(ctx)
	c.mu.Lock()
	busy := len(c.calls) >= maxCalls
	if !busy {
		c.calls[open.id] = open
	}
	c.mu.Unlock()
	if busy {
		open.cancel()
		return nil, nil, c.tap.noAnswer(message.ID, fmt.Errorf("%d earlier requests are still open", maxCalls))
	}
	flow := c.flow(message, yield)
	flow.Header = header
	relayed, request, refusal := flow.Relay(open.ctx, message.Message)
	if relayed == nil {
		c.endCall(open)
		if refusal == nil {
			const reason = "The request was cancelled before it reached the server."
			c.link.Abandon(capture.ToServer, message, capture.OutcomeCancelled, reason)
		}
		return nil, nil, refusal
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	open.relayed = relayed
	return open, request, nil
}

// fromServer runs the listeners on a packet. A reply is recorded as the client gets it, and any other message as it arrived.
func (c *conversation) fromServer(packet wire.Packet, yield func()) dispatched {
	if packet.Truncated || c.passThrough() {
		return dispatched{frame: c.observe(capture.ToClient, packet), forward: packet.Raw}
	}
	if messages, batch, err := jsonrpc.Parse(packet.Raw); err == nil {
		var arrived []wire.Message
		var parts []rawjson.Value
		for _, message := range messages {
			arrived = append(arrived, wire.Message{Message: message})
			parts = append(parts, c.reply(message, packet.Via, yield)...)
		}
		packet.Raw = repack(packet.Raw, arrived, parts, batch || len(parts) > 1)
		if packet.Raw == nil {
			return dispatched{}
		}
	}
	frame := c.observe(capture.ToClient, packet)
	if frame.Err != nil {
		return dispatched{frame: frame, forward: packet.Raw}
	}
	return c.dispatchServerFrame(frame, yield)
}

// reply returns what takes the place of a server's message. Only the reply to a call can change.
func (c *conversation) reply(message jsonrpc.Message, via jsonrpc.ID, yield func()) []rawjson.Value {
	c.mu.Lock()
	open := c.calls[cmp.Or(message.ID, via).Key()]
	if message.Kind != jsonrpc.Response || open == nil || open.relayed == nil {
		c.mu.Unlock()
		return []rawjson.Value{message.Raw}
	}
	relayed := open.relayed
	refusals := open.refusals
	open.relayed = nil
	c.mu.Unlock()
	defer c.endCall(open)
	if message.Malformed != "" {
		return append(refusals, message.Raw)
	}
	return appendNonNil(refusals, relayed.Reply(open.ctx, message, yield))
}

func (c *conversation) endCall(open *call) {
	c.mu.Lock()
	defer c.mu.Unlock()
	open.cancel()
	if c.calls[open.id] == open {
		delete(c.calls, open.id)
	}
}

// cancelCall drops a request or its reply if that is paused. A reply that comes later dispatches no event.
func (c *conversation) cancelCall(id jsonrpc.ID) {
	c.mu.Lock()
	open := c.calls[id.Key()]
	c.mu.Unlock()
	if open != nil {
		c.endCall(open)
	}
}

// abandon records that the open requests of a frame will get no reply.
func (c *conversation) abandon(frame wire.Frame, outcome capture.Outcome, reason string) {
	for _, message := range frame.Messages {
		if message.Kind == jsonrpc.Request && c.link.Awaits(capture.ToServer, message.ID) {
			c.cancelCall(message.ID)
			c.link.Abandon(capture.ToServer, message, outcome, reason)
		}
	}
}

func appendNonNil(parts []rawjson.Value, part []byte) []rawjson.Value {
	if part == nil {
		return parts
	}
	return append(parts, part)
}

// repack returns raw if the parts are still its messages, and nil if there are none.
func repack(raw []byte, messages []wire.Message, parts []rawjson.Value, batch bool) []byte {
	unchanged := func(message wire.Message, part rawjson.Value) bool { return bytes.Equal(message.Raw, part) }
	switch {
	case len(parts) == 0:
		return nil
	case slices.EqualFunc(messages, parts, unchanged):
		return raw
	case batch:
		return rawjson.Array(parts)
	}
	return parts[0]
}
