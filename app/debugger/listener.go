package debugger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcploupe/app/eventlog"
	"mcploupe/core/capture"
	"mcploupe/core/event/rule"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/dispatch"
)

// Listener is a row of the listeners panel.
type Listener struct {
	// Tally has the listener's name, events and priority as they are now, and its counts so far.
	eventlog.Tally
	// Rule is nil unless the listener comes from the listeners file.
	Rule *rule.Rule
	// InGo says that it is a Go function of the local server.
	InGo       bool
	Enabled    bool
	Breakpoint bool
}

// Subtitle says what the listener handles and does, such as "Request · set".
func (l Listener) Subtitle() string {
	var events []string
	for _, event := range l.Events {
		events = append(events, eventlog.EventTitle(event))
	}
	if len(events) == len(dispatch.Events()) {
		events = []string{"all events"}
	}
	description := l.Source
	if l.Rule != nil {
		description = l.Rule.Actions()
	} else if l.InGo {
		description = "Go"
	}
	return human.Line(strings.Join(events, ", ")+" · "+description, 200)
}

// Index returns the position of the listener with a name, or -1.
func Index(listeners []Listener, name string) int {
	return slices.IndexFunc(listeners, func(listener Listener) bool { return listener.Name == name })
}

// Recorded returns the listeners that have run in a capture, in the order in which they run.
func Recorded(tallies []eventlog.Tally) []Listener {
	var listeners []Listener
	for _, tally := range tallies {
		listeners = append(listeners, Listener{Tally: tally, Enabled: true})
	}
	return byPriority(listeners)
}

func byPriority(listeners []Listener) []Listener {
	slices.SortStableFunc(listeners, func(a, b Listener) int { return cmp.Compare(b.Priority, a.Priority) })
	return listeners
}

// Listeners returns the server's listeners in the order in which they run, with their counts from tallies.
func (d *Debugger) Listeners(tallies []eventlog.Tally) []Listener {
	var listeners []Listener
	for _, function := range d.table.Listeners() {
		if function.Rule {
			continue
		}
		// One function that listens to several events is one row.
		if last := len(listeners) - 1; last >= 0 && listeners[last].Name == function.Name {
			listeners[last].Events = append(listeners[last].Events, function.On)
			continue
		}
		listener := d.row(tallies, function.Name, function.On, function.Priority, function.Source)
		listener.InGo = true
		listener.Enabled = !d.table.Switches(function.Name).Disabled
		listeners = append(listeners, listener)
	}
	rules, _ := d.File.Rules() // FileError reports it
	for _, one := range rules {
		listener := d.row(tallies, one.Name, one.On, one.Priority, one.Source)
		listener.Rule = one
		listener.Enabled = one.IsEnabled()
		listeners = append(listeners, listener)
	}
	return byPriority(listeners)
}

func (d *Debugger) row(tallies []eventlog.Tally, name string, on capture.Event, priority int, source string) Listener {
	listener := Listener{Breakpoint: d.table.Switches(name).Breakpoint}
	if at := slices.IndexFunc(tallies, func(tally eventlog.Tally) bool { return tally.Name == name }); at >= 0 {
		listener.Tally = tallies[at]
	}
	listener.Name = name
	listener.Events = []capture.Event{on}
	listener.Priority = priority
	listener.Source = source
	return listener
}

// UnusedName returns a name for a new listener.
func (d *Debugger) UnusedName() string {
	listeners := d.Listeners(nil)
	for number := 1; ; number++ {
		name := fmt.Sprint("listener-", number)
		if Index(listeners, name) < 0 {
			return name
		}
	}
}
