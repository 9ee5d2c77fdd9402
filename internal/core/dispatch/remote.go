package dispatch

import (
	"cmp"
	"context"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
)

// Sent is a recorded message on its way to a server whose listeners are traced.
type Sent struct {
	// ID is the id that the server will see. It is empty for a notification.
	ID       jsonrpc.ID
	Method   string
	Exchange int64
	Session  *Session
	// Record appends a record of the message's connection.
	Record func(capture.Record) int64
	// PauseTimeout stops the sender's timeouts until resume is called. It is nil if the sender is another program.
	PauseTimeout func() (resume func())
}

// SetTracer makes a tap tell a tracer of each message before forwarding it. Call it before the tap starts.
func (t *Table) SetTracer(sending func(Sent)) { t.tracer = sending }

// Tracer returns what SetTracer set, or nil.
func (t *Table) Tracer() func(Sent) { return t.tracer }

// Remote follows one message through listeners that run in another process. It records them and
// pauses at them as a Flow does for its own. It is safe for concurrent use.
type Remote struct {
	// HearsReplies says that the server has listeners on responses and on errors. It can pause only at a listener.
	HearsReplies bool
	// Responds says that the server's adapter can answer a request for the user.
	Responds bool

	language string

	mu    sync.Mutex
	flow  *Flow
	event Event
	// listener is the one that has been entered and not left, or nil.
	listener *Listener
	paused   bool
	// decision is the debugger's last one in this turn. It is recorded on leaving, since the server may refuse it.
	decision Decision
}

// RemoteRun is how a remote listener's turn ended.
type RemoteRun struct {
	Duration time.Duration
	// Message is "" if the listener left it unchanged.
	Message string
	// Answered says that Message is the listener's own response, and that it did not call the next.
	Answered bool
	// Stopped says that it stopped the event's propagation.
	Stopped bool
	// Skipped says that the event was not for it.
	Skipped           bool
	Log, Error, Stack string
}

// NewRemote returns a Remote for a message, which is "" for a list change.
func NewRemote(flow *Flow, language, method, message string) *Remote {
	appendRecord := flow.Record
	flow.Record = func(record capture.Record) int64 {
		record.Language = language
		return appendRecord(record)
	}
	event := Event{Method: method, Message: message, Session: flow.Session, flow: flow}
	return &Remote{language: language, flow: flow, event: event}
}

// Message returns the message as the last listener left it.
func (r *Remote) Message() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.event.Message
}

// Record adds a record to the message's exchange.
func (r *Remote) Record(record capture.Record) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.flow.record(record)
}

// StartEvent records the start of an event. Here and below, a message of "" means that it is unchanged.
func (r *Remote) StartEvent(name capture.Event, message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.event.Name == capture.EventRequest {
		r.event.Handled = r.event.Message
	}
	r.event.Name = name
	r.event.Message = cmp.Or(message, r.event.Message)
	record := capture.Record{Kind: capture.KindEvent, Event: name, Method: r.event.Method}
	switch name {
	case capture.EventRequest, capture.EventNotification:
		record.Client = r.flow.Session.JSON()
	case capture.EventError:
		failure := rawjson.Members(rawjson.Get([]byte(r.event.Message), "error"))
		record.Error = string(failure.Get("code")) + " " + failure.Text("message")
	}
	r.flow.record(record)
}

// Enter starts a listener's turn, and reports whether it must call Wait before the listener runs.
func (r *Remote) Enter(ctx context.Context, listener *Listener, message string) (pause bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.listener = listener
	r.event.Message = cmp.Or(message, r.event.Message)
	r.event.notes = nil
	r.decision = Decision{}
	_, r.flow.debugger = r.flow.Table.snapshot(r.event.Name)
	r.paused = r.flow.reachedResponse(r.event.Name) || r.flow.shouldPause(ctx, listener, &r.event)
	return r.paused
}

// Wait waits for the debugger's decision. Refused says why the server rejected the previous decision's message.
func (r *Remote) Wait(ctx context.Context, refused string) Decision {
	r.mu.Lock()
	if r.listener == nil || !r.paused {
		r.mu.Unlock()
		return Decision{}
	}
	pause := r.flow.recordPause(r.listener, &r.event)
	pause.Language = r.language
	pause.TakesResult = CanAnswer(r.event.Name) && r.Responds
	pause.TakesToResponse = CanAnswer(r.event.Name) && r.HearsReplies
	if refused != "" {
		pause.Refused = refused
		pause.RefusedMessage = string(r.decision.Message)
		r.decision = Decision{}
		r.event.Note("The server refused an edit: " + refused)
	}
	debugger := r.flow.debugger
	r.mu.Unlock()

	decision := debugger(ctx, pause)

	r.mu.Lock()
	defer r.mu.Unlock()
	r.flow.setStepping(decision)
	r.decision = decision
	return decision
}

// recordDecision records what the user did in this turn, and takes over an edit.
func (r *Remote) recordDecision() {
	switch {
	case r.decision.Fail != nil:
		r.flow.recordUserStop(r.event.Name, r.decision.Fail)
	case r.decision.Result != nil:
		r.flow.recordUserStop(r.event.Name, r.event.Respond(r.decision.Result))
	case r.decision.Message != nil:
		edited := string(rawjson.Compact(r.decision.Message))
		r.flow.recordUserEdit(r.event.Name, r.event.Message, edited)
		r.event.Message = edited
	}
}

// Leave ends the turn that Enter started, and records it. It reports false if there was none.
func (r *Remote) Leave(result RemoteRun) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.listener == nil {
		return false
	}
	if result.Log != "" {
		r.event.Note(result.Log)
	}
	if result.Stopped {
		r.event.Note("stopped propagation")
	}
	run := listenerRun{
		listener: r.listener,
		event:    r.event.Name,
		duration: result.Duration,
		notes:    r.event.notes,
		skipped:  result.Skipped,
		paused:   r.paused,
	}
	r.recordDecision()
	before := r.event.Message
	r.event.Message = cmp.Or(result.Message, before)
	r.listener = nil
	switch {
	case r.decision.Fail != nil || r.decision.Result != nil:
		// What the server reports is the user's failure or answer, which has its own record.
	case result.Error != "":
		run.err = &RemoteError{Text: result.Error, Stack: result.Stack}
	case result.Answered:
		run.answered = true
		run.after = r.event.Message
	case r.event.Message != before && !rawjson.Equal([]byte(r.event.Message), []byte(before)):
		run.before, run.after = before, r.event.Message
	}
	r.flow.recordRun(run)
	return true
}

// Skip records a listener that was not reached.
func (r *Remote) Skip(listener *Listener) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.flow.recordRun(listenerRun{listener: listener, event: r.event.Name, skipped: true, notReached: true})
}

// Abandon records a turn that was entered and will never be left.
func (r *Remote) Abandon(reason string) { r.Leave(RemoteRun{Error: reason}) }
