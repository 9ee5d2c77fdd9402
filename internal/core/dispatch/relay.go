package dispatch

import (
	"context"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
)

// Relayed is a request whose handler is another program.
type Relayed struct {
	flow  *Flow
	id    jsonrpc.ID
	event Event
	sent  time.Time
}

// Relay dispatches a request that another program will handle. It returns the request to forward,
// or the reply if a listener failed or answered, or neither if ctx has ended. Both keep the original id.
func (f *Flow) Relay(ctx context.Context, arrived jsonrpc.Message) (relayed *Relayed, request, reply []byte) {
	event, failure := f.dispatchRequest(ctx, arrived)
	if failure != nil || ctx.Err() != nil {
		return nil, nil, f.finishUnhandled(ctx, arrived.ID, &event, failure)
	}
	relayed = &Relayed{flow: f, id: arrived.ID, event: event, sent: time.Now()}
	return relayed, f.withID(arrived.ID, event.Message), nil
}

// Reply dispatches the other program's reply. It returns the reply for the client, or nil if ctx has ended.
func (r *Relayed) Reply(ctx context.Context, reply jsonrpc.Message, yield func()) []byte {
	f := r.flow
	f.Yield = yield
	f.changed = false
	event := r.event
	event.Message = string(reply.Raw)

	handler := HandlerRecord(event.Method, r.sent)
	if reply.Error != nil {
		MarkFailed(&handler, reply.Error)
		f.record(handler)
		f.dispatchError(ctx, &event, reply.Error)
		return f.finish(ctx, r.id, &event, nil)
	}
	f.record(handler)
	event.Name = capture.EventResponse
	failure := f.dispatch(ctx, &event, "")
	if failure != nil {
		const note = "The server's reply, which the client did not get."
		f.record(capture.Record{Kind: capture.KindNote, Note: note, Raw: reply.Raw})
	}
	event.Cause = failure
	return f.finish(ctx, r.id, &event, failure)
}
