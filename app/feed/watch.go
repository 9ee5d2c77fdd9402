// Package feed subscribes to a server's events, by push or by poll.
package feed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// Mode is a way in which events are delivered.
type Mode string

// The modes that need no public address.
const (
	Push Mode = "push"
	Poll Mode = "poll"
)

const (
	// minPollInterval is the floor for nextPollMs, and defaultPollInterval stands in for a missing one.
	minPollInterval     = time.Second
	defaultPollInterval = 5 * time.Second
	// maxInterval keeps a server's number of milliseconds from overflowing.
	maxInterval = 24 * time.Hour
	// pageInterval is the pause before a poll that hasMore asks for.
	pageInterval = 20 * time.Millisecond
)

const missedEvents = "Events were missed: the server no longer has all those after the cursor."

// Modes returns the modes that can be used among those that an event offers, push first. With none, the error says why.
func Modes(offered []string) ([]Mode, error) {
	modes := slices.DeleteFunc([]Mode{Push, Poll}, func(mode Mode) bool { return !slices.Contains(offered, string(mode)) })
	switch {
	case len(modes) > 0:
		return modes, nil
	case slices.Contains(offered, "webhook"):
		return nil, errors.New("this event is delivered only by webhook, which needs a public address")
	}
	return nil, errors.New("this event offers neither push nor poll delivery")
}

// Subscription says what to watch.
type Subscription struct {
	Name      string
	Arguments rawjson.Value
	Mode      Mode
	// Cursor is the position to continue from. Nil means now.
	Cursor rawjson.Value
}

// Update is an occurrence, or a sentence about the subscription. Exactly one field is set.
type Update struct {
	// Occurrence is as the server sent it.
	Occurrence rawjson.Value
	Status     string
	Warning    string
}

// watcher is the state of one call of Watch.
type watcher struct {
	Subscription
	server *client.Client
	report func(Update)
}

// Watch reports updates, on its own goroutine, until ctx or the server ends the subscription.
// It returns the cursor to continue from, and an error unless ctx ended or the server closed the stream in good order.
func Watch(ctx context.Context, server *client.Client, asked Subscription, report func(Update)) (rawjson.Value, error) {
	w := &watcher{Subscription: asked, server: server, report: report}
	watch := w.push
	if asked.Mode == Poll {
		watch = w.poll
	}
	err := watch(ctx)
	if ctx.Err() != nil {
		err = nil
	}
	return w.Cursor, err
}

func (w *watcher) params() json.RawMessage {
	params := rawjson.Object{{Name: "name", Value: rawjson.Quote(w.Name)}}
	return params.With("arguments", w.Arguments).With("cursor", w.Cursor).Raw()
}

// advance takes the cursor of a message. Null means that the server cannot replay.
func (w *watcher) advance(message rawjson.Object) {
	switch cursor := message.Get("cursor"); rawjson.Kind(cursor) {
	case '"':
		w.Cursor = slices.Clone(cursor)
	case 'n':
		w.Cursor = nil
	}
}

func (w *watcher) reportGap(message rawjson.Object) {
	if rawjson.Kind(message.Get("truncated")) == 't' {
		w.report(Update{Warning: missedEvents})
	}
}

func (w *watcher) poll(ctx context.Context) error {
	for first := true; ctx.Err() == nil; first = false {
		raw, err := w.server.Send(ctx, schema.MethodPollEvents, w.params())
		if err != nil {
			return err
		}
		result := rawjson.Members(raw)
		events := result.Get("events")
		if rawjson.Kind(events) != '[' {
			return &client.Error{
				Kind:    client.ErrRequest,
				Summary: "The result of events/poll is malformed",
				Detail:  "Its events are " + rawjson.Describe(events) + ", not an array.",
				Hint:    "Check that the server returns an empty array when there are no events.",
			}
		}
		if first {
			w.report(Update{Status: fmt.Sprintf("Subscribed by poll, every %s.", pollInterval(result))})
		}
		w.reportGap(result)
		occurrences := rawjson.Elements(events)
		for _, occurrence := range occurrences {
			w.report(Update{Occurrence: slices.Clone(occurrence)})
		}
		before := w.Cursor
		w.advance(result)
		wait := pollInterval(result)
		progressed := len(occurrences) > 0 || !slices.Equal(before, w.Cursor)
		if progressed && rawjson.Kind(result.Get("hasMore")) == 't' {
			wait = pageInterval
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
	return nil
}

func pollInterval(result rawjson.Object) time.Duration {
	return max(minPollInterval, milliseconds(result.Get("nextPollMs"), defaultPollInterval))
}

func milliseconds(raw rawjson.Value, fallback time.Duration) time.Duration {
	var count *float64
	err := rawjson.Decode(raw, &count)
	if err != nil || count == nil || *count < 0 {
		return fallback
	}
	return time.Duration(min(*count, float64(maxInterval.Milliseconds()))) * time.Millisecond
}

// Summary returns an occurrence's time and its data, on one line.
func Summary(occurrence rawjson.Value) (timestamp, data string) {
	members := rawjson.Members(occurrence)
	return members.Text("timestamp"), string(rawjson.Compact(members.Get("data")))
}

// Fault says what is wrong with an occurrence, or returns "".
func Fault(occurrence rawjson.Value) string {
	members := rawjson.Members(occurrence)
	for _, name := range []string{"eventId", "name", "timestamp"} {
		if members.Text(name) == "" {
			return "The occurrence has no " + name + "."
		}
	}
	if data := members.Get("data"); rawjson.Kind(data) != '{' {
		return "The occurrence's data is " + rawjson.Describe(data) + ", not an object."
	}
	return ""
}
