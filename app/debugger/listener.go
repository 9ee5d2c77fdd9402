package debugger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcploupe/app/editor"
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
	// Condition is the breakpoint's, in jq, or "".
	Condition string
}

// CanDisable is false for a listener inside a traced server, which only its own code controls.
func (l Listener) CanDisable() bool { return l.Rule != nil || l.InGo }

// Subtitle says what the listener handles and does, such as "Request · set".
func (l Listener) Subtitle() string {
	var events []string
	for _, event := range l.Events {
		events = append(events, eventlog.EventTitle(event))
	}
	if len(events) == len(dispatch.HandlerEvents()) {
		events = []string{"all events"}
	}
	description := editor.ShortName(l.Source)
	if l.Rule != nil {
		description = l.Rule.Actions()
	} else if l.InGo {
		description = "Go"
	}
	if l.Language != "" {
		// The place matters most, and a middleware's events are always the same.
		return human.Line(description+" · "+strings.Join(events, ", "), 200)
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

// byPriority puts a tap's listeners, which have no language, before those inside the server.
func byPriority(listeners []Listener) []Listener {
	slices.SortStableFunc(listeners, func(a, b Listener) int {
		return cmp.Or(cmp.Compare(a.Language, b.Language), cmp.Compare(b.Priority, a.Priority))
	})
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
	for _, tally := range tallies {
		if tally.Language != "" {
			listeners = append(listeners, d.withBreakpoint(Listener{Tally: tally, Enabled: true}))
		}
	}
	rules, _ := d.rules() // FileError reports it
	for _, one := range rules {
		listener := d.row(tallies, one.Name, one.On, one.Priority, one.Source)
		listener.Rule = one
		listener.Enabled = one.IsEnabled()
		listeners = append(listeners, listener)
	}
	return byPriority(listeners)
}

func (d *Debugger) row(tallies []eventlog.Tally, name string, on capture.Event, priority int, source string) Listener {
	var listener Listener
	isOwn := func(tally eventlog.Tally) bool { return tally.Name == name && tally.Language == "" }
	if at := slices.IndexFunc(tallies, isOwn); at >= 0 {
		listener.Tally = tallies[at]
	}
	listener.Name = name
	listener.Events = []capture.Event{on}
	listener.Priority = priority
	listener.Source = source
	return d.withBreakpoint(listener)
}

func (d *Debugger) withBreakpoint(listener Listener) Listener {
	switches := d.table.Switches(listener.Name)
	listener.Breakpoint = switches.Breakpoint
	listener.Condition = conditionOf(switches)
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
