package dispatch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/core/adapters/goadapter"
	"mcploupe/internal/core/traceline"
)

// This file reports a Flow to the tracer that started this process. Each method does nothing if Flow.Trace is nil.

func (l *Listener) traced() traceline.Listener {
	return traceline.Listener{Name: l.Name, Source: cmp.Or(l.FullSource, l.Source), Priority: l.Priority}
}

// Traced describes listeners for a hello. Those with the same name are one listener there.
func Traced(listeners []*Listener) []traceline.Listener {
	var listed []traceline.Listener
	for _, listener := range listeners {
		at := slices.IndexFunc(listed, func(other traceline.Listener) bool { return other.Name == listener.Name })
		if at < 0 {
			at = len(listed)
			listed = append(listed, listener.traced())
		}
		listed[at].Events = append(listed[at].Events, listener.On)
	}
	return listed
}

func (f *Flow) traceEvent(event *Event) {
	if f.Trace != nil {
		f.Trace.Event(event.Name, event.Message)
	}
}

// traceEnter waits while the tracer has the message paused. It returns an error if the listener must not run.
func (f *Flow) traceEnter(ctx context.Context, view *Event) error {
	if f.Trace == nil {
		return nil
	}
	turn := goadapter.Turn{Listener: view.listener.traced(), Message: view.Message, Replace: view.Replace, OnPause: f.Yield}
	var answered error
	turn.Respond = func(result []byte) error {
		answered = view.Respond(result)
		if _, ok := errors.AsType[*answer](answered); !ok {
			return answered
		}
		return nil
	}
	err := f.Trace.Enter(ctx, turn)
	if errors.Is(err, goadapter.ErrAnswered) {
		return answered
	}
	return err
}

// traceRun reports a listener's record, and the message as the listener left it.
func (f *Flow) traceRun(run listenerRun, record capture.Record) {
	if f.Trace == nil {
		return
	}
	if run.notReached {
		f.Trace.Skip(run.listener.traced())
		return
	}
	result := goadapter.Result{At: run.ended, Message: run.message, Error: record.Error, Stack: record.Stack, Log: record.Note}
	if run.skipped {
		result.Outcome = traceline.Skipped
	}
	if run.answered {
		result.Outcome = traceline.Answered
		result.Message = run.after
	}
	f.Trace.Leave(result)
}

func (f *Flow) traceBeforeHandler() {
	if f.Trace != nil {
		f.Trace.Flush()
	}
}

func (f *Flow) traceHandler(record capture.Record) {
	if f.Trace != nil {
		f.Trace.Handler(time.Duration(*record.DurationNS), record.Error, record.Stack)
	}
}

func (f *Flow) traceEnd(response []byte) {
	if f.Trace != nil {
		f.Trace.End(response)
	}
}
