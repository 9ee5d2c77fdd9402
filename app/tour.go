package app

import (
	"slices"

	"mcploupe/core/capture"
	"mcploupe/core/event/rule"
	"mcploupe/core/schema"
)

// TourStep is an offer to a newcomer: one click that shows a listener at work.
type TourStep struct {
	Text, Button string
	Do           func()
}

// Tour returns the next thing to show on a tap with no listeners, or on the local server if its example
// listeners are still there and the user has not yet seen them act.
func (s *Server) Tour() (TourStep, bool) {
	if s.Debugger == nil || s.Debugger.tourEnded {
		return TourStep{}, false
	}
	listeners := s.Listeners()
	if s.Tap != nil {
		hold := rule.Spec{Name: "hold calls", On: capture.EventRequest, When: `$method == "tools/call"`, Break: true}
		return TourStep{"The client's next call then waits here, for you to edit.", "Hold tool calls", func() { s.Debugger.change("", &hold) }},
			len(listeners) == 0 && !s.Tap.Ended
	}
	for _, step := range []struct{ listener, text, button string }{
		{"shout", "Each message goes past the listeners on the right.", "See one change a call"},
		{"look", "That was shout. A listener can also stop a call.", "Hold a call at a breakpoint"},
	} {
		at := slices.IndexFunc(listeners, func(listener Listener) bool { return listener.Name == step.listener })
		if at < 0 || listeners[at].Enabled && listeners[at].Runs == 0 && step.listener == "look" {
			break
		}
		if listener := listeners[at]; listener.Runs == 0 {
			return TourStep{step.text, step.button, func() {
				s.Debugger.SetEnabled(listener, true)
				s.Send(schema.MethodCallTool, `{"name":"echo","arguments":{"message":"hello"}}`)
			}}, true
		}
	}
	return TourStep{}, false
}

// EndTour makes no more offers until the server is next started.
func (d *Debugger) EndTour() {
	d.tourEnded = true
	d.owner.app.changed()
}
