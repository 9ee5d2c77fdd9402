package proxy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

// heldMessage is a client's message that waits for a restart.
type heldMessage struct {
	jsonrpc.Message
	expiry *time.Timer
}

// Send implements wire.Conn.
func (r *reloader) Send(_ context.Context, outgoing wire.Outgoing) <-chan error {
	messages, batch, err := jsonrpc.Parse(outgoing.Raw)
	if err != nil {
		messages = []jsonrpc.Message{{Raw: outgoing.Raw}}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return notSent()
	}
	var arrived []wire.Message
	var parts []rawjson.Value
	for _, message := range messages {
		arrived = append(arrived, wire.Message{Message: message})
		parts = appendNonNil(parts, r.routeToServer(message))
	}
	sent := r.write(repack(outgoing.Raw, arrived, parts, batch))
	r.readFirstLists()
	return sent
}

func notSent() <-chan error {
	done := make(chan error)
	close(done)
	return done
}

// write sends a line to the current process, unless it is nil. The rest of this file runs under the lock.
func (r *reloader) write(raw []byte) <-chan error {
	if raw == nil {
		return notSent()
	}
	return r.current.conn.Send(r.ctx, wire.Outgoing{Message: wire.Message{Message: jsonrpc.Message{Raw: raw}}})
}

// routeToServer returns a client's message as the current process gets it now, or nil.
func (r *reloader) routeToServer(message jsonrpc.Message) []byte {
	switch {
	case message.Kind == jsonrpc.Response:
		return r.routeAnswer(message) // never held: a process may need it to finish starting
	case message.Method == schema.NotifyCancelled:
		return r.routeCancellation(message)
	case r.restarting:
		r.hold(message)
		return nil
	case r.failure != nil:
		r.refuse(message, r.failure)
		return nil
	}
	r.state.observe(capture.ToServer, &message)
	if expectsReply(message) {
		addOpen(r.openCalls, message.ID)
	}
	return message.Raw
}

func expectsReply(message jsonrpc.Message) bool {
	return message.Kind == jsonrpc.Request && message.ID != ""
}

func addOpen(open map[jsonrpc.ID]bool, id jsonrpc.ID) {
	if len(open) < wire.MaxOpen {
		open[id.Key()] = true
	}
}

// routeAnswer gives a reply the id that the process used, or drops it if an earlier process asked.
func (r *reloader) routeAnswer(reply jsonrpc.Message) []byte {
	delete(r.openQuestions, reply.ID.Key())
	if p := r.current; p != nil {
		if p.questionPrefix == "" {
			return reply.Raw
		}
		if id, found := strings.CutPrefix(rawjson.Text([]byte(reply.ID)), p.questionPrefix); found && rawjson.Valid([]byte(id)) {
			return oneLine(replaceID(reply.Raw, jsonrpc.ID(id), "id"))
		}
	}
	const note = "The client's reply was not forwarded: the process that asked has ended."
	r.recordLater(capture.Record{Kind: capture.KindNote, Note: note})
	return nil
}

func (r *reloader) routeCancellation(message jsonrpc.Message) []byte {
	id := wire.IDAt(message.Params, "requestId")
	r.state.observe(capture.ToServer, &message)
	delete(r.openCalls, id)
	if held := r.heldCall(id); held != nil {
		r.unhold(held)
		return nil
	}
	if r.current == nil {
		return nil
	}
	for ownID, request := range r.current.own {
		if id != "" && request.listen == id {
			r.abandon(request.frame, capture.OutcomeCancelled, "The client ended its subscription.")
			return replaceID(message.Raw, ownID, "params", "requestId")
		}
	}
	if r.restarting {
		return nil
	}
	return message.Raw
}

func (r *reloader) heldCall(id jsonrpc.ID) *heldMessage {
	for _, held := range r.held {
		if expectsReply(held.Message) && held.ID.Key() == id {
			return held
		}
	}
	return nil
}

func (r *reloader) hold(message jsonrpc.Message) {
	if len(r.held) >= maxInFlight || r.heldBytes+len(message.Raw) > maxInFlightBytes {
		r.refuse(message, errors.New("the server is restarting, and too many messages wait for it already"))
		return
	}
	held := &heldMessage{Message: message}
	held.expiry = time.AfterFunc(r.tap.holdTimeout, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if slices.Contains(r.held, held) {
			r.unhold(held)
			r.refuse(message, fmt.Errorf("the server was still restarting after %s", r.tap.holdTimeout))
		}
	})
	r.held = append(r.held, held)
	r.heldBytes += len(message.Raw)
}

func (r *reloader) unhold(held *heldMessage) {
	held.expiry.Stop()
	r.held = slices.DeleteFunc(r.held, func(other *heldMessage) bool { return other == held })
	r.heldBytes -= len(held.Raw)
}

// takeHeld returns the messages that wait, in order.
func (r *reloader) takeHeld() (messages []jsonrpc.Message) {
	for _, held := range r.held {
		held.expiry.Stop()
		messages = append(messages, held.Message)
	}
	r.held = nil
	r.heldBytes = 0
	return messages
}

func (r *reloader) refuseHeld(cause error) {
	for _, message := range r.takeHeld() {
		r.refuse(message, cause)
	}
}

// refuse answers a request with an error, and drops any other message.
func (r *reloader) refuse(message jsonrpc.Message, cause error) {
	if expectsReply(message) {
		r.tellClientLater(r.errorReply(message.ID, cause))
	} else {
		r.state.observe(capture.ToServer, &message)
	}
}

// release takes the lock, and sends the new process what has waited for it.
func (r *reloader) release() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.restarting = false
	for _, message := range r.takeHeld() {
		r.write(r.routeToServer(message))
	}
	r.readFirstLists()
}
