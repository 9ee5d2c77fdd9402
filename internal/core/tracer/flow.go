package tracer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/traceline"
)

const (
	maxFlows = 10_000
	// maxRetained bounds the messages of all open flows together.
	maxRetained = 256 << 20
	maxName     = 200
	maxSource   = 4 << 10
)

// flow is one message on its way through a chain of listeners in the server.
type flow struct {
	number  int64
	session string
	origin  dispatch.Sent
	remote  *dispatch.Remote
	// rebuilt is set if the capture has the message only from the adapter.
	rebuilt *rebuiltExchange
	// idHidden says that the adapter's messages lack the id.
	idHidden bool
	// size is its share of Tracer.retained.
	size int64
	// pause is set from the reply "pause" until the listener is left.
	pause *pause
}

// pause is a flow that was told to pause. Its ticket lets the adapter wait on any connection.
type pause struct {
	ticket int64
	ctx    context.Context
	cancel context.CancelFunc
}

func (t *Tracer) withoutSecret(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte(t.secret), []byte(secret.Mask))
}

func (c *connection) beginFlow(line traceline.Line) error {
	if c.flows[line.Flow] != nil {
		return fmt.Errorf("flow %d has already begun", line.Flow)
	}
	if len(c.flows) >= maxFlows {
		return fmt.Errorf("%d flows are open, which is the limit", maxFlows)
	}
	open := &flow{number: line.Flow, session: line.Session}
	if err := c.retain(open, line.Message); err != nil {
		return err
	}
	envelope := rawjson.Members(line.Message)
	method := envelope.Text("method")
	id := jsonrpc.ID(envelope.Get("id"))
	c.join(open, method, id, line.Message)
	open.idHidden = id == "" && open.origin.ID != ""

	origin := open.origin
	tracked := &dispatch.Flow{Table: c.tracer.listeners, Record: origin.Record, Exchange: origin.Exchange, Session: origin.Session}
	open.remote = dispatch.NewRemote(tracked, c.language, method, open.text(line.Message))
	open.remote.HearsReplies = c.hearsReplies
	open.remote.Responds = c.responds
	c.flows[line.Flow] = open
	return nil
}

// retain counts a flow's new message against the limit on all of them.
func (c *connection) retain(open *flow, message []byte) error {
	growth := int64(len(message)) - open.size
	if growth <= 0 {
		return nil
	}
	total := c.tracer.retained.Add(growth)
	if total > maxRetained {
		c.tracer.retained.Add(-growth)
		return fmt.Errorf("the messages being traced would pass the limit of %s", human.Size(maxRetained))
	}
	open.size += growth
	return nil
}

// text returns a message with its id, which the debugger needs to accept an edit of it.
func (f *flow) text(message []byte) string {
	if f.idHidden && message != nil && rawjson.Get(message, "id") == nil {
		message = rawjson.Set(message, rawjson.Value(f.origin.ID), "id")
	}
	return string(message)
}

func (c *connection) continueFlow(open *flow, line traceline.Line) error {
	if line.Type == traceline.End {
		c.endFlow(open, line.Message, "the request ended here")
		return nil
	}
	if err := c.retain(open, line.Message); err != nil {
		return err
	}
	switch line.Type {
	case traceline.Event:
		if !slices.Contains(dispatch.HandlerEvents(), line.Event) {
			return fmt.Errorf("%q is not an event", human.Cut(string(line.Event), 40))
		}
		open.remote.StartEvent(line.Event, open.text(line.Message))
	case traceline.Enter:
		return c.enter(open, line)
	case traceline.Leave:
		return c.leave(open, line)
	case traceline.Skip:
		listener, err := listenerOf(line)
		if err != nil {
			return err
		}
		open.remote.Skip(listener)
	case traceline.Handler:
		open.remote.Record(handlerRecord(open, line))
	case traceline.Note:
		open.remote.Record(capture.Record{Kind: capture.KindAdapter, Note: line.Text, Raw: rawjson.MustEncode(line)})
	default:
		return fmt.Errorf("%q is not a type of line", human.Cut(string(line.Type), 40))
	}
	return nil
}

func listenerOf(line traceline.Line) (*dispatch.Listener, error) {
	if line.Listener == nil || line.Listener.Name == "" {
		return nil, errors.New("it names no listener")
	}
	return &dispatch.Listener{
		Name:     human.Line(line.Listener.Name, maxName),
		Priority: line.Listener.Priority,
		Source:   human.Cut(line.Listener.Source, maxSource),
	}, nil
}

