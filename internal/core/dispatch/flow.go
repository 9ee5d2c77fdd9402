package dispatch

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
)

// Flow takes one message through its events, on one goroutine.
type Flow struct {
	Table *Table
	// Record appends to the capture, and Exchange links what it appends.
	Record   func(capture.Record) int64
	Exchange int64
	Session  *Session
	// StepAside lets later messages go ahead of this one.
	StepAside func()

	debugger Debugger
	stepping bool
	// changed spares reading a large reply again that no listener touched.
	changed bool
}

func (f *Flow) record(record capture.Record) {
	record.Exchange = f.Exchange
	if f.Session != nil {
		record.Session = f.Session.Identity().ID
	}
	if seq := f.Record(record); f.Exchange == capture.NewExchange {
		f.Exchange = seq
	}
}

// Panic is a recovered panic.
type Panic struct {
	Text, Stack string
}

func (p *Panic) Error() string { return "panic: " + p.Text }

// guarded turns a panic into an error.
func guarded(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			// What comes before the panic itself is only this function.
			_, stack, _ := strings.Cut(string(debug.Stack()), "\npanic(")
			lines := strings.SplitN(stack, "\n", 3)
			err = &Panic{fmt.Sprint(value), lines[len(lines)-1]}
		}
	}()
	return work()
}

func noteFailure(record *capture.Record, err error) {
	record.Outcome, record.Error = capture.OutcomeFailed, err.Error()
	if panicked, ok := errors.AsType[*Panic](err); ok {
		record.Stack = panicked.Stack
	}
}

// dispatch runs the listeners of an event. It returns the event as they left
// it, and the failure that stopped them, if any.
func (f *Flow) dispatch(ctx context.Context, event Event, failure string) (Event, error) {
	var listeners []*Listener
	listeners, f.debugger = f.Table.listening(event.Name)
	event.flow, event.Session = f, f.Session
	opening := capture.Record{Kind: capture.KindEvent, Event: event.Name, Method: event.Method, Error: failure}
	if event.Name == capture.EventRequest || event.Name == capture.EventNotification {
		opening.Client = f.Session.JSON()
	}
	f.record(opening)

	var stopped error
	for _, listener := range listeners {
		record := capture.Record{
			Kind: capture.KindListener, Event: event.Name, Listener: listener.Name, Priority: listener.Priority, Source: listener.Source,
			Outcome: capture.OutcomeSkipped, DurationNS: new(int64),
		}
		if stopped == nil && ctx.Err() == nil {
			stopped = f.turn(ctx, listener, &event, &record)
		}
		f.record(record)
	}
	return event, stopped
}

// turn runs one listener on a copy of the event, and keeps its change only if it succeeds.
func (f *Flow) turn(ctx context.Context, listener *Listener, event *Event, record *capture.Record) error {
	own := new(*event)
	own.listener = listener
	began := time.Now()
	err := guarded(func() error {
		if f.debugger != nil && (f.stepping || f.Table.Switches(listener.Name).Breakpoint) {
			if err := own.Pause(ctx); err != nil {
				return err
			}
		}
		return listener.Run(ctx, own)
	})
	*record.DurationNS, record.Note = int64(time.Since(began)), strings.Join(own.notes, "\n")

	skipped := errors.Is(err, ErrSkip)
	switch {
	case own.held && ctx.Err() != nil:
		record.Outcome, record.Note = capture.OutcomeHeld, "The request was cancelled while it was held."
		return ctx.Err()
	case err != nil && !skipped:
		noteFailure(record, err)
		return err
	case own.Message != event.Message && !rawjson.Equal([]byte(own.Message), []byte(event.Message)):
		record.Outcome, record.Before, record.After = capture.OutcomeChanged, event.Message, own.Message
		event.Message, event.Method, f.changed = own.Message, own.Method, true
	case !skipped:
		record.Outcome = capture.OutcomeUnchanged
	}
	if own.held {
		record.Outcome = capture.OutcomeHeld
	}
	return nil
}

