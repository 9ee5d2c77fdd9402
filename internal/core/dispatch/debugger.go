package dispatch

import (
	"context"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
)

// Pause describes a message that is paused at a listener.
type Pause struct {
	Exchange int64         `json:"exchange"`
	Event    capture.Event `json:"event"`
	Listener string        `json:"listener"`
	Method   string        `json:"method"`
	Message  string        `json:"message"`
}

// Decision is how a paused message continues. The zero value continues unchanged.
type Decision struct {
	// Step pauses again at the next listener.
	Step bool `json:"step,omitzero"`
	// Message replaces the message, unless it is nil.
	Message []byte `json:"message,omitzero"`
	// Fail makes the listener fail, unless it is nil.
	Fail *jsonrpc.Error `json:"fail,omitzero"`
}

// Debugger waits for the user's decision on a paused message. It returns early when ctx ends.
type Debugger func(ctx context.Context, pause Pause) Decision

// shouldPause reports whether the message stops before a listener, for a breakpoint or a step.
func (f *Flow) shouldPause(listener *Listener) bool {
	return f.debugger != nil && (f.stepping || f.Table.Switches(listener.Name).Breakpoint)
}

// pause records that a message is paused, and waits for the debugger. Later messages go ahead meanwhile.
func (f *Flow) pause(ctx context.Context, listener *Listener, event *Event) Decision {
	f.Yield()
	f.record(capture.Record{Kind: capture.KindHold, Event: event.Name, Listener: listener.Name, Priority: listener.Priority})
	decision := f.debugger(ctx, Pause{
		Exchange: f.Exchange,
		Event:    event.Name,
		Listener: listener.Name,
		Method:   event.Method,
		Message:  event.Message,
	})
	f.stepping = decision.Step
	return decision
}

// Pause waits for the debugger, if one is attached, and applies its decision. A listener pauses at most once.
func (e *Event) Pause(ctx context.Context) error {
	if e.flow.debugger == nil || e.paused {
		return nil
	}
	e.paused = true
	decision := e.flow.pause(ctx, e.listener, e)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case decision.Fail != nil:
		return decision.Fail
	case decision.Message != nil:
		return e.Replace(decision.Message)
	}
	return nil
}
