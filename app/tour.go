package app

import (
	"slices"

	"mcploupe/core/schema"
)

// TourStep is an offer to a newcomer: one click that shows a listener at work.
type TourStep struct {
	Text, Button string
	Do           func()
}

// Tour returns the next thing to show on the local server, if its example
// listeners are still there and the user has not yet seen them act.
func (s *Server) Tour() (TourStep, bool) {
	if s.Local == nil || s.Local.tourEnded {
		return TourStep{}, false
	}
	listeners := s.Listeners()
	for _, step := range []struct{ listener, text, button string }{
		{"shout", "Every message to this server goes past the listeners on the right.", "See one change a call"},
		{"look", "The listener shout changed that call. A listener can also stop one.", "Hold a call at a breakpoint"},
	} {
		at := slices.IndexFunc(listeners, func(listener Listener) bool { return listener.Name == step.listener })
		if at < 0 || listeners[at].Enabled && listeners[at].Runs == 0 && step.listener == "look" {
			break
		}
		if listener := listeners[at]; listener.Runs == 0 {
			return TourStep{step.text, step.button, func() {
				s.Local.SetEnabled(listener, true)
				s.Send(schema.MethodCallTool, `{"name":"echo","arguments":{"message":"hello"}}`)
			}}, true
		}
	}
	return TourStep{}, false
}

// EndTour makes no more offers until the local server is next started.
func (l *Local) EndTour() {
	l.tourEnded = true
	l.owner.app.changed()
}
