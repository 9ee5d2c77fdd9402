package dispatch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/adapters/goadapter"
)

// Flow takes one message through its events, on one goroutine.
type Flow struct {
	Table *Table
	// Record appends to the capture, and returns the record's Seq.
	Record func(capture.Record) int64
	// Exchange links the flow's records.
	Exchange int64
	Session  *Session
	// Header is that of the HTTP request that carried the client's message, or nil.
	Header http.Header
	// Values are shared by the message's listeners and its handler.
	Values sync.Map
	// Yield lets later messages go ahead of this one.
	Yield func()
	// Trace reports to the tracer that started this process, or is nil. Request, Notification and ListChanged end it.
	Trace *goadapter.Flow

	debugger Debugger
	stepping bool
	// toResponse says that the user asked to pause at the response or error.
	toResponse bool
	// changed says that a listener changed a message. If none did, a large reply need not be scanned again.
	changed bool
}

func (f *Flow) record(record capture.Record) {
	record.Exchange = f.Exchange
	if f.Session != nil {
		record.Session = f.Session.Identity().ID
	}
	seq := f.Record(record)
	LogUnrecordedPanic(seq, record)
	if f.Exchange == capture.NewExchange {
		f.Exchange = seq
	}
}

// dispatch runs the listeners of an event, which they may change. It returns the failure that stopped them, if any.
// For an Error event, errorText goes into its record.
func (f *Flow) dispatch(ctx context.Context, event *Event, errorText string) (failure error) {
	var listeners []*Listener
	listeners, f.debugger = f.Table.snapshot(event.Name)
	event.flow = f
	event.Session = f.Session
	record := capture.Record{Kind: capture.KindEvent, Event: event.Name, Method: event.Method, Error: errorText}
	if event.Name == capture.EventRequest || event.Name == capture.EventNotification || isServerEvent(event.Name) {
		record.Client = f.Session.JSON()
	}
	f.record(record)
	f.traceEvent(event)

	if f.reachedResponse(event.Name) {
		listeners = append([]*Listener{replyStop(event.Name)}, listeners...)
	}
	for _, listener := range listeners {
		run := listenerRun{listener: listener, event: event.Name, skipped: true, notReached: true}
		if failure == nil && ctx.Err() == nil {
			run = f.runListener(ctx, listener, event)
			failure = run.stop
		}
		f.recordRun(run)
	}
	return failure
}

func (f *Flow) dispatchRequest(ctx context.Context, arrived jsonrpc.Message) (Event, error) {
	original := string(arrived.Raw)
	event := Event{Name: capture.EventRequest, Method: arrived.Method, Message: original}
	failure := f.dispatch(ctx, &event, "")
	event.Arrived = original
	event.Handled = event.Message
	return event, failure
}

// dispatchError runs the Error listeners on event.Message. If one fails, the error is sent as it was before that one.
func (f *Flow) dispatchError(ctx context.Context, event *Event, sent *jsonrpc.Error) {
	event.Name = capture.EventError
	_ = f.dispatch(ctx, event, fmt.Sprintf("%d %s", sent.Code, sent.Message))
}

// ListChanged dispatches a change of a list. A listener's failure is recorded, and has no other effect.
func (f *Flow) ListChanged(ctx context.Context, name capture.Event) {
	_ = f.dispatch(ctx, &Event{Name: name}, "")
	f.traceEnd(nil)
}

// Notification dispatches a notification, and passes it to handle unless a listener failed.
func (f *Flow) Notification(ctx context.Context, arrived jsonrpc.Message, handle func(jsonrpc.Message)) {
	event := Event{Name: capture.EventNotification, Method: arrived.Method, Message: string(arrived.Raw)}
	if err := f.dispatch(ctx, &event, ""); err == nil {
		handle(reparse(arrived, event.Message))
	}
	f.traceEnd(nil)
}

// Handler returns the result of a request.
type Handler func(ctx context.Context, request jsonrpc.Message) (rawjson.Value, error)

// Request takes a request through its events and its handler. It returns
// the reply, with the request's original id, or nil if ctx has ended.
func (f *Flow) Request(ctx context.Context, arrived jsonrpc.Message, handle Handler) []byte {
	event, failure := f.dispatchRequest(ctx, arrived)
	if failure != nil || ctx.Err() != nil {
		return f.finishUnhandled(ctx, arrived.ID, &event, failure)
	}
	result, failure := f.runHandler(ctx, reparse(arrived, event.Message), handle)
	if failure != nil || ctx.Err() != nil {
		if _, deliberate := errors.AsType[*jsonrpc.Error](failure); !deliberate {
			event.Cause = failure
		}
		return f.finish(ctx, arrived.ID, &event, failure)
	}
	return f.finishResult(ctx, arrived.ID, &event, result)
}

// finishUnhandled ends a request that its listeners stopped, with an answer or a failure.
func (f *Flow) finishUnhandled(ctx context.Context, id jsonrpc.ID, event *Event, stop error) []byte {
	if answered, ok := errors.AsType[*answer](stop); ok && ctx.Err() == nil {
		return f.finishResult(ctx, id, event, answered.result)
	}
	event.Cause = stop
	return f.finish(ctx, id, event, stop)
}

// finishResult dispatches a result. It returns the reply, or nil if ctx has ended.
func (f *Flow) finishResult(ctx context.Context, id jsonrpc.ID, event *Event, result rawjson.Value) []byte {
	event.Name = capture.EventResponse
	event.Message = string(jsonrpc.NewResult(id, result))
	failure := f.dispatch(ctx, event, "")
	event.Cause = failure
	return f.finish(ctx, id, event, failure)
}

// finish dispatches the failure, if there is one. It returns the reply, or nil if ctx has ended.
func (f *Flow) finish(ctx context.Context, id jsonrpc.ID, event *Event, failure error) []byte {
	if failure != nil && ctx.Err() == nil {
		sent := ProtocolError(failure)
		event.Message = string(jsonrpc.NewError(id, sent))
		f.dispatchError(ctx, event, sent)
	}
	var reply []byte
	if ctx.Err() == nil {
		reply = f.withID(id, event.Message)
	}
	f.traceEnd(reply)
	return reply
}

// withID undoes a listener's change to the message's id.
func (f *Flow) withID(id jsonrpc.ID, message string) []byte {
	raw := []byte(message)
	if f.changed && jsonrpc.ID(rawjson.Get(raw, "id")) != id {
		return rawjson.Set(raw, rawjson.Value(id), "id")
	}
	return raw
}

func (f *Flow) runHandler(ctx context.Context, request jsonrpc.Message, handle Handler) (rawjson.Value, error) {
	f.traceBeforeHandler()
	var result rawjson.Value
	began := time.Now()
	err := CatchPanic(func() (err error) {
		result, err = handle(ctx, request)
		return err
	})
	record := HandlerRecord(request.Method, began)
	if ctx.Err() != nil {
		record.Outcome = capture.OutcomeCancelled
	} else if err != nil {
		MarkFailed(&record, err)
	}
	f.traceHandler(record)
	f.record(record)
	return result, err
}

// HandlerRecord returns the record of a handler that ends now.
func HandlerRecord(method string, began time.Time) capture.Record {
	return capture.Record{Kind: capture.KindHandler, Method: method, DurationNS: new(int64(time.Since(began)))}
}

// reparse returns the message as the listeners left it, and parses it only if they changed it.
func reparse(arrived jsonrpc.Message, current string) jsonrpc.Message {
	if current == string(arrived.Raw) {
		return arrived
	}
	messages, _, _ := jsonrpc.Parse([]byte(current)) // Replace has parsed it before
	return messages[0]
}
