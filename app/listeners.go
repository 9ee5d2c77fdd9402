package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"mcploupe/app/eventlog"
	"mcploupe/core/capture"
	"mcploupe/core/event/rule"
	"mcploupe/internal/base/files"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/dispatch"
)

// Listener is a line of the listeners panel.
type Listener struct {
	// Tally has its name, events and priority as they are now, and its counts so far.
	eventlog.Tally
	// Rule is nil for a listener in Go, or one known only from a capture.
	Rule           *rule.Rule
	Enabled, Break bool
}

// Subtitle says what it hears and does, such as "Request · set".
func (l Listener) Subtitle(live bool) string {
	var events []string
	for _, event := range l.Events {
		events = append(events, eventlog.EventTitle(event))
	}
	if len(events) == len(dispatch.Events()) {
		events = []string{"every event"}
	}
	does := l.Source
	if l.Rule != nil {
		does = l.Rule.Actions()
	} else if live {
		does = "Go"
	}
	return human.Line(strings.Join(events, ", ")+" · "+does, 200)
}

// Listeners returns the listeners in the order in which they run. Of a capture,
// only those that have had a turn are known.
func (s *Server) Listeners() (listeners []Listener) {
	tallies := s.Log.Tallies()
	if s.Debugger == nil {
		for _, tally := range tallies {
			listeners = append(listeners, Listener{Tally: tally, Enabled: true})
		}
	} else {
		listeners = s.Debugger.listeners(tallies)
	}
	slices.SortStableFunc(listeners, func(a, b Listener) int { return cmp.Compare(b.Priority, a.Priority) })
	return listeners
}

func (d *Debugger) listeners(tallies []eventlog.Tally) (listeners []Listener) {
	table := d.table
	add := func(name string, on capture.Event, priority int, source string, spec *rule.Rule) {
		if last := len(listeners) - 1; spec == nil && last >= 0 && listeners[last].Name == name {
			listeners[last].Events = append(listeners[last].Events, on)
			return
		}
		switches := table.Switches(name)
		listener := Listener{Rule: spec, Enabled: spec == nil && !switches.Disabled || spec != nil && spec.IsEnabled(), Break: switches.Breakpoint}
		if at := slices.IndexFunc(tallies, func(tally eventlog.Tally) bool { return tally.Name == name }); at >= 0 {
			listener.Tally = tallies[at]
		}
		listener.Name, listener.Events, listener.Priority, listener.Source = name, []capture.Event{on}, priority, source
		listeners = append(listeners, listener)
	}
	for _, listener := range table.Listeners() {
		if !listener.Rule {
			add(listener.Name, listener.On, listener.Priority, listener.Source, nil)
		}
	}
	rules, _ := d.File.Rules()
	for _, spec := range rules {
		add(spec.Name, spec.On, spec.Priority, spec.Source, spec)
	}
	return listeners
}

// SetEnabled switches a listener on or off: a rule in its file, and one in Go until the server stops.
func (d *Debugger) SetEnabled(listener Listener, on bool) {
	if listener.Rule == nil {
		d.table.SetSwitches(listener.Name, dispatch.Switches{Disabled: !on, Breakpoint: listener.Break})
		d.owner.app.changed()
		return
	}
	spec := listener.Rule.Spec
	if spec.Enabled = nil; !on {
		spec.Enabled = new(false)
	}
	d.change(listener.Name, &spec)
}

// SetBreak holds every message that reaches a listener, until the server stops.
func (d *Debugger) SetBreak(name string, on bool) {
	switches := d.table.Switches(name)
	switches.Breakpoint = on
	d.table.SetSwitches(name, switches)
	if d.link != nil {
		d.link.SetBreakpoint(name, on)
	}
	d.owner.app.changed()
}

// MovePast gives a rule the priority that puts it just before or after its neighbour.
func (d *Debugger) MovePast(listener, neighbour Listener, before bool) {
	spec := listener.Rule.Spec
	if spec.Priority = neighbour.Priority - 1; before {
		spec.Priority = neighbour.Priority + 1
	}
	d.change(listener.Name, &spec)
}

// Remove takes a rule out of the file.
func (d *Debugger) Remove(name string) { d.change(name, nil) }

func (d *Debugger) change(name string, spec *rule.Spec) {
	if err := d.Save(name, spec); err != nil {
		d.owner.app.Report("The listeners file was not changed", err)
	}
}

// Save writes a rule to the file in place of the one of that name, or with no
// name as a new one. It takes effect at once.
func (d *Debugger) Save(name string, spec *rule.Spec) error {
	defer d.owner.app.changed()
	text, err := files.Read(d.File.Path, files.MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = []byte("{\n  \"version\": 1,\n  \"listeners\": [\n  ]\n}\n"), nil
	}
	if err == nil {
		text, err = rule.Edit(d.File.Path, text, name, spec)
	}
	if err == nil {
		err = files.WriteBytes(d.File.Path, text)
	}
	if err == nil {
		_, err = d.File.Load()
	}
	return err
}

// FreshName returns a name that no listener has.
func (d *Debugger) FreshName() string {
	for number := 1; ; number++ {
		name := fmt.Sprint("listener-", number)
		if !slices.ContainsFunc(d.listeners(nil), func(listener Listener) bool { return listener.Name == name }) {
			return name
		}
	}
}