// Announce dispatches a change of a list. A failure is in the trace, and changes nothing.
func (f *Flow) Announce(ctx context.Context, name capture.Event) {
	_, _ = f.dispatch(ctx, Event{Name: name}, "")
}

// Notification dispatches a notification, and hands it to handle unless a listener failed.
func (f *Flow) Notification(ctx context.Context, arrived jsonrpc.Message, handle func(jsonrpc.Message)) {
	if event, err := f.dispatch(ctx, Event{Name: capture.EventNotification, Method: arrived.Method, Message: string(arrived.Raw)}, ""); err == nil {
		handle(reparse(arrived, event.Message))
	}
}

// Handler returns the result of a request.
type Handler func(ctx context.Context, request jsonrpc.Message) (rawjson.Value, error)

// Request takes a request through its events and its handler. It returns the one
// reply, under the id that the request came with, or nil if ctx has ended.
func (f *Flow) Request(ctx context.Context, arrived jsonrpc.Message, handle Handler) []byte {
	event, cause := f.dispatch(ctx, Event{Name: capture.EventRequest, Method: arrived.Method, Message: string(arrived.Raw)}, "")
	event.Arrived, event.Handled = string(arrived.Raw), event.Message
	failure := cause
	if failure == nil && ctx.Err() == nil {
		var result rawjson.Value
		if result, failure = f.handle(ctx, reparse(arrived, event.Message), handle); failure == nil && ctx.Err() == nil {
			event.Name, event.Message = capture.EventResponse, string(jsonrpc.NewResult(arrived.ID, result))
			event, failure = f.dispatch(ctx, event, "")
			cause = failure
		} else if _, onPurpose := errors.AsType[*jsonrpc.Error](failure); !onPurpose {
			cause = failure
		}
	}
	return f.conclude(ctx, arrived.ID, event, failure, cause)
}

// conclude dispatches the failure, if there is one, and returns the reply.
func (f *Flow) conclude(ctx context.Context, id jsonrpc.ID, event Event, failure, cause error) []byte {
	if failure != nil && ctx.Err() == nil {
		answer := protocolError(failure)
		event.Name, event.Message, event.Cause = capture.EventError, string(jsonrpc.NewError(id, answer)), cause
		event, _ = f.dispatch(ctx, event, fmt.Sprintf("%d %s", answer.Code, answer.Message)) // if one fails, the error goes as it stood
	}
	if ctx.Err() != nil {
		return nil
	}
	return f.under(id, event.Message)
}

// under returns a message with the id that it had before any listener.
func (f *Flow) under(id jsonrpc.ID, message string) []byte {
	raw := []byte(message)
	if f.changed && jsonrpc.ID(rawjson.Get(raw, "id")) != id {
		return rawjson.Set(raw, rawjson.Value(id), "id")
	}
	return raw
}

func (f *Flow) handle(ctx context.Context, request jsonrpc.Message, handle Handler) (result rawjson.Value, err error) {
	began := time.Now()
	err = guarded(func() (err error) {
		result, err = handle(ctx, request)
		return err
	})
	record := capture.Record{Kind: capture.KindHandler, Method: request.Method, DurationNS: new(int64(time.Since(began)))}
	if ctx.Err() != nil {
		record.Outcome = capture.OutcomeCancelled
	} else if err != nil {
		noteFailure(&record, err)
	}
	f.record(record)
	return result, err
}

func reparse(arrived jsonrpc.Message, now string) jsonrpc.Message {
	if now == string(arrived.Raw) {
		return arrived
	}
	messages, _, _ := jsonrpc.Parse([]byte(now)) // Replace has parsed it before
	return messages[0]
}

// protocolError keeps a panic's text from the client, since it may hold anything.
func protocolError(err error) *jsonrpc.Error {
	if chosen, ok := errors.AsType[*jsonrpc.Error](err); ok && (chosen.Data == nil || rawjson.Valid(chosen.Data)) {
		return chosen
	}
	if _, panicked := errors.AsType[*Panic](err); panicked {
		return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "Internal error"}
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
}
