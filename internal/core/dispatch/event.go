package dispatch

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
)

// ErrSkip is what a listener returns to say that the event was not for it.
var ErrSkip = errors.New("the listener does not apply")

// Event is one listener's view of an event. Messages are strings, so that
// nothing can be changed but through Replace.
type Event struct {
	Name    capture.Event
	Method  string
	Session *Session
	Message string
	// Arrived and Handled are the request before and after the Request event.
	Arrived, Handled string
	// Cause is the Go error or panic behind an Error event, if there is one.
	Cause error

	flow     *Flow
	listener *Listener
	held     bool
	notes    []string
}

// Replace sets the message, if the new one can take the old one's place.
func (e *Event) Replace(raw []byte) error {
	message, err := ParseReplacement(e.Name, raw)
	if err != nil {
		return err
	}
	if e.Message = string(message.Raw); message.Kind != jsonrpc.Response {
		e.Method = message.Method
	}
	return nil
}

// ParseReplacement reads a replacement for the message of an event, and puts it on one line.
func ParseReplacement(event capture.Event, raw []byte) (jsonrpc.Message, error) {
	if err := rawjson.Check(raw); err != nil {
		return jsonrpc.Message{}, fmt.Errorf("the new message is not JSON: %w", err)
	}
	if strings.ContainsAny(string(raw), "\r\n") {
		raw = rawjson.Compact(raw)
	}
	messages, batch, err := jsonrpc.Parse(raw)
	if err != nil || batch {
		return jsonrpc.Message{}, fmt.Errorf("the new message is %s, not a JSON-RPC message", rawjson.Describe(raw))
	}
	message := messages[0]
	if message.Malformed != "" {
		return message, errors.New("the new message is malformed: " + message.Malformed)
	}
	want, name := jsonrpc.Response, "a result or an error"
	switch event {
	case capture.EventRequest:
		want, name = jsonrpc.Request, "a request, with a method and an id"
	case capture.EventNotification:
		want, name = jsonrpc.Notification, "a notification, with a method and no id"
	}
	if message.Kind != want {
		return message, errors.New("the new message must be " + name)
	}
	return message, nil
}

// Note adds a line to the listener's record.
func (e *Event) Note(text string) { e.notes = append(e.notes, text) }

// Delay waits, and lets later messages go ahead meanwhile.
func (e *Event) Delay(ctx context.Context, duration time.Duration) error {
	e.flow.StepAside()
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Pause is a message that waits at a listener.
type Pause struct {
	Exchange int64         `json:"exchange"`
	Event    capture.Event `json:"event"`
	Listener string        `json:"listener"`
	Method   string        `json:"method"`
	Message  string        `json:"message"`
}

// Decision is how a held message goes on.
type Decision struct {
	// Step holds it again at the next listener.
	Step bool `json:"step,omitzero"`
	// Message replaces it, unless it is nil.
	Message []byte `json:"message,omitzero"`
	// Fail fails the listener, unless it is nil.
	Fail *jsonrpc.Error `json:"fail,omitzero"`
}

// Debugger decides on a held message. It returns early when ctx ends.
type Debugger func(ctx context.Context, hold Pause) Decision

// Pause waits for the debugger, if there is one. A listener holds a message at most once.
func (e *Event) Pause(ctx context.Context) error {
	flow := e.flow
	if flow.debugger == nil || e.held {
		return nil
	}
	e.held = true
	flow.StepAside()
	flow.record(capture.Record{Kind: capture.KindHold, Event: e.Name, Listener: e.listener.Name, Priority: e.listener.Priority})
	decision := flow.debugger(ctx, Pause{flow.Exchange, e.Name, e.listener.Name, e.Method, e.Message})
	switch flow.stepping = decision.Step; {
	case ctx.Err() != nil:
		return ctx.Err()
	case decision.Fail != nil:
		return decision.Fail
	case decision.Message != nil:
		return e.Replace(decision.Message)
	}
	return nil
}
