// Package dispatch runs listeners in order and traces what each did. Package
// event is its typed face; servers, jq rules and the debugger use it directly.
package dispatch

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"mcploupe/core/capture"
)

// Events lists the events in the order in which they are offered.
func Events() []capture.Event {
	return []capture.Event{
		capture.EventRequest, capture.EventResponse, capture.EventError, capture.EventNotification,
		capture.EventToolsChanged, capture.EventResourcesChanged, capture.EventTemplatesChanged, capture.EventPromptsChanged,
	}
}

// HasMessage reports whether an event carries a message. List changes do not.
func HasMessage(event capture.Event) bool { return slices.Index(Events(), event) < 4 }

// Listener is a function that hears one event. It does not change once added.
type Listener struct {
	Name     string
	On       capture.Event
	Priority int
	// Source is the file and line where it was defined.
	Source string
	// Rule says that it comes from a listeners file.
	Rule bool
	Run  func(context.Context, *Event) error
}

// Table holds the listeners. The zero value has none. It is safe for concurrent use.
type Table struct {
	mu    sync.Mutex
	added []*Listener
	// ordered is replaced, never changed, so that a dispatch under way keeps its own.
	ordered     map[capture.Event][]*Listener
	off, breaks map[string]bool
	debugger    Debugger
	standIn     StandIn
}

func (t *Table) change(edit func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	edit()
	t.ordered = map[capture.Event][]*Listener{}
	for _, listener := range t.inOrder() {
		if listener.Rule || !t.off[listener.Name] {
			t.ordered[listener.On] = append(t.ordered[listener.On], listener)
		}
	}
}

func (t *Table) inOrder() []*Listener {
	return slices.SortedStableFunc(slices.Values(t.added), func(a, b *Listener) int { return cmp.Compare(b.Priority, a.Priority) })
}

// Add adds a listener, and returns the function that removes it.
func (t *Table) Add(listener *Listener) (remove func()) {
	t.change(func() { t.added = append(t.added, listener) })
	return func() {
		t.change(func() { t.added = slices.DeleteFunc(t.added, func(other *Listener) bool { return other == listener }) })
	}
}

// SetRules replaces, in one step, all the listeners that come from a file.
func (t *Table) SetRules(rules []*Listener) {
	t.change(func() {
		t.added = append(slices.DeleteFunc(t.added, func(listener *Listener) bool { return listener.Rule }), rules...)
	})
}

// Listeners returns all listeners in the order in which they run, also those switched off.
func (t *Table) Listeners() []*Listener {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.inOrder()
}

// Switches are what a debugger has set for the listeners of one name.
type Switches struct {
	// Disabled is for Go listeners. A rule is switched off in its file.
	Disabled   bool
	Breakpoint bool
}

// Switches returns the switches for a name.
func (t *Table) Switches(name string) Switches {
	t.mu.Lock()
	defer t.mu.Unlock()
	return Switches{t.off[name], t.breaks[name]}
}

// SetSwitches sets the switches for a name.
func (t *Table) SetSwitches(name string, switches Switches) {
	t.change(func() {
		if t.off == nil {
			t.off, t.breaks = map[string]bool{}, map[string]bool{}
		}
		t.off[name], t.breaks[name] = switches.Disabled, switches.Breakpoint
	})
}

// Attach gives held messages somewhere to wait. Without a debugger none is held.
func (t *Table) Attach(debugger Debugger) { t.change(func() { t.debugger = debugger }) }

// Empty reports whether no listener would run.
func (t *Table) Empty() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.ordered) == 0
}

func (t *Table) listening(event capture.Event) ([]*Listener, Debugger) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.ordered[event], t.debugger
}
