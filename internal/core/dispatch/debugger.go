package dispatch

import (
	"context"
	"strings"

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
	// Language is set if the listener runs inside a traced server.
	Language string `json:"language,omitzero"`
	// Refused says why a traced server rejected RefusedMessage, an edit of the message.
	Refused        string `json:"refused,omitzero"`
	RefusedMessage string `json:"refusedMessage,omitzero"`
	// TakesResult and TakesToResponse say that those members of a Decision work here.
	TakesResult     bool `json:"takesResult,omitzero"`
	TakesToResponse bool `json:"takesToResponse,omitzero"`
	// AtResponse says that Decision.ToResponse paused the message, before any listener.
	AtResponse bool `json:"atResponse,omitzero"`
}

// Decision is how a paused message continues. The zero value continues unchanged.
type Decision struct {
	// Step pauses again at the next listener.
	Step bool `json:"step,omitzero"`
	// ToResponse pauses again at the request's response or error.
	ToResponse bool `json:"toResponse,omitzero"`
	// Result answers the request without its handler, unless it is nil.
	Result []byte `json:"result,omitzero"`
	// Message replaces the message, unless it is nil.
	Message []byte `json:"message,omitzero"`
	// Fail makes the listener fail, unless it is nil.
	Fail *jsonrpc.Error `json:"fail,omitzero"`
}

// Debugger waits for the user's decision on a paused message. It returns early when ctx ends.
type Debugger func(ctx context.Context, pause Pause) Decision

// shouldPause reports whether the message stops before a listener, for a breakpoint or a step.
// A condition that fails counts as true, so that the mistake is seen.
func (f *Flow) shouldPause(ctx context.Context, listener *Listener, event *Event) bool {
	if f.debugger == nil {
		return false
	}
	switches := f.Table.Switches(listener.Name)
	if f.stepping || !switches.Breakpoint {
		return f.stepping
	}
	if listener.Matches != nil && !listener.Matches(ctx, event) {
		return false
	}
	matches, err := switches.Condition.IsTrue(ctx, event.Input())
	if err != nil {
		event.Note("The breakpoint's condition " + err.Error())
		return true
	}
	return matches
}

// recordPause records that a message is paused, and describes it for the debugger.
func (f *Flow) recordPause(listener *Listener, event *Event) Pause {
	f.record(capture.Record{
		Kind:     capture.KindHold,
		Event:    event.Name,
		Listener: listener.Name,
		ByUser:   listener.user,
		Priority: listener.Priority,
		Source:   listener.Source,
		Note:     strings.Join(event.notes, "\n"),
		Before:   event.Message,
	})
	return Pause{Exchange: f.Exchange, Event: event.Name, Listener: listener.Name, Method: event.Method, Message: event.Message}
}

// pause waits for the debugger. Later messages go ahead meanwhile.
func (f *Flow) pause(ctx context.Context, listener *Listener, event *Event) Decision {
	f.Yield()
	pause := f.recordPause(listener, event)
	pause.TakesResult = CanAnswer(event.Name)
	// The reply to a server's request has a flow of its own.
	pause.TakesToResponse = event.Name == capture.EventRequest
	pause.AtResponse = listener.user
	decision := f.debugger(ctx, pause)
	f.setStepping(decision)
	return decision
}

// setStepping keeps a step to the response pending across the breakpoints on its way.
func (f *Flow) setStepping(decision Decision) {
	f.stepping = decision.Step
	f.toResponse = f.toResponse || decision.ToResponse
}

// reachedResponse reports, once, that a step to the response has arrived.
func (f *Flow) reachedResponse(event capture.Event) bool {
	if !f.toResponse || CanAnswer(event) || f.debugger == nil {
		return false
	}
	f.toResponse = false
	return true
}

// Pause waits for the debugger, if one is attached, and applies its decision. A listener pauses at most once.
func (e *Event) Pause(ctx context.Context) error {
	if e.flow.debugger == nil || e.paused {
		return nil
	}
	e.paused = true
	decision := e.flow.pause(ctx, e.listener, e)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return e.apply(decision)
}
