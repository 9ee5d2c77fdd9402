package feed

import (
	"slices"

	"mcploupe/app/catalog"
	"mcploupe/app/connection"
	"mcploupe/app/ui"
	"mcploupe/internal/base/human"
)

// Set has a feed for each of a server's events that the user has looked at.
type Set struct {
	ui         *ui.Thread
	connection *connection.Connection
	events     *catalog.Catalog
	feeds      map[string]*Feed
}

// NewSet returns a set with no subscriptions.
func NewSet(thread *ui.Thread, conn *connection.Connection, events *catalog.Catalog) *Set {
	s := &Set{ui: thread, connection: conn, events: events, feeds: map[string]*Feed{}}
	events.OnListed = s.dropUnlisted
	return s
}

// dropUnlisted ends the feeds of events that have left the list, since the user can neither see nor stop them.
func (s *Set) dropUnlisted() {
	for name, feed := range s.feeds {
		if s.events.Find(name) != nil {
			continue
		}
		if feed.Running() {
			feed.Unsubscribe()
			shown := human.Line(s.connection.Settings.Secrets.Text(name), 80)
			s.ui.Announce("Unsubscribed from " + shown + ": the server no longer lists this event")
		}
		delete(s.feeds, name)
	}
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
	arguments, err := event.ResolvedArguments()
	if err != nil {
		s.Of(event).warn("Invalid JSON in the arguments: " + err.Error())
		return
	}
	s.Of(event).subscribe(Subscription{Name: event.Key, Arguments: arguments, Mode: s.Mode(event)})
}

// Resume subscribes again from the last cursor, so that the server replays what happened meanwhile.
func (s *Set) Resume(event *catalog.Item) {
	feed := s.Of(event)
	asked := feed.last
	asked.Mode = s.Mode(event)
	feed.subscribe(asked)
}
