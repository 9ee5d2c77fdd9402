package dispatch

import (
	"context"
	"errors"

	"mcploupe/core/capture"
	"mcploupe/internal/base/rawjson"
)

// UserName is the listener in the record of what the user did at a breakpoint.
const UserName = "you"

// userStop is a failure or an answer by hand. It has its own record, so the listener is not blamed for it.
type userStop struct{ error }

func (s userStop) Unwrap() error { return s.error }

// replyStop is where Step to the response pauses. It runs before the event's listeners.
func replyStop(event capture.Event) *Listener {
	pause := func(ctx context.Context, e *Event) error { return e.Pause(ctx) }
	return &Listener{Name: UserName, On: event, Run: pause, user: true}
}

// apply carries out the user's decision, and records it as the user's.
func (e *Event) apply(decision Decision) error {
	var stop error
	switch {
	case decision.Fail != nil:
		stop = decision.Fail
	case decision.Result != nil:
		stop = e.Respond(decision.Result)
	case decision.Message != nil:
		stop = e.applyEdit(decision.Message)
	}
	if stop == nil {
		return nil
	}
	e.flow.recordUserStop(e.Name, stop)
	return userStop{stop}
}

// applyEdit also changes the event itself, so that the listener's own change is measured from the edit.
func (e *Event) applyEdit(message []byte) error {
	before := e.Message
	if err := e.Replace(message); err != nil {
		return err
	}
	if e.flow.recordUserEdit(e.Name, before, e.Message) {
		e.shared.Message = e.Message
		e.shared.Method = e.Method
		e.flow.changed = true
	}
	return nil
}

func userRecord(event capture.Event) capture.Record {
	return capture.Record{Kind: capture.KindListener, Event: event, Listener: UserName, ByUser: true, DurationNS: new(int64(0))}
}

// recordUserEdit reports whether the edit changed anything. If it did not, nothing is recorded.
func (f *Flow) recordUserEdit(event capture.Event, before, after string) bool {
	if rawjson.Equal([]byte(before), []byte(after)) {
		return false
	}
	record := userRecord(event)
	record.Outcome = capture.OutcomeChanged
	record.Before = before
	record.After = after
	f.record(record)
	return true
}

func (f *Flow) recordUserStop(event capture.Event, stop error) {
	record := userRecord(event)
	if answered, ok := errors.AsType[*answer](stop); ok {
		record.Outcome = capture.OutcomeAnswered
		record.After = answered.response
	} else {
		MarkFailed(&record, stop)
	}
	f.record(record)
}