func handlerRecord(open *flow, line traceline.Line) capture.Record {
	record := capture.Record{
		Kind:       capture.KindHandler,
		Method:     open.origin.Method,
		Source:     human.Cut(line.Source, maxSource),
		DurationNS: new(max(line.DurationNS, 0)),
	}
	if line.Error != "" {
		dispatch.MarkFailed(&record, &dispatch.RemoteError{Text: line.Error, Stack: line.Stack})
	}
	return record
}

func (c *connection) enter(open *flow, line traceline.Line) error {
	listener, err := listenerOf(line)
	if err != nil {
		return err
	}
	c.endPause(open)
	reply := traceline.Reply{Flow: open.number, Action: traceline.Continue}
	mustPause := open.remote.Enter(c.ctx, listener, open.text(line.Message))
	if mustPause {
		reply.Action = traceline.Pause
		reply.Ticket = c.startPause(open)
	}
	c.reply(reply)
	return nil
}

func (c *connection) leave(open *flow, line traceline.Line) error {
	c.endPause(open)
	entered := open.remote.Leave(dispatch.RemoteRun{
		Duration: time.Duration(max(line.DurationNS, 0)),
		Message:  open.text(line.Message),
		Answered: line.Outcome == traceline.Answered,
		Stopped:  line.Outcome == traceline.Stopped,
		Skipped:  line.Outcome == traceline.Skipped,
		Log:      line.Text,
		Error:    line.Error,
		Stack:    line.Stack,
	})
	if !entered {
		return errors.New("it leaves a listener that was not entered")
	}
	return nil
}

// endFlow ends a flow. If a listener has not been left, it is recorded as failed for that reason.
func (c *connection) endFlow(open *flow, response []byte, reason string) {
	c.endPause(open)
	open.remote.Abandon(reason)
	if open.rebuilt != nil {
		open.rebuilt.finish(cmp.Or(open.text(response), open.remote.Message()))
	}
	c.tracer.retained.Add(-open.size)
	delete(c.flows, open.number)
}

func (c *connection) startPause(open *flow) (ticket int64) {
	t := c.tracer
	paused := &pause{ticket: t.lastTicket.Add(1)}
	paused.ctx, paused.cancel = context.WithCancel(c.ctx)
	t.mu.Lock()
	defer t.mu.Unlock()
	open.pause = paused
	t.paused[paused.ticket] = open
	return paused.ticket
}

// endPause takes the message out of the debugger, if it is still there because the server cancelled it.
func (c *connection) endPause(open *flow) {
	if open.pause == nil {
		return
	}
	t := c.tracer
	t.mu.Lock()
	defer t.mu.Unlock()
	open.pause.cancel()
	delete(t.paused, open.pause.ticket)
	open.pause = nil
}

// wait replies when the user has decided. Other flows of the connection go on meanwhile.
func (c *connection) wait(line traceline.Line) {
	t := c.tracer
	t.mu.Lock()
	open := t.paused[line.Ticket]
	if open == nil {
		t.mu.Unlock()
		c.reply(traceline.Reply{Flow: line.Flow, Action: traceline.Continue})
		return
	}
	paused := open.pause
	// While this wait runs, a second one with the same ticket is not paused.
	delete(t.paused, line.Ticket)
	t.mu.Unlock()

	c.waiting.Go(func() {
		decision := c.decide(paused.ctx, open, line.Refused)
		t.mu.Lock()
		if open.pause == paused {
			t.paused[line.Ticket] = open // the adapter waits again if it refuses an edit
		}
		t.mu.Unlock()
		c.reply(replyFor(line.Flow, decision))
	})
}

func (c *connection) decide(ctx context.Context, open *flow, refused string) dispatch.Decision {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stop := context.AfterFunc(c.ctx, cancel)
	defer stop()
	if open.origin.PauseTimeout != nil {
		resume := open.origin.PauseTimeout()
		defer resume()
	}
	return open.remote.Wait(ctx, human.Cut(refused, 2<<10))
}

func replyFor(number int64, decision dispatch.Decision) traceline.Reply {
	switch {
	case decision.Fail != nil:
		return traceline.Reply{Flow: number, Action: traceline.Fail, Error: decision.Fail}
	case decision.Result != nil:
		return traceline.Reply{Flow: number, Action: traceline.Respond, Result: rawjson.Compact(decision.Result)}
	case decision.Message != nil:
		return traceline.Reply{Flow: number, Action: traceline.Replace, Message: rawjson.Compact(decision.Message)}
	}
	return traceline.Reply{Flow: number, Action: traceline.Continue}
}
