// Package tracetest connects tests to a traced server, and has the suite that every adapter must pass.
package tracetest

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/tracer"
	"mcploupe/internal/dev/mcptest"
)

// Session is a client of a server that runs with tracing on. The test is its debugger.
type Session struct {
	Client    *client.Client
	Store     *capture.Store
	Listeners *dispatch.Table
	Tracer    *tracer.Tracer

	t      *testing.T
	pauses chan Paused
}

// Paused is a message that waits for the test's decision.
type Paused struct {
	dispatch.Pause
	decision chan dispatch.Decision
}

// Decide lets the message go on.
func (p Paused) Decide(decision dispatch.Decision) { p.decision <- decision }

// Start starts a server with tracing on, and connects to it.
func Start(t *testing.T, server transport.Stdio, options ...client.Option) *Session {
	t.Helper()
	s := &Session{t: t, Listeners: new(dispatch.Table), pauses: make(chan Paused, 100)}
	s.Store = mcptest.Must(capture.Create(filepath.Join(t.TempDir(), "capture.jsonl")))
	s.Listeners.Attach(s.debug)
	s.Tracer = mcptest.Must(tracer.Start(s.Listeners, s.Store))
	t.Cleanup(func() {
		s.Tracer.Close()
		if t.Failed() {
			t.Log(s.describeCapture())
		}
		_ = s.Store.Close()
	})
	s.Client = connect(t, s.Tracer.Transport(server), append(options, client.WithCapture(s.Store))...)
	return s
}

func connect(t *testing.T, server transport.Transport, options ...client.Option) *client.Client {
	t.Helper()
	connected := mcptest.Must(client.New(schema.Implementation{Name: "tracetest", Version: "1"}, server, options...))
	t.Cleanup(connected.Close)
	if err := connected.Connect(t.Context()); err != nil {
		t.Fatal(err)
	}
	return connected
}

func (s *Session) debug(ctx context.Context, pause dispatch.Pause) dispatch.Decision {
	paused := Paused{Pause: pause, decision: make(chan dispatch.Decision, 1)}
	s.pauses <- paused
	select {
	case decision := <-paused.decision:
		return decision
	case <-ctx.Done():
		return dispatch.Decision{}
	}
}

// NextPause waits until a message is paused.
func (s *Session) NextPause() Paused {
	s.t.Helper()
	select {
	case paused := <-s.pauses:
		return paused
	case <-time.After(30 * time.Second):
		s.t.Fatal("no message was paused")
		return Paused{}
	}
}

// SetBreakpoint sets a breakpoint. The jq condition may be "".
func (s *Session) SetBreakpoint(listener, condition string) {
	expression := mcptest.Must(dispatch.CompileExpression(condition))
	s.Listeners.SetSwitches(listener, dispatch.Switches{Breakpoint: true, Condition: expression})
}

// RemoveBreakpoint removes a breakpoint.
func (s *Session) RemoveBreakpoint(listener string) {
	s.Listeners.SetSwitches(listener, dispatch.Switches{})
}

// Call is a tool call that runs in the background.
type Call struct {
	session  *Session
	exchange chan int64
	answer   chan string
}

// Call starts a tool call.
func (s *Session) Call(tool, arguments string, options ...client.CallOption) *Call {
	c := &Call{session: s, exchange: make(chan int64, 1), answer: make(chan string, 1)}
	noteExchange := client.OnSent(func(exchange int64) {
		select {
		case c.exchange <- exchange:
		default: // a later round of the same call
		}
	})
	go func() {
		c.answer <- answerOf(s.t.Context(), s.Client, tool, arguments, append(options, noteExchange)...)
	}()
	return c
}

func answerOf(ctx context.Context, server *client.Client, tool, arguments string, options ...client.CallOption) string {
	params := fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments)
	result, err := server.Send(ctx, schema.MethodCallTool, []byte(params), options...)
	if err != nil {
		return "error: " + err.Error()
	}
	return string(result)
}

// Answer waits for the raw result, or for "error: " and the error. It can be called more than once.
func (c *Call) Answer() string {
	answer := <-c.answer
	c.answer <- answer
	return answer
}

// Exchange waits until the call has been sent, and returns its exchange.
func (c *Call) Exchange() int64 {
	exchange := <-c.exchange
	c.exchange <- exchange
	return exchange
}

// Step waits for the call's first record of a listener on an event. The listener's name must contain name, in any case.
func (c *Call) Step(name string, event capture.Event) capture.Record {
	c.session.t.Helper()
	return c.await("the listener "+name+" on "+string(event), func(record capture.Record) bool {
		named := strings.Contains(strings.ToLower(record.Listener), strings.ToLower(name))
		return record.Kind == capture.KindListener && record.Event == event && named
	})
}

// Handler waits for the record of the call's handler.
func (c *Call) Handler() capture.Record {
	c.session.t.Helper()
	return c.await("the handler", func(record capture.Record) bool { return record.Kind == capture.KindHandler })
}

func (c *Call) await(what string, matches func(capture.Record) bool) capture.Record {
	c.session.t.Helper()
	exchange := c.Exchange()
	return c.session.Await(what, func(record capture.Record) bool { return record.Exchange == exchange && matches(record) })
}

// Await waits for the first record that matches. An adapter's last lines may come after the server's response.
func (s *Session) Await(what string, matches func(capture.Record) bool) capture.Record {
	s.t.Helper()
	var found capture.Record
	mcptest.Eventually(s.t, what, func() bool {
		for _, record := range s.Records() {
			if matches(record) {
				found = record
				return true
			}
		}
		return false
	})
	return found
}

// Records returns the capture so far.
func (s *Session) Records() []capture.Record {
	var records []capture.Record
	for position := int64(1); position <= s.Store.Len(); position++ {
		records = append(records, mcptest.Must(s.Store.Record(position)))
	}
	return records
}

func (s *Session) describeCapture() string {
	var text strings.Builder
	for position := max(1, s.Store.Len()-60); position <= s.Store.Len(); position++ {
		fmt.Fprintf(&text, "%.600s\n", mcptest.Must(s.Store.Line(position)))
	}
	return text.String()
}
