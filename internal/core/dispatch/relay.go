package dispatch

import (
	"context"
	"fmt"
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

// Relay dispatches a request. It returns what to send on, or else the reply if a
// listener failed, or neither if ctx has ended. Both have the id that it came with.
func (f *Flow) Relay(ctx context.Context, arrived jsonrpc.Message) (relayed *Relayed, request, reply []byte) {
	event, failure := f.dispatch(ctx, Event{Name: capture.EventRequest, Method: arrived.Method, Message: string(arrived.Raw)}, "")
	event.Arrived, event.Handled = string(arrived.Raw), event.Message
	if failure != nil || ctx.Err() != nil {
		return nil, nil, f.conclude(ctx, arrived.ID, event, failure, failure)
	}
	return &Relayed{f, arrived.ID, event, time.Now()}, f.under(arrived.ID, event.Message), nil
}

// Reply dispatches the other program's reply. It returns the one for the client, or nil if ctx has ended.
func (r *Relayed) Reply(ctx context.Context, reply jsonrpc.Message, stepAside func()) []byte {
	f, event := r.flow, r.event
	f.StepAside, f.changed, event.Message = stepAside, false, string(reply.Raw)
	handler := capture.Record{Kind: capture.KindHandler, Method: event.Method, DurationNS: new(int64(time.Since(r.sent)))}
	if reply.Error != nil {
		noteFailure(&handler, reply.Error)
		f.record(handler)
		event.Name = capture.EventError
		event, _ = f.dispatch(ctx, event, fmt.Sprintf("%d %s", reply.Error.Code, reply.Error.Message)) // if one fails, the error goes as it stood
		return f.conclude(ctx, r.id, event, nil, nil)
	}
	f.record(handler)
	event.Name = capture.EventResponse
	event, failure := f.dispatch(ctx, event, "")
	if failure != nil {
		f.record(capture.Record{Kind: capture.KindNote, Note: "The server's reply, which the client did not get.", Raw: reply.Raw})
	}
	return f.conclude(ctx, r.id, event, failure, failure)
}
