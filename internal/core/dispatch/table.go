// Package dispatch runs listeners in order, pauses messages for a debugger, and records what each listener did.
// Package event is its public, typed API; servers, jq rules and the debugger use it directly.
package dispatch

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"mcploupe/core/capture"
)

// Events lists the events in the order in which the user sees them.
func Events() []capture.Event { return append(HandlerEvents(), ServerEvents()...) }

// HandlerEvents lists the events that are always dispatched. A traced server has only these.
func HandlerEvents() []capture.Event {
	return []capture.Event{
		capture.EventRequest, capture.EventResponse, capture.EventError, capture.EventNotification,
		capture.EventToolsChanged, capture.EventResourcesChanged, capture.EventTemplatesChanged, capture.EventPromptsChanged,
	}
}

// HasMessage reports whether an event carries a message. List changes do not.
func HasMessage(event capture.Event) bool {
	switch event {
	case capture.EventToolsChanged, capture.EventResourcesChanged,
		capture.EventTemplatesChanged, capture.EventPromptsChanged:
		return false
	}
	return true
}

// Listener is a function that runs on one event. It must not be changed once added.
type Listener struct {
	Name     string
	On       capture.Event
	Priority int
	// Source is the file and line where it was defined.
	Source string
	// FullSource is Source with the file's whole path, if that is known.
	FullSource string
	// Rule says that it comes from a listeners file.
	Rule bool
	Run  func(context.Context, *Event) error
	// Matches, if set, says whether Run would act on an event. A breakpoint pauses only where it would.
	Matches func(context.Context, *Event) bool

	// user marks the pause of Step to the response, which is no listener of the table.
	user bool
}

// Table holds the listeners. The zero value has none. It is safe for concurrent use.
type Table struct {
	mu    sync.Mutex
	added []*Listener
	// ordered is replaced, never changed, so that a dispatch under way keeps its own.
	ordered  map[capture.Event][]*Listener
	switches map[string]Switches
	debugger Debugger
	override Override
	tracer   func(Sent)
}

// change runs an edit under the lock, and then sorts the enabled listeners by event.
func (t *Table) change(edit func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	edit()
	t.ordered = map[capture.Event][]*Listener{}
	for _, listener := range t.inOrder() {
		if listener.Rule || !t.switches[listener.Name].Disabled {
			t.ordered[listener.On] = append(t.ordered[listener.On], listener)
		}
	}
}

func (t *Table) inOrder() []*Listener {
	highestFirst := func(a, b *Listener) int { return cmp.Compare(b.Priority, a.Priority) }
	return slices.SortedStableFunc(slices.Values(t.added), highestFirst)
}

// Add adds a listener, and returns the function that removes it.
func (t *Table) Add(listener *Listener) (remove func()) {
	t.change(func() { t.added = append(t.added, listener) })
	return func() {
		t.change(func() {
			t.added = slices.DeleteFunc(t.added, func(other *Listener) bool { return other == listener })
		})
	}
}

// SetRules replaces, in one step, all the listeners that come from a file.
func (t *Table) SetRules(rules []*Listener) {
	t.change(func() {
		t.added = slices.DeleteFunc(t.added, func(listener *Listener) bool { return listener.Rule })
		t.added = append(t.added, rules...)
	})
}

// Listeners returns all listeners in the order in which they run, including disabled ones.
func (t *Table) Listeners() []*Listener {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.inOrder()
}

// Switches are what a debugger has set for the listeners of one name.
type Switches struct {
	// Disabled applies to Go listeners. A rule is disabled in its file.
	Disabled   bool
	Breakpoint bool
	// Condition limits the breakpoint to some messages. It may be nil.
	Condition *Expression
}

// Switches returns the switches for a name.
func (t *Table) Switches(name string) Switches {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.switches[name]
}

// SetSwitches sets the switches for a name.
func (t *Table) SetSwitches(name string, switches Switches) {
	t.change(func() {
		if t.switches == nil {
			t.switches = map[string]Switches{}
		}
		t.switches[name] = switches
	})
}

// Attach sets the debugger, or removes it if that is nil. With no debugger, nothing pauses.
func (t *Table) Attach(debugger Debugger) { t.change(func() { t.debugger = debugger }) }

// Empty reports whether no listener would run.
func (t *Table) Empty() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.ordered) == 0
}

// snapshot returns the enabled listeners of an event, and the debugger.
func (t *Table) snapshot(event capture.Event) ([]*Listener, Debugger) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.ordered[event], t.debugger
}
