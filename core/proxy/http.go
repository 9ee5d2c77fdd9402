package proxy

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/transport"
	"mcploupe/internal/core/streamable"
	"mcploupe/internal/core/wire"
)

const mcpPath = "/mcp"

// Handler serves clients over HTTP, at /mcp. It checks the Host and Origin headers
// but has no authorization, so serve it on loopback. The server must pass its Validate method.
func (t *Tap) Handler(server transport.Transport) http.Handler {
	var serve func(*exchange)
	if remote, ok := server.(transport.HTTP); ok {
		serve = newReverse(t, remote).serve
	} else {
		serve = newStdioBridge(t, server).serve
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !t.enter() {
			http.Error(w, "The tap is closed.", http.StatusServiceUnavailable)
			return
		}
		defer t.running.Done()
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		stopWatching := context.AfterFunc(t.ctx, cancel)
		defer stopWatching()

		x := &exchange{conversation: t.newConversation()}
		x.Exchange = streamable.Exchange{Writer: w, Request: r.WithContext(ctx), Record: x.queueRecord}
		if x.CheckOrigin() {
			serve(x)
		}
	})
}

// exchange is one HTTP request of a client. It has a conversation of its own until its session is known.
type exchange struct {
	// token is the one that the tap adds, where the client and the user give no credential.
	token string

	streamable.Exchange
	*conversation

	// The recorder guards the body's frame, and the id that links the exchange's records.
	frame      wire.Frame
	exchangeID int64
}

func (x *exchange) queueRecord(record capture.Record) {
	link := x.link
	x.tap.recorder.later(len(record.Raw), func(arrived time.Time) {
		record.Time = arrived
		record.Exchange = cmp.Or(x.exchangeID, capture.NewExchange)
		seq := link.Record(record)
		x.exchangeID = cmp.Or(x.exchangeID, seq)
	})
}

// setFrame links later records to the request's body. Only the recorder runs it.
func (x *exchange) setFrame(frame wire.Frame) {
	x.frame = frame
	x.exchangeID = frame.Seq
	if len(frame.Messages) > 0 {
		x.exchangeID = frame.Messages[0].Exchange
	}
}

// readBody reads the body and notes its request's id, which is found even in a truncated body.
func (x *exchange) readBody() (body wire.Packet, ok bool) {
	body, ok = x.ReadBody(x.link.MaxMessage)
	if message := jsonrpc.Peek(body.Raw); message.Kind == jsonrpc.Request {
		x.ID = message.ID
	}
	return body, ok
}

// dispatchBody records the body and runs the listeners on it.
func (x *exchange) dispatchBody(ctx context.Context, body wire.Packet) dispatched {
	result := x.fromClient(ctx, body, x.Request.Header, noYield)
	x.tap.recorder.now(func() { x.setFrame(result.frame) })
	x.RecordRequest()
	return result
}

// giveUp records that the requests in the body will get no reply.
func (x *exchange) giveUp(outcome capture.Outcome, reason string) {
	x.tap.recorder.later(0, func(time.Time) { x.abandon(x.frame, outcome, reason) })
}

// answer sends a response of the tap's own. With no body, that is 202 Accepted.
func (x *exchange) answer(status int, body []byte) {
	if body == nil {
		x.WriteHeader(http.StatusAccepted)
		return
	}
	x.WriteJSON(status, body)
}
