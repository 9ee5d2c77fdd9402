// Package event lets listeners see and change what a server receives and sends.
//
// Listeners run one after the other, highest priority first and then in the
// order added, on the goroutine that handles the message. Each sees what the one
// before left. docs/listeners.md says what happens when one fails.
package event

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"

	"mcploupe/core/capture"
	"mcploupe/internal/core/dispatch"
)

// ErrSkip is what a listener may return to say that the event was not for it.
// It is not a failure: the timeline shows the listener as skipped.
var ErrSkip = dispatch.ErrSkip

// Panic is what Error.Cause returns after a handler or a listener has panicked.
type Panic = dispatch.Panic

// Dispatcher holds listeners. They may be added and removed while a server runs.
type Dispatcher dispatch.Table

// NewDispatcher returns a dispatcher with no listeners.
func NewDispatcher() *Dispatcher { return new(Dispatcher) }

// Option is a setting of a listener.
type Option func(*options)

type options struct{ priority int }

// Priority makes a listener run before those with a lower one. The default is 0.
func Priority(priority int) Option { return func(o *options) { o.priority = priority } }

type runFunc = func(context.Context, *dispatch.Event) error

// add must be called directly from an On method, whose caller it records as the listener's source.
func (d *Dispatcher) add(name string, on capture.Event, settings []Option, run runFunc) (remove func()) {
	var chosen options
	for _, option := range settings {
		option(&chosen)
	}
	_, file, line, _ := runtime.Caller(2)
	source := fmt.Sprintf("%s/%s:%d", filepath.Base(filepath.Dir(file)), filepath.Base(file), line)
	listener := &dispatch.Listener{Name: name, On: on, Priority: chosen.priority, Source: source, Run: run}
	listener.FullSource = fmt.Sprintf("%s:%d", file, line)
	return (*dispatch.Table)(d).Add(listener)
}

// OnRequest listens to every request, before a handler is chosen. If the
// listener returns an error, the request fails. A *schema.Error is sent to the client as it is.
func (d *Dispatcher) OnRequest(
	name string, listen func(context.Context, *Request) error, options ...Option,
) (remove func()) {
	return d.add(name, capture.EventRequest, options, func(ctx context.Context, e *dispatch.Event) error {
		return listen(ctx, &Request{base{e}})
	})
}

// OnResponse listens to every successful response, before it is sent.
func (d *Dispatcher) OnResponse(
	name string, listen func(context.Context, *Response) error, options ...Option,
) (remove func()) {
	return d.add(name, capture.EventResponse, options, func(ctx context.Context, e *dispatch.Event) error {
		return listen(ctx, &Response{reply{base{e}}})
	})
}

// OnError listens to every error response, before it is sent.
func (d *Dispatcher) OnError(
	name string, listen func(context.Context, *Error) error, options ...Option,
) (remove func()) {
	return d.add(name, capture.EventError, options, func(ctx context.Context, e *dispatch.Event) error {
		return listen(ctx, &Error{reply{base{e}}})
	})
}

// OnNotification listens to every notification from a client, before it is acted on.
func (d *Dispatcher) OnNotification(
	name string, listen func(context.Context, *Notification) error, options ...Option,
) (remove func()) {
	return d.add(name, capture.EventNotification, options, func(ctx context.Context, e *dispatch.Event) error {
		return listen(ctx, &Notification{base{e}})
	})
}

func withoutData(listen func(context.Context) error) runFunc {
	return func(ctx context.Context, _ *dispatch.Event) error { return listen(ctx) }
}

// OnToolListChanged listens to each tool that is added, overwritten or removed after start-up.
func (d *Dispatcher) OnToolListChanged(
	name string, listen func(context.Context) error, options ...Option,
) (remove func()) {
	return d.add(name, capture.EventToolsChanged, options, withoutData(listen))
}

// OnResourceListChanged is OnToolListChanged for resources.
func (d *Dispatcher) OnResourceListChanged(
	name string, listen func(context.Context) error, options ...Option,
) (remove func()) {
	return d.add(name, capture.EventResourcesChanged, options, withoutData(listen))
}

// OnResourceTemplateListChanged is OnToolListChanged for resource templates.
func (d *Dispatcher) OnResourceTemplateListChanged(
	name string, listen func(context.Context) error, options ...Option,
) (remove func()) {
	return d.add(name, capture.EventTemplatesChanged, options, withoutData(listen))
}

// OnPromptListChanged is OnToolListChanged for prompts.
func (d *Dispatcher) OnPromptListChanged(
	name string, listen func(context.Context) error, options ...Option,
) (remove func()) {
	return d.add(name, capture.EventPromptsChanged, options, withoutData(listen))
}
