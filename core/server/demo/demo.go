// Package demo is the local server: something to try the inspector and listeners on.
package demo

import (
	"context"
	_ "embed"
	"errors"
	"sync/atomic"

	"mcploupe/core/event"
	"mcploupe/core/event/rule"
	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/internal/core/about"
)

// Name is how the server introduces itself.
const Name = "mcploupe-demo"

// ExampleListeners is a listeners file in which every listener is disabled.
//
//go:embed listeners.json
var ExampleListeners []byte

// Demo is the local server with its listeners.
type Demo struct {
	*server.Server
	Listeners *rule.Table

	// events counts what the listener "audit" has seen.
	events atomic.Int64
}

// New returns the local server.
func New(options ...server.Option) *Demo {
	events := event.NewDispatcher()
	info := schema.Implementation{Name: Name, Title: "Local server", Version: about.Version}
	const instructions = "A server to experiment on. " +
		"Call a tool, and see in the timeline what each listener did to the call."
	options = append(options, server.WithDispatcher(events), server.WithInstructions(instructions))
	d := &Demo{Server: server.New(info, options...), Listeners: (*rule.Table)(events)}
	d.audit(events)
	if err := errors.Join(d.addTools(), d.addResources(), d.addPrompts()); err != nil {
		panic(err) // the definitions are our own
	}
	return d
}

// audit adds a Go listener that only observes.
func (d *Demo) audit(events *event.Dispatcher) {
	const name = "audit"
	first := event.Priority(100)
	count := func(context.Context) error {
		d.events.Add(1)
		return nil
	}
	events.OnRequest(name, func(ctx context.Context, _ *event.Request) error { return count(ctx) }, first)
	events.OnResponse(name, func(ctx context.Context, _ *event.Response) error { return count(ctx) }, first)
	events.OnError(name, func(ctx context.Context, _ *event.Error) error { return count(ctx) }, first)
	events.OnNotification(name, func(ctx context.Context, _ *event.Notification) error { return count(ctx) }, first)
	events.OnToolListChanged(name, count, first)
	events.OnResourceListChanged(name, count, first)
	events.OnResourceTemplateListChanged(name, count, first)
	events.OnPromptListChanged(name, count, first)
}
