package timeline

import (
	"cmp"
	"slices"
	"strings"

	"mcploupe/app/document"
	"mcploupe/app/eventlog"
	"mcploupe/core/capture"
	"mcploupe/core/event/rule"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/dispatch"
)

// Trace is the steps of one exchange, read from the capture, with the message that each received.
type Trace struct {
	steps   []tracedStep
	session rawjson.Value
	// handled is the request as its listeners left it.
	handled string

	// store and row give the messages of the events that have no step.
	store *capture.Store
	row   eventlog.Row
}

type tracedStep struct {
	capture.Record
	received string
}

// LoadTrace reads a row's trace. A record that cannot be read gives an empty step.
func LoadTrace(store *capture.Store, row eventlog.Row) Trace {
	trace := Trace{store: store, row: row}
	first, _ := store.Record(row.Position)
	for _, step := range row.Steps {
		record, _ := store.Record(step.Position)
		trace.steps = append(trace.steps, tracedStep{Record: record})
		if record.Client != nil {
			trace.session = record.Client
		}
	}
	message := string(first.Raw)
	trace.handled = message
	for i := range trace.steps {
		step := &trace.steps[i]
		if step.Kind == capture.KindEvent && i > 0 {
			message = trace.initialMessage(i, store, row)
		}
		step.received = cmp.Or(step.Before, message)
		if step.Outcome != capture.OutcomeAnswered { // an answer's "after" is the response
			message = cmp.Or(step.After, message)
		}
		if step.Event == capture.EventRequest {
			trace.handled = message
		}
	}
	return trace
}

// initialMessage finds the message with which a Response or an Error event began. The
// capture has it only as a listener's "before", or as the reply if none changed it.
func (t Trace) initialMessage(event int, store *capture.Store, row eventlog.Row) string {
	for _, step := range t.steps[event+1:] {
		if step.Kind == capture.KindEvent {
			return ""
		}
		if step.Before != "" {
			return step.Before
		}
	}
	for _, position := range row.More {
		if record, _ := store.Record(position); record.Kind == capture.KindMessage {
			return string(record.Raw)
		}
	}
	return ""
}

// Input returns what a listener on that event would have received in this exchange: at
// its own place in the order if it ran, and else at the start of the event.
func (t Trace) Input(on capture.Event, listener string) (rule.Input, bool) {
	at := slices.IndexFunc(t.steps, func(step tracedStep) bool { return step.Event == on && step.Listener == listener })
	if at < 0 {
		at = slices.IndexFunc(t.steps, func(step tracedStep) bool { return step.Event == on })
	}
	var message string
	if at >= 0 {
		message = t.steps[at].received
	} else {
		message = t.recordedMessage(on)
	}
	if message == "" {
		return rule.Input{}, !dispatch.HasMessage(on)
	}
	input := rule.Input{Message: message, Session: t.session, Request: t.handled}
	switch on {
	case capture.EventRequest, capture.EventServerRequest:
		input.Request = input.Message
	case capture.EventNotification, capture.EventServerNotification:
		input.Request = ""
	}
	input.Method = rawjson.Text(rawjson.Get([]byte(cmp.Or(input.Request, input.Message)), "method"))
	return input, true
}

// Source returns the file:line of a step's listener or handler, or "".
func (t Trace) Source(index int) string {
	if index < 0 || index >= len(t.steps) {
		return ""
	}
	return t.steps[index].Source
}

// Pages returns the detail tabs of one step.
func (t Trace) Pages(index int, secrets secret.Set) (pages []eventlog.Page) {
	step := t.steps[index]
	add := func(title, text string, prepare func([]byte) *document.Document) {
		text = strings.TrimSpace(text)
		if text != "" {
			pages = append(pages, eventlog.Page{Title: title, Doc: prepare([]byte(secrets.Text(text)))})
		}
	}
	if step.Kind != capture.KindEvent {
		add("Error", step.Error+"\n\n"+step.Stack, document.Plain)
	}
	if step.Kind == capture.KindAdapter {
		add("Why", step.Note, document.Plain)
	}
	if step.Outcome == capture.OutcomeAnswered {
		add("Response", step.After, document.JSON)
		add("Request", step.received, document.JSON)
	} else if step.After != "" {
		add("Changes", step.Before, func(before []byte) *document.Document {
			diff, _ := document.Diff(before, []byte(secrets.Text(step.After)))
			return diff
		})
		add("Before", step.Before, document.JSON)
		add("After", step.After, document.JSON)
	}
	if step.Kind != capture.KindAdapter {
		add("Log", step.Note, document.Plain)
	}
	if step.After == "" {
		add("Message", step.received, document.JSON)
	}
	add("Session", string(t.session), document.JSON)
	if pages == nil {
		add("Message", "The capture has no message for this step.", document.Plain)
	}
	return pages
}
