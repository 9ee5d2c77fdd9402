package event

import (
	"encoding/json"
	"net/http"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
)

// Message is the text of a whole JSON-RPC message. Being a string, it can be
// changed only through an event's setter.
type Message string

// Get returns the value at a path of keys and array indexes, or nil.
func (m Message) Get(path ...string) json.RawMessage { return rawjson.Get([]byte(m), path...) }

// Text returns the string at a path, or "".
func (m Message) Text(path ...string) string { return rawjson.Text(m.Get(path...)) }

// With returns the message with a value at a path of keys and array indexes, and all else as it was.
// A nil value removes the member or element, and an index just past the end appends.
// If an array on the path has no such index, the message is returned unchanged.
func (m Message) With(value json.RawMessage, path ...string) Message {
	if value == nil && m.Get(path...) == nil {
		return m
	}
	changed, ok := setAt([]byte(m), value, path)
	if !ok {
		return m
	}
	return Message(changed)
}

// WithText is With for a string.
func (m Message) WithText(text string, path ...string) Message {
	return m.With(rawjson.Quote(text), path...)
}

// base is what all events with a message have. An event is valid only until its listener returns.
type base struct{ event *dispatch.Event }

// Method returns the method of the request or notification, as it stands.
func (b base) Method() string { return b.event.Method }

// Session returns the session that the message came in.
func (b base) Session() *Session { return (*Session)(b.event.Session) }

// Scope returns the values of this request or notification, for a RequestKey.
func (b base) Scope() *Scope { return (*Scope)(b.event.Values()) }

// Header returns a copy of the headers of the HTTP request that carried the client's message, or nil if none did.
func (b base) Header() http.Header { return b.event.Header().Clone() }

// Log adds a line to the listener's step in the timeline. The client does not get it.
func (b base) Log(text string) { b.event.Note(text) }

// Request is dispatched for every request.
type Request struct{ base }

// Request returns the request as the listeners before have left it.
func (e *Request) Request() Message { return Message(e.event.Message) }

// SetRequest replaces the request. The handler is chosen from the replacement,
// and the reply goes out under the original id all the same.
func (e *Request) SetRequest(request Message) error { return e.event.Replace([]byte(request)) }

// reply is what Response and Error have in common.
type reply struct{ base }

// Request returns the request as it was handled.
func (r reply) Request() Message { return Message(r.event.Handled) }

// OriginalRequest returns the request as it arrived.
func (r reply) OriginalRequest() Message { return Message(r.event.Arrived) }

// Response is dispatched when a handler has succeeded.
type Response struct{ reply }

// Response returns the response as the listeners before have left it.
func (e *Response) Response() Message { return Message(e.event.Message) }

// SetResponse replaces the response.
func (e *Response) SetResponse(response Message) error { return e.event.Replace([]byte(response)) }

// Error is dispatched when a handler or a listener has failed.
type Error struct{ reply }

// ErrorResponse returns the error response as the listeners before have left it.
func (e *Error) ErrorResponse() Message { return Message(e.event.Message) }

// SetError replaces the error response.
func (e *Error) SetError(response Message) error { return e.event.Replace([]byte(response)) }

// Cause returns the Go error or the panic behind the failure. It is nil where
// the handler returned a *schema.Error on purpose.
func (e *Error) Cause() error { return e.event.Cause }

// Notification is dispatched for every notification from a client.
type Notification struct{ base }

// Notification returns the notification as the listeners before have left it.
func (e *Notification) Notification() Message { return Message(e.event.Message) }

// SetNotification replaces the notification.
func (e *Notification) SetNotification(notification Message) error {
	return e.event.Replace([]byte(notification))
}
