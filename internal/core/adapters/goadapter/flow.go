package goadapter

import (
	"context"
	"errors"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/core/traceline"
)

// Flow reports one message's way through the server. It is safe for concurrent use.
// Wherever it takes a message, "" means that there is none, or that it is unchanged.
type Flow struct {
	conn    *Conn
	number  int64
	replies chan traceline.Reply
	// stopped is closed when nothing more is reported but the end.
	stopped chan struct{}

	mu    sync.Mutex
	event capture.Event
	// message is the last one that was sent.
	message string
	inTurn  bool
	// began is when the current turn's listener started to run.
	began time.Time
}

// Begin starts a flow, which must be ended with End.
func (c *Conn) Begin(session, message string) *Flow {
	f := &Flow{
		conn:    c,
		number:  c.lastFlow.Add(1),
		replies: make(chan traceline.Reply, 1),
		stopped: make(chan struct{}),
	}
	c.mu.Lock()
	c.replies[f.number] = f.replies
	c.mu.Unlock()
	f.send(traceline.Line{Type: traceline.Begin, Session: session}, message)
	return f
}

// Event starts an event, unless it is the current one.
func (f *Flow) Event(event capture.Event, message string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if event != f.event {
		f.event = event
		f.send(traceline.Line{Type: traceline.Event, Event: event}, message)
	}
}

// ErrAnswered says that the user answered the request, with the result that Turn.Respond accepted.
var ErrAnswered = errors.New("the request was answered at a breakpoint")

// Turn is a listener that is about to run.
type Turn struct {
	Listener traceline.Listener
	Message  string
	// Replace applies the user's edit. After an error the message stays paused.
	Replace func(message []byte) error
	// Respond takes the user's result, in a turn on a request. After an error the message stays paused.
	Respond func(result []byte) error
	// OnPause is called before a pause. It may be nil.
	OnPause func()
}

// Enter starts a turn and waits out any pause. It returns an error if the listener must not run:
// ErrAnswered, a *jsonrpc.Error from the user, or that of ctx if the request was cancelled while paused.
func (f *Flow) Enter(ctx context.Context, turn Turn) error {
	f.mu.Lock()
	f.inTurn = true
	f.began = time.Time{}
	f.send(traceline.Line{Type: traceline.Enter, Listener: &turn.Listener}, turn.Message)
	f.mu.Unlock()

	var err error
	if reply := f.awaitReply(nil); reply.Action == traceline.Pause {
		err = f.pause(ctx, turn, reply.Ticket)
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	f.began = time.Now()
	return err
}

func (f *Flow) pause(ctx context.Context, turn Turn, ticket int64) error {
	if turn.OnPause != nil {
		turn.OnPause()
	}
	wait := traceline.Line{Type: traceline.Wait, Ticket: ticket}
	for {
		f.report(wait)
		reply := f.awaitReply(ctx.Done())
		switch {
		case ctx.Err() != nil:
			// The tracer still answers the wait, and a later enter would take that for its own reply.
			f.Stop("The request was cancelled while it was paused.")
			return ctx.Err()
		case reply.Action == traceline.Fail && reply.Error != nil:
			return reply.Error
		case reply.Action == traceline.Respond && turn.Respond != nil:
			err := turn.Respond(reply.Result)
			if err == nil {
				return ErrAnswered
			}
			wait.Refused = err.Error()
			continue
		case reply.Action != traceline.Replace:
			return nil
		}
		err := turn.Replace(reply.Message)
		if err == nil {
			f.mu.Lock()
			f.message = string(reply.Message)
			f.mu.Unlock()
			return nil
		}
		wait.Refused = err.Error()
	}
}

// awaitReply returns the zero Reply if none will come.
func (f *Flow) awaitReply(cancelled <-chan struct{}) traceline.Reply {
	if f.isStopped() {
		return traceline.Reply{}
	}
	f.conn.flush()
	select {
	case reply := <-f.replies:
		return reply
	case <-cancelled:
	case <-f.stopped:
	case <-f.conn.closed:
	}
	return traceline.Reply{}
}

// Result is how a turn ended.
type Result struct {
	// At is when the listener returned or called the next.
	At           time.Time
	Message      string
	Outcome      traceline.Outcome
	Error, Stack string
	// Log is what the listener logged.
	Log string
}

// Leave ends the current turn, if there is one.
func (f *Flow) Leave(result Result) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.leave(result)
}

func (f *Flow) leave(result Result) {
	if !f.inTurn {
		return
	}
	f.inTurn = false
	line := traceline.Line{Type: traceline.Leave, Outcome: result.Outcome, Error: result.Error, Stack: result.Stack, Text: result.Log}
	if !f.began.IsZero() {
		line.DurationNS = int64(result.At.Sub(f.began))
	}
	f.send(line, result.Message)
}

// Skip reports a listener that was not reached.
func (f *Flow) Skip(listener traceline.Listener) {
	f.report(traceline.Line{Type: traceline.Skip, Listener: &listener})
}

// Handler reports a handler that has ended. Its failure is "" if it succeeded.
func (f *Flow) Handler(duration time.Duration, failure, stack string) {
	f.report(traceline.Line{Type: traceline.Handler, DurationNS: int64(duration), Error: failure, Stack: stack})
}

func (f *Flow) report(line traceline.Line) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.send(line, "")
}

// Flush sends the buffered lines. Call it before a handler runs, so that one which hangs still shows what came before.
func (f *Flow) Flush() { f.conn.flush() }

// Stop ends the current turn, and reports nothing more until the end. The note says why.
func (f *Flow) Stop(note string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.leave(Result{At: time.Now()})
	f.send(traceline.Line{Type: traceline.Note, Text: note}, "")
	f.stop()
}

// End ends the flow, with its response if it has one.
func (f *Flow) End(response []byte) {
	f.mu.Lock()
	f.stop()
	f.conn.send(traceline.Line{Type: traceline.End, Flow: f.number, Message: response})
	f.mu.Unlock()
	f.conn.flush()

	f.conn.mu.Lock()
	defer f.conn.mu.Unlock()
	delete(f.conn.replies, f.number)
}

func (f *Flow) stop() {
	if !f.isStopped() {
		close(f.stopped)
	}
}

func (f *Flow) isStopped() bool {
	select {
	case <-f.stopped:
		return true
	default:
		return false
	}
}

// send buffers a line, without the message if that is unchanged. The caller holds the lock.
func (f *Flow) send(line traceline.Line, message string) {
	if f.isStopped() {
		return
	}
	line.Flow = f.number
	if message != "" && message != f.message {
		f.message = message
		line.Message = []byte(message)
	}
	f.conn.send(line)
}
