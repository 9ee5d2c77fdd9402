package proxy

import (
	"bytes"
	"cmp"
	"slices"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

// fromProcess receives each frame that a process writes.
func (r *reloader) fromProcess(p *serverProcess, frame wire.Frame) {
	r.mu.Lock()
	frame, forward := r.routeFrame(p, frame)
	r.mu.Unlock()
	if forward {
		r.peer.Deliver(frame)
	}
}

// routeFrame returns a frame as the client gets it, if it does. The rest of this file runs under the lock.
func (r *reloader) routeFrame(p *serverProcess, frame wire.Frame) (_ wire.Frame, forward bool) {
	if p != r.current {
		r.recordLateOutput(frame.Packet)
		return frame, false
	}
	if frame.Err != nil {
		if frame.Start.Kind != jsonrpc.Response {
			return frame, true
		}
		id := frame.Start.ID.Key()
		if p.own[id] != nil {
			r.routeToClient(p, envelope(r.tap.noAnswer(id, frame.Err)))
			return frame, false
		}
		delete(r.openCalls, id)
		r.state.remove(r.state.open(id))
		return frame, true
	}
	var parts []rawjson.Value
	for _, message := range frame.Messages {
		parts = appendNonNil(parts, r.routeToClient(p, message.Message))
	}
	raw := repack(frame.Packet.Raw, frame.Messages, parts, frame.Batch)
	if raw != nil && !bytes.Equal(raw, frame.Packet.Raw) {
		frame.Packet.Raw = raw
		frame = r.link.Read(capture.ToClient, frame.Packet)
	}
	return frame, raw != nil
}

// routeToClient returns a message of the current process as the client gets it, or nil.
func (r *reloader) routeToClient(p *serverProcess, message jsonrpc.Message) []byte {
	switch {
	case message.Kind == jsonrpc.Response:
		return r.routeReply(p, message)
	case message.Kind == jsonrpc.Notification:
		return r.routeNotification(p, message)
	case expectsReply(message):
		id := p.questionID(message.ID)
		addOpen(r.openQuestions, id)
		return replaceID(message.Raw, id, "id")
	}
	return message.Raw
}

// questionID returns the id under which the client gets a request of the process.
func (p *serverProcess) questionID(id jsonrpc.ID) jsonrpc.ID {
	if p.questionPrefix == "" || id == "" {
		return id
	}
	return jsonrpc.ID(rawjson.Quote(p.questionPrefix + string(id.Key())))
}

func (r *reloader) routeReply(p *serverProcess, reply jsonrpc.Message) []byte {
	id := reply.ID.Key()
	if own := p.own[id]; own != nil {
		delete(p.own, id)
		r.observe(capture.ToClient, wire.Packet{Raw: reply.Raw, EOL: "\n"})
		own.reply <- reply
		return r.acknowledge(r.state.listen(own.listen), nil)
	}
	delete(r.openCalls, id)
	rejected := reply.Error != nil && reply.Error.Code != jsonrpc.CodeMethodNotFound
	if listen := r.state.listen(id); r.needsSubscription(listen) && !rejected {
		r.recordWithheld(reply.Raw, keptOpenNote)
		return r.acknowledge(listen, nil)
	}
	request := r.state.open(id)
	r.state.observe(capture.ToClient, &reply)
	isHandshake := request != nil && (request.Method == schema.MethodInitialize || request.Method == schema.MethodDiscover)
	if isHandshake && r.tap.config.Watched {
		return declareListChanged(reply)
	}
	return reply.Raw
}

const keptOpenNote = "The server ended a subscription. The tap keeps it open, to announce changed lists."

func (r *reloader) routeNotification(p *serverProcess, message jsonrpc.Message) []byte {
	if message.Method == schema.NotifyCancelled {
		return r.routeServerCancellation(p, message)
	}
	if listEvents[message.Method] != "" && r.restarting && !p.listed {
		p.listsStale = true
		r.recordWithheld(message.Raw, "The new process announced a list. The client is told only if that differs.")
		return nil
	}
	id := subscriptionOf(message)
	own := p.own[id]
	if own != nil {
		id = own.listen
	}
	listen := r.state.listen(id)
	isAcknowledgment := message.Method == schema.NotifyAcknowledged
	switch {
	case own != nil && (isAcknowledgment || listen == nil):
		r.observe(capture.ToClient, wire.Packet{Raw: message.Raw, EOL: "\n"})
		return r.acknowledge(listen, message.Params)
	case own != nil:
		return replaceID(message.Raw, id, "params", "_meta", schema.MetaSubscriptionID)
	case isAcknowledgment && r.needsSubscription(listen):
		return r.acknowledge(listen, message.Params)
	}
	r.state.observe(capture.ToClient, &message)
	return message.Raw
}

// routeServerCancellation is for a request of the process or, on 2026-07-28, for a subscription that it ends.
func (r *reloader) routeServerCancellation(p *serverProcess, message jsonrpc.Message) []byte {
	id := wire.IDAt(message.Params, "requestId")
	listen := r.state.listen(id)
	if p.own[id] != nil || r.needsSubscription(listen) {
		r.recordWithheld(message.Raw, keptOpenNote)
		return nil
	}
	if listen != nil {
		r.state.remove(listen)
		return message.Raw
	}
	delete(r.openQuestions, p.questionID(id))
	if p.questionPrefix == "" {
		return message.Raw
	}
	return replaceID(message.Raw, p.questionID(id), "params", "requestId")
}

// needsSubscription reports whether a subscription, which may be nil, has to stay open whatever the server supports.
func (r *reloader) needsSubscription(listen *keptRequest) bool {
	return r.tap.config.Watched && listen != nil && slices.ContainsFunc(listKinds, listen.asksFor)
}

func (k *keptRequest) asksFor(kind listKind) bool {
	return k.Method == schema.MethodListen && string(rawjson.Get(k.Params, "notifications", kind.filter)) == "true"
}

// acknowledge returns the one acknowledgment that the client gets for a subscription, or else nil.
// Params are those of the server's own acknowledgment, if it sent one.
func (r *reloader) acknowledge(listen *keptRequest, params rawjson.Value) []byte {
	if listen == nil || listen.acknowledged {
		return nil
	}
	listen.acknowledged = true
	params = rawjson.Set(params, rawjson.Value(listen.ID), "_meta", schema.MetaSubscriptionID)
	agreed := cmp.Or(string(rawjson.Get(params, "notifications")), "{}")
	params = rawjson.Set(params, rawjson.Value(agreed), "notifications")
	for _, kind := range listKinds {
		if r.tap.config.Watched && listen.asksFor(kind) && kind.offeredIn(r.state.declared) {
			params = rawjson.Set(params, rawjson.Value("true"), "notifications", kind.filter)
		}
	}
	return jsonrpc.NewRequest("", schema.NotifyAcknowledged, params)
}

// declareListChanged adds listChanged to each list that the reply to a handshake declares.
func declareListChanged(reply jsonrpc.Message) []byte {
	raw := reply.Raw
	for _, kind := range listKinds {
		if rawjson.Kind(rawjson.Get(reply.Result, "capabilities", kind.capability)) == '{' {
			raw = rawjson.Set(raw, rawjson.Value("true"), "result", "capabilities", kind.capability, "listChanged")
		}
	}
	return raw
}

// recordWithheld records what a process wrote and the client does not get.
func (c *conversation) recordWithheld(raw []byte, note string) {
	c.recordLater(capture.Record{Kind: capture.KindNote, Note: note, Raw: raw})
}

func (c *conversation) recordLateOutput(packet wire.Packet) {
	c.recordWithheld(packet.Raw, "A message was not forwarded: its process was being stopped.")
}
