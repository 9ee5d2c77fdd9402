package eventlog

import (
	"cmp"
	"slices"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
)

const (
	// maxNotable is how many of the latest exchanges with a notable step are remembered.
	maxNotable = 100
	// maxTallies is how many different listeners are listed.
	maxTallies = 2000
	maxSource  = 4 << 10
)

// Step is an event, a listener's run or the handler, within an exchange.
type Step struct {
	Position int64
	// Kind is KindHold for a listener at which the message is still paused.
	Kind     capture.Kind
	Event    capture.Event
	Listener string
	Priority int
	Outcome  capture.Outcome
	Changed  bool
	Reason   capture.Reason
	// ByUser says that it was done by hand, at a breakpoint.
	ByUser bool
	// Language is set if the step ran inside a traced server.
	Language string
	// Remark is the start of its error, or of what it logged.
	Remark string
	// Start counts from the start of the row.
	Start, Duration time.Duration
}

// Notable reports whether a listener changed the message, answered it, paused it or failed.
func (s Step) Notable() bool {
	listenerFailed := s.Kind == capture.KindListener && s.Outcome == capture.OutcomeFailed
	return s.Changed || s.Outcome == capture.OutcomeHeld || listenerFailed
}

// OwnTime is the step's duration, or zero if that includes a pause at a breakpoint.
func (s Step) OwnTime() time.Duration {
	if s.Outcome == capture.OutcomeHeld {
		return 0
	}
	return s.Duration
}

var eventTitles = map[capture.Event]string{
	capture.EventRequest:          "Request",
	capture.EventResponse:         "Response",
	capture.EventError:            "Error",
	capture.EventNotification:     "Notification",
	capture.EventToolsChanged:     "ToolListChanged",
	capture.EventResourcesChanged: "ResourceListChanged",
	capture.EventTemplatesChanged: "ResourceTemplateListChanged",
	capture.EventPromptsChanged:   "PromptListChanged",

	capture.EventServerRequest:      "ServerRequest",
	capture.EventServerNotification: "ServerNotification",
	capture.EventClientResponse:     "ClientResponse",
}

// EventTitle is an event's name as the library spells it.
func EventTitle(event capture.Event) string { return cmp.Or(eventTitles[event], string(event)) }

// Title names the step.
func (s Step) Title() string {
	switch s.Kind {
	case capture.KindEvent:
		return EventTitle(s.Event)
	case capture.KindHandler:
		return "handler"
	case capture.KindAdapter:
		return "no event"
	}
	return s.Listener
}

// OutcomeLabel is the step's outcome.
func (s Step) OutcomeLabel() string {
	switch {
	case s.Reason == capture.ReasonNotReached:
		return "not reached"
	case s.Outcome != capture.OutcomeHeld:
		return string(s.Outcome)
	case s.Changed:
		return "paused, changed"
	}
	return "paused"
}

// Tally is what one listener has done in a capture.
type Tally struct {
	Name     string
	Events   []capture.Event
	Priority int
	Source   string
	// Language is set for a listener inside a traced server.
	Language string
	// Runs does not count the times that it was skipped.
	Runs, Changes, Failures, Pauses int
	// Time sums the OwnTime of its runs.
	Time time.Duration
}

func isStep(kind capture.Kind) bool {
	switch kind {
	case capture.KindEvent, capture.KindListener, capture.KindHold, capture.KindHandler, capture.KindAdapter:
		return true
	}
	return false
}

func (t *table) newStep(entry *Entry, rowStart time.Time) Step {
	step := Step{
		Position: entry.position,
		Kind:     entry.Kind,
		Event:    capture.Event(t.safeLine(string(entry.Event))),
		Listener: t.safeLine(entry.Listener),
		Priority: entry.Priority,
		Outcome:  capture.Outcome(t.safeLine(string(entry.Outcome))),
		Changed:  entry.After != "",
		ByUser:   entry.ByUser,
		Reason:   capture.Reason(t.safeLine(string(entry.Reason))),
		Language: t.safeLine(entry.Language),
		Remark:   t.safeLine(cmp.Or(entry.Error, entry.Note)),
	}
	if entry.DurationNS != nil {
		step.Duration = time.Duration(*entry.DurationNS)
	}
	// A step is recorded when it ends.
	step.Start = max(0, entry.Time.Sub(rowStart)-step.Duration)
	if entry.Kind == capture.KindHold {
		step.Outcome = capture.OutcomeHeld
	}
	return step
}

func (t *table) addStep(index int, entry *Entry) {
	row := t.rowFields(index)
	step := t.newStep(entry, row.Time)
	row.traced = true
	row.Paused = entry.Kind == capture.KindHold
	row.Changed = row.Changed || step.Changed
	t.mu.Lock()
	defer t.mu.Unlock()
	t.markBusy(entry.Time)
	if _, known := eventTitles[step.Event]; known {
		t.dispatched[step.Event] = true
	}
	t.putStep(index, step)
	switch {
	case step.ByUser:
	case entry.Kind == capture.KindListener:
		t.addToTally(step, entry.Source)
	case entry.Kind == capture.KindHold:
		t.describeListener(step, entry.Source)
	}
	t.noteEventDispatched(step)
	t.hasOwnSteps = t.hasOwnSteps || step.Language == ""
	t.traced = true
	if (step.Notable() || entry.Stack != "") && !slices.Contains(t.notable, row.Seq) {
		// Clip makes append copy, since State shares the slice.
		t.notable = append(slices.Clip(t.notable[max(0, len(t.notable)-maxNotable+1):]), row.Seq)
	}
	if row.Kind == capture.KindEvent {
		row.Summary = human.Count(len(t.appendSteps(nil, index))-1, "listener")
	}
	t.put(index, &row)
}

// describeListener returns the tally of a step's listener, brought up to date. Past maxTallies, it is not kept.
func (t *table) describeListener(step Step, source string) *Tally {
	at := slices.IndexFunc(t.tallies, func(tally Tally) bool {
		return tally.Name == step.Listener && tally.Language == step.Language
	})
	if at < 0 && len(t.tallies) >= maxTallies {
		return new(Tally)
	}
	if at < 0 {
		at = len(t.tallies)
		t.tallies = append(t.tallies, Tally{Name: step.Listener, Language: step.Language})
	}
	tally := &t.tallies[at]
	tally.Priority = step.Priority
	tally.Source = human.Line(source, maxSource)
	if step.Event != "" && !slices.Contains(tally.Events, step.Event) {
		tally.Events = append(slices.Clip(tally.Events), step.Event)
	}
	return tally
}

func (t *table) addToTally(step Step, source string) {
	tally := t.describeListener(step, source)
	tally.Time += step.OwnTime()
	switch step.Outcome {
	case capture.OutcomeFailed:
		tally.Failures++
	case capture.OutcomeHeld:
		tally.Pauses++
	}
	if step.Outcome != capture.OutcomeSkipped {
		tally.Runs++
	}
	if step.Changed {
		tally.Changes++
	}
}
