package proxy

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/wire"
)

// call is a request that listeners have seen.
type call struct {
	id     jsonrpc.ID
	ctx    context.Context
	cancel context.CancelFunc
	// relayed is set while the server has the request.
	relayed *dispatch.Relayed
	// refusals answer others of its batch, and go with its reply.
	refusals []rawjson.Value
}

// passage is what becomes of a client's packet.
type passage struct {
	frame wire.Frame
	// forward is for the server and answer for the client. Each may be nil.
	forward, answer []byte
}

var listEvents = map[string]capture.Event{
	schema.NotifyToolsChanged:     capture.EventToolsChanged,
	schema.NotifyResourcesChanged: capture.EventResourcesChanged,
	schema.NotifyPromptsChanged:   capture.EventPromptsChanged,
}

func (c *conversation) flow(message wire.Message, stepAside func()) *dispatch.Flow {
	return &dispatch.Flow{
		Table: c.tap.config.Listeners, Record: c.record, Exchange: message.Exchange, StepAside: stepAside,
		Session: cmp.Or(dispatch.StatelessSession(message.Params), c.session),
	}
}

// fromClient records a packet and takes it through its events. Ending ctx cancels its requests.
func (c *conversation) fromClient(ctx context.Context, packet wire.Packet, stepAside func()) passage {
	p := passage{frame: c.observe(capture.ToServer, packet), forward: packet.Raw}
	if p.frame.Err != nil || c.quiet() {
		return p
	}
	var parts, refusals []rawjson.Value
	var sent *call
	for _, message := range p.frame.Messages {
		var part []byte
		switch {
		case message.Malformed != "" || message.Kind == jsonrpc.Response:
			part = message.Raw
		case message.Kind == jsonrpc.Notification:
			c.flow(message, stepAside).Notification(ctx, message.Message, func(heard jsonrpc.Message) {
				if part = heard.Raw; heard.Method == schema.NotifyCancelled {
					c.forget(wire.IDAt(heard.Params, "requestId"))
				}
			})
		default:
			call, request, refusal := c.request(ctx, message, stepAside)
			part, sent, refusals = request, cmp.Or(sent, call), appendSome(refusals, refusal)
		}
		parts = appendSome(parts, part)
	}
	p.forward = repack(packet.Raw, p.frame.Messages, parts, p.frame.Batch)
	if sent != nil {
		c.mu.Lock()
		sent.refusals = refusals
		c.mu.Unlock()
	} else if p.answer = repack(nil, nil, refusals, p.frame.Batch); p.answer != nil {
		c.observe(capture.ToClient, wire.Packet{Raw: p.answer, EOL: packet.EOL})
	}
	return p
}

func (c *conversation) request(ctx context.Context, message wire.Message, stepAside func()) (sent *call, request, refusal []byte) {
	open := &call{id: message.ID.Key()}
	open.ctx, open.cancel = context.WithCancel(ctx)
	c.mu.Lock()
	c.calls[open.id] = open
	c.mu.Unlock()
	relayed, request, refusal := c.flow(message, stepAside).Relay(open.ctx, message.Message)
	if relayed == nil {
		if c.end(open); refusal == nil {
			c.link.Abandon(capture.ToServer, message, capture.OutcomeCancelled, "The request was cancelled before it reached the server.")
		}
		return nil, nil, refusal
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	open.relayed = relayed
	return open, request, nil
}

// fromServer takes a packet through its events, and records and returns what the client is to get, if anything.
func (c *conversation) fromServer(packet wire.Packet, stepAside func()) []byte {
	if packet.Truncated || c.quiet() {
		c.observe(capture.ToClient, packet)
		return packet.Raw
	}
	if messages, batch, err := jsonrpc.Parse(packet.Raw); err == nil {
		var arrived []wire.Message
		var parts []rawjson.Value
		for _, message := range messages {
			arrived, parts = append(arrived, wire.Message{Message: message}), append(parts, c.reply(message, packet.Via, stepAside)...)
		}
		if packet.Raw = repack(packet.Raw, arrived, parts, batch || len(parts) > 1); packet.Raw == nil {
			return nil
		}
	}
	for _, message := range c.observe(capture.ToClient, packet).Messages {
		if event, ok := listEvents[message.Method]; ok && message.Kind == jsonrpc.Notification {
			c.flow(message, stepAside).Announce(c.tap.ctx, event)
		}
	}
	return packet.Raw
}

// reply returns what takes the place of a server's message. Only the reply to a call can change.
func (c *conversation) reply(message jsonrpc.Message, via jsonrpc.ID, stepAside func()) []rawjson.Value {
	c.mu.Lock()
	open := c.calls[cmp.Or(message.ID, via).Key()]
	if message.Kind != jsonrpc.Response || open == nil || open.relayed == nil {
		c.mu.Unlock()
		return []rawjson.Value{message.Raw}
	}
	relayed, refusals := open.relayed, open.refusals
	open.relayed = nil
	c.mu.Unlock()
	defer c.end(open)
	if message.Malformed != "" {
		return append(refusals, message.Raw)
	}
	return appendSome(refusals, relayed.Reply(open.ctx, message, stepAside))
}

func (c *conversation) end(open *call) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if open.cancel(); c.calls[open.id] == open {
		delete(c.calls, open.id)
	}
}

// forget drops a request or its reply if that is held. A reply that comes later has no event.
func (c *conversation) forget(id jsonrpc.ID) {
	c.mu.Lock()
	open := c.calls[id.Key()]
	c.mu.Unlock()
	if open != nil {
		c.end(open)
	}
}

// abandon records that the open requests of a frame will get no reply.
func (c *conversation) abandon(frame wire.Frame, outcome capture.Outcome, why string) {
	for _, message := range frame.Messages {
		if message.Kind == jsonrpc.Request && c.link.Awaits(capture.ToServer, message.ID) {
			c.forget(message.ID)
			c.link.Abandon(capture.ToServer, message, outcome, why)
		}
	}
}

func appendSome(parts []rawjson.Value, part []byte) []rawjson.Value {
	if part == nil {
		return parts
	}
	return append(parts, part)
}

// repack returns raw if the parts are still its messages, and nil if there are none.
func repack(raw []byte, messages []wire.Message, parts []rawjson.Value, batch bool) []byte {
	switch {
	case len(parts) == 0:
		return nil
	case slices.EqualFunc(messages, parts, func(message wire.Message, part rawjson.Value) bool { return bytes.Equal(message.Raw, part) }):
		return raw
	case batch:
		return rawjson.Array(parts)
	}
	return parts[0]
}
