package app

import (
	"mcploupe/app/connection"
	"mcploupe/app/debugger"
	"mcploupe/app/source"
	"mcploupe/core/capture"
	"mcploupe/core/event/rule"
	"mcploupe/core/schema"
	"mcploupe/internal/core/adapters"
)

// TourStep is an offer to a newcomer: one click that shows a listener at work.
type TourStep struct {
	Text, Button string
	Do           func()
}

// Tour returns the next step to offer, or nil.
func (e *Entry) Tour() *TourStep {
	switch {
	case e.tourDismissed:
		return nil
	case e.Kind() == source.KindTap:
		return e.tapTour()
	case e.Kind() == source.KindLocal:
		return e.localTour()
	case e.CanTrace():
		return e.tracingTour()
	}
	return nil
}

// DismissTour makes no more offers while the entry is open.
func (e *Entry) DismissTour() {
	e.tourDismissed = true
	e.ui.Changed()
}

// tracingTour offers tracing for a command that looks traceable.
func (e *Entry) tracingTour() *TourStep {
	server := e.Client.Settings.Target
	language := adapters.LanguageOf(server.Command, server.Args)
	if server.Trace || language == "" {
		return nil
	}
	return &TourStep{
		Text:   "Restarts this " + adapters.Title(language) + " server, to show and pause its listeners, middleware and handlers.",
		Button: "Trace listeners",
		Do:     func() { e.Client.Connection.SetTracing(true) },
	}
}

// tapTour offers a first breakpoint on a tap that has no listeners.
func (e *Entry) tapTour() *TourStep {
	if e.State() != connection.Connected || e.Debugger().File == nil || len(e.Listeners()) > 0 {
		return nil
	}
	pauseCalls := rule.Spec{Name: "pause calls", On: capture.EventRequest, When: `$method == "tools/call"`, Break: true}
	return &TourStep{
		Text:   "The client's next tool call will pause here, so that you can edit it.",
		Button: "Pause tool calls",
		Do:     func() { e.Debugger().Add(pauseCalls) },
	}
}

// localTour offers to run the example listeners "shout" and "look", until each has run.
func (e *Entry) localTour() *TourStep {
	listeners := e.Listeners()
	shout := debugger.Index(listeners, "shout")
	look := debugger.Index(listeners, "look")
	switch {
	case shout < 0:
		return nil
	case listeners[shout].Runs == 0:
		return &TourStep{
			Text:   "Every message passes through the listeners on the right.",
			Button: "Run the listener demo",
			Do:     func() { e.callEchoThrough(listeners[shout]) },
		}
	case look >= 0 && listeners[look].Runs == 0 && !listeners[look].Enabled:
		return &TourStep{
			Text:   `The "shout" listener changed this call. A listener can also pause a call.`,
			Button: "Try a breakpoint",
			Do:     func() { e.callEchoThrough(listeners[look]) },
		}
	}
	return nil
}

func (e *Entry) callEchoThrough(listener debugger.Listener) {
	e.Debugger().SetEnabled(listener, true)
	e.Client.Custom.Send(schema.MethodCallTool, `{"name":"echo","arguments":{"message":"hello"}}`)
}
