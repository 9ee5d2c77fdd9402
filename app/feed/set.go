package feed

import (
	"slices"

	"mcploupe/app/catalog"
	"mcploupe/app/connection"
	"mcploupe/app/runs"
	"mcploupe/app/ui"
)

// Set has a feed for each of a server's events that the user has looked at.
type Set struct {
	ui         *ui.Thread
	connection *connection.Connection
	runner     *runs.Runner
	feeds      map[string]*Feed
}

// NewSet returns a set with no subscriptions.
func NewSet(thread *ui.Thread, conn *connection.Connection, runner *runs.Runner) *Set {
	return &Set{ui: thread, connection: conn, runner: runner, feeds: map[string]*Feed{}}
}

// Of returns an event's feed.
func (s *Set) Of(event *catalog.Item) *Feed {
	if s.feeds[event.Key] == nil {
		s.feeds[event.Key] = &Feed{ui: s.ui, connection: s.connection}
	}
	return s.feeds[event.Key]
}

// Running reports whether an event is subscribed to.
func (s *Set) Running(event *catalog.Item) bool {
	feed := s.feeds[event.Key]
	return feed != nil && feed.Running()
}

// Mode returns the mode in which an event is or would be subscribed to, or "" if it offers none that can be used.
func (s *Set) Mode(event *catalog.Item) Mode {
	modes, err := Modes(event.Badges)
	if err != nil {
		return ""
	}
	return modes[max(0, slices.Index(modes, s.Of(event).Mode))]
}

// Subscribe subscribes to an event from now on, with the arguments in its form.
func (s *Set) Subscribe(event *catalog.Item) {
	if s.Mode(event) == "" {
		return
	}
	arguments, use, err := event.Form().Resolved()
	if err != nil {
		s.Of(event).warn("Invalid JSON in the arguments: " + err.Error())
		return
	}
	s.runner.MaskVariables(use.Names)
	s.Of(event).subscribe(Subscription{Name: event.Key, Arguments: arguments, Mode: s.Mode(event)})
}

// Resume subscribes again from the last cursor, so that the server replays what happened meanwhile.
func (s *Set) Resume(event *catalog.Item) {
	feed := s.Of(event)
	asked := feed.last
	asked.Mode = s.Mode(event)
	feed.subscribe(asked)
}
