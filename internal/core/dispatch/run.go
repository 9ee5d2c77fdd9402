package dispatch

import (
	"context"
	"errors"
	"strings"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/base/rawjson"
)

// listenerRun is what one listener did to one event.
type listenerRun struct {
	listener *Listener
	event    capture.Event
	duration time.Duration
	ended    time.Time
	// message is the event's message afterwards.
	message string
	notes   []string
	// skipped says that the listener returned ErrSkip, or with notReached that it was not run.
	skipped, notReached bool
	paused              bool
	// answered says that after is the listener's own response.
	answered bool
	// before and after are set only if the message was changed.
	before, after string
	// err is the listener's own failure.
	err error
	// harmless says that err stops nothing.
	harmless bool
	// stop ends the listeners that follow: a failure, an answer or a cancellation.
	stop error
	// cancelled says that stop is the cancellation of a paused request.
	cancelled bool
}

// runListener runs one listener on a copy of the event, and keeps its change only if it succeeds.
func (f *Flow) runListener(ctx context.Context, listener *Listener, event *Event) listenerRun {
	view := new(*event)
	view.listener = listener
	view.shared = event
	stopped := f.traceEnter(ctx, view)
	began := time.Now()
	err := CatchPanic(func() error {
		if stopped != nil {
			return stopped
		}
		if f.shouldPause(ctx, listener, view) {
			if err := view.Pause(ctx); err != nil {
				return err
			}
		}
		return listener.Run(ctx, view)
	})
	ended := time.Now()
	run := listenerRun{
		listener: listener,
		event:    event.Name,
		duration: ended.Sub(began),
		ended:    ended,
		notes:    view.notes,
		skipped:  errors.Is(err, ErrSkip),
		paused:   view.paused,
	}
	byUser, stoppedByUser := errors.AsType[userStop](err)
	answered, isAnswer := errors.AsType[*answer](err)
	_, harmless := errors.AsType[*HarmlessError](err)
	switch {
	case run.paused && ctx.Err() != nil:
		run.stop = ctx.Err()
		run.cancelled = true
	case stoppedByUser:
		run.stop = byUser.error
	case isAnswer:
		run.stop = err
		run.answered = true
		run.after = answered.response
	case harmless:
		run.harmless = true
		run.err = err
		run.notes = append(run.notes, "The listener only observes, so the message went on.")
	case err != nil && !run.skipped:
		run.err = err
		run.stop = err
	case view.Message != event.Message && !rawjson.Equal([]byte(view.Message), []byte(event.Message)):
		run.before, run.after = event.Message, view.Message
		event.Message = view.Message
		event.Method = view.Method
		f.changed = true
	}
	run.message = event.Message
	return run
}

// recordRun adds one listener's run to the capture.
func (f *Flow) recordRun(run listenerRun) {
	record := capture.Record{
		Kind:       capture.KindListener,
		Event:      run.event,
		Listener:   run.listener.Name,
		ByUser:     run.listener.user,
		Priority:   run.listener.Priority,
		Source:     run.listener.Source,
		DurationNS: new(int64(run.duration)),
		Note:       strings.Join(run.notes, "\n"),
		Before:     run.before,
		After:      run.after,
	}
	switch {
	case run.cancelled:
		record.Outcome = capture.OutcomeHeld
		record.Note = "The request was cancelled while it was paused."
	case run.harmless:
		MarkFailed(&record, run.err)
		record.Reason = capture.ReasonOnlyObserves
	case run.err != nil:
		MarkFailed(&record, run.err)
	case run.answered:
		record.Outcome = capture.OutcomeAnswered
	case run.paused:
		record.Outcome = capture.OutcomeHeld
	case run.before != run.after:
		record.Outcome = capture.OutcomeChanged
	case run.notReached:
		record.Outcome = capture.OutcomeSkipped
		record.Reason = capture.ReasonNotReached
	case run.skipped:
		record.Outcome = capture.OutcomeSkipped
		record.Reason = capture.ReasonNoMatch
	default:
		record.Outcome = capture.OutcomeUnchanged
	}
	f.traceRun(run, record)
	f.record(record)
}
