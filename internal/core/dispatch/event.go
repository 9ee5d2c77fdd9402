package dispatch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
)

// ErrSkip is what a listener returns to say that the event was not for it.
var ErrSkip = errors.New("the listener does not apply")

// Event is one listener's view of an event. Messages are strings, so that only Replace can change them.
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
	// shared is the event of which this is one listener's copy.
	shared *Event
	paused bool
	notes  []string
}

// Replace sets the message. The new one must be of the kind that the event carries.
func (e *Event) Replace(raw []byte) error {
	message, err := ParseReplacement(e.Name, raw)
	if err != nil {
		return err
	}
	e.Message = string(message.Raw)
	if message.Kind != jsonrpc.Response {
		e.Method = message.Method
	}
	return nil
}

// ParseReplacement checks a replacement for the message of an event, and puts it on one line.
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
	switch event {
	case capture.EventRequest, capture.EventServerRequest:
		return message, requireKind(message, jsonrpc.Request, "a request, with a method and an id")
	case capture.EventNotification, capture.EventServerNotification:
		return message, requireKind(message, jsonrpc.Notification, "a notification, with a method and no id")
	}
	return message, requireKind(message, jsonrpc.Response, "a result or an error")
}

func requireKind(message jsonrpc.Message, kind jsonrpc.Kind, description string) error {
	if message.Kind != kind {
		return errors.New("the new message must be " + description)
	}
	return nil
}

// Note adds a line to the listener's record.
func (e *Event) Note(text string) { e.notes = append(e.notes, text) }

// Header returns the headers of the HTTP request that carried the client's message, or nil.
func (e *Event) Header() http.Header { return e.flow.Header }

// Values returns the values that the listeners and the handler of one message share.
func (e *Event) Values() *sync.Map { return &e.flow.Values }

// Delay waits, and lets later messages go ahead meanwhile.
func (e *Event) Delay(ctx context.Context, duration time.Duration) error {
	e.flow.Yield()
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
