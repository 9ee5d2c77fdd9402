package timeline

import (
	"cmp"
	"slices"
	"strings"

	"mcploupe/app/eventlog"
	"mcploupe/core/capture"
)

// WhySkipped says why the listener at a step did not run, or returns "" if it did.
func WhySkipped(steps []eventlog.Step, index int) string {
	step := steps[index]
	switch {
	case step.Outcome != capture.OutcomeSkipped:
		return ""
	case step.Reason == capture.ReasonNotReached:
		return cmp.Or(whoStopped(steps[:index], step.Event), "the chain had ended")
	}
	return cmp.Or(step.Remark, "its condition did not match")
}

func endsChain(step eventlog.Step) bool {
	failed := step.Outcome == capture.OutcomeFailed && step.Reason != capture.ReasonOnlyObserves
	return failed || step.Outcome == capture.OutcomeAnswered
}

// followsUserAction reports whether a step is the end of a pause at which the user acted. The action is recorded first.
func followsUserAction(steps []eventlog.Step, index int) bool {
	return index > 0 && steps[index-1].ByUser
}

// nameAndOutcome is such as "auth failed".
func nameAndOutcome(step eventlog.Step) string { return step.Listener + " " + string(step.Outcome) }

// whoStopped names the listener that ended an event's chain, such as "auth failed", or returns "".
func whoStopped(steps []eventlog.Step, event capture.Event) string {
	for i, step := range slices.Backward(steps) {
		endedByHand := followsUserAction(steps, i) && endsChain(steps[i-1])
		if endedByHand || step.Kind != capture.KindListener || step.Event != event || step.Outcome == capture.OutcomeSkipped {
			continue
		}
		if endsChain(step) {
			return nameAndOutcome(step)
		}
		return step.Listener + " stopped the chain"
	}
	return ""
}

// WhyNotRun says why a listener did not run in an exchange, or returns "" if it ran. Earlier names the listeners before it.
func WhyNotRun(row eventlog.Row, listener eventlog.Tally, enabled bool, earlier []string) string {
	isOwn := func(step eventlog.Step) bool {
		return step.Listener == listener.Name && step.Language == listener.Language
	}
	ran := func(step eventlog.Step) bool { return isOwn(step) && step.Outcome != capture.OutcomeSkipped }
	isItsEvent := func(step eventlog.Step) bool {
		return step.Kind == capture.KindEvent && slices.Contains(listener.Events, step.Event)
	}
	// This is for a listener that has no record of not being reached.
	endedChain := func(step eventlog.Step) bool {
		cameBefore := step.ByUser || slices.Contains(earlier, step.Listener)
		return cameBefore && endsChain(step) && slices.Contains(listener.Events, step.Event)
	}
	skipped := slices.IndexFunc(row.Steps, isOwn)
	stopper := slices.IndexFunc(row.Steps, endedChain)
	switch {
	case slices.ContainsFunc(row.Steps, ran):
		return ""
	case skipped >= 0 && row.Steps[skipped].Reason == capture.ReasonNotReached:
		return "it was not reached, because " + WhySkipped(row.Steps, skipped)
	case skipped >= 0:
		return WhySkipped(row.Steps, skipped)
	case !enabled:
		return "it is switched off"
	case stopper >= 0:
		return "it was not reached, because " + nameAndOutcome(row.Steps[stopper])
	case row.Status == eventlog.Pending || row.Paused:
		return "the exchange has not reached it yet"
	case !slices.ContainsFunc(row.Steps, isItsEvent):
		return "no " + eventTitles(listener.Events) + " event was dispatched"
	case listener.Language != "":
		return "the server did not call it for this message"
	}
	return "it was switched off or not yet added at the time"
}

func eventTitles(events []capture.Event) string {
	titles := make([]string, len(events))
	for i, event := range events {
		titles[i] = eventlog.EventTitle(event)
	}
	return strings.Join(titles, " or ")
}
