package eventlog

import (
	"cmp"
	"slices"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
)

// keptNotable is how many of the latest rows with something to see are remembered.
const keptNotable = 100

// Step is an event, a listener's turn or the handler, within an exchange.
type Step struct {
	Position int64
	// Kind is KindHold for a listener at which the message still waits.
	Kind     capture.Kind
	Event    capture.Event
	Listener string
	Priority int
	Outcome  capture.Outcome
	Changed  bool
	// Remark is the start of its error, or of what it logged.
	Remark string
	// Start counts from the start of the row.
	Start, Duration time.Duration
}

// Notable reports a step that did something to the message.
func (s Step) Notable() bool {
	return s.Changed || s.Outcome == capture.OutcomeHeld || s.Outcome == capture.OutcomeFailed && s.Kind == capture.KindListener
}

// EventTitle is an event's name as the library spells it.
func EventTitle(event capture.Event) string {
	titles := map[capture.Event]string{
		capture.EventRequest: "Request", capture.EventResponse: "Response", capture.EventError: "Error", capture.EventNotification: "Notification",
		capture.EventToolsChanged: "ToolListChanged", capture.EventResourcesChanged: "ResourceListChanged",
		capture.EventTemplatesChanged: "ResourceTemplateListChanged", capture.EventPromptsChanged: "PromptListChanged",
	}
	return cmp.Or(titles[event], string(event))
}

// Title names the step.
func (s Step) Title() string {
	switch s.Kind {
	case capture.KindEvent:
		return EventTitle(s.Event)
	case capture.KindHandler:
		return "handler"
	}
	return s.Listener
}

// OutcomeLabel is the step's outcome.
func (s Step) OutcomeLabel() string {
	if s.Outcome == capture.OutcomeHeld && s.Changed {
		return "held, changed"
	}
	return string(s.Outcome)
}

// Tally is what one listener has done in a capture.
type Tally struct {
	Name     string
	Events   []capture.Event
	Priority int
	Source   string
	// Runs leaves out the turns that it skipped.
	Runs, Changes, Failures, Pauses int
}

func isStep(kind capture.Kind) bool {
	return kind == capture.KindEvent || kind == capture.KindListener || kind == capture.KindHold || kind == capture.KindHandler
}

func (t *table) addStep(index int, entry *Entry) {
	row := t.head(index)
	step := Step{
		Position: entry.position, Kind: entry.Kind, Event: capture.Event(t.line(string(entry.Event))), Listener: t.line(entry.Listener), Priority: entry.Priority,
		Outcome: capture.Outcome(t.line(string(entry.Outcome))), Changed: entry.After != "", Remark: t.line(cmp.Or(entry.Error, entry.Note)),
		Duration: time.Duration(*cmp.Or(entry.DurationNS, new(int64))),
	}
	step.Start = max(0, entry.Time.Sub(row.Time)-step.Duration)
	if entry.Kind == capture.KindHold {
		step.Outcome = capture.OutcomeHeld
	}
	row.traced, row.Paused, row.Changed = true, entry.Kind == capture.KindHold, row.Changed || step.Changed
	t.lockAt(entry)
	defer t.mu.Unlock()
	if t.putStep(index, step); entry.Kind == capture.KindListener {
		t.count(step, entry.Source)
	}
	t.traced = true
	if (step.Notable() || entry.Stack != "") && !slices.Contains(t.notable, row.Seq) {
		t.notable = append(slices.Clip(t.notable[max(0, len(t.notable)-keptNotable+1):]), row.Seq)
	}
	if row.Kind == capture.KindEvent {
		row.Summary = human.Count(len(t.appendSteps(nil, index))-1, "listener")
	}
	t.put(index, &row)
}

func (t *table) count(step Step, source string) {
	at := slices.IndexFunc(t.tallies, func(tally Tally) bool { return tally.Name == step.Listener })
	if at < 0 {
		at, t.tallies = len(t.tallies), append(t.tallies, Tally{Name: step.Listener})
	}
	tally := &t.tallies[at]
	tally.Priority, tally.Source = step.Priority, t.line(source)
	if !slices.Contains(tally.Events, step.Event) {
		tally.Events = append(slices.Clip(tally.Events), step.Event)
	}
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
