package server_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/event"
	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/dev/mcptest"
)

func appending(suffix string) func(context.Context, *event.Request) error {
	return func(_ context.Context, e *event.Request) error {
		path := []string{"params", "arguments", "message"}
		return e.SetRequest(e.Request().WithText(e.Request().Text(path...)+suffix, path...))
	}
}

func TestListenersRunByPriorityThenOrderAndAreTraced(t *testing.T) {
	s := newSubject(t)
	s.events.OnRequest("b", appending("b"))
	s.events.OnRequest("c", appending("c"))
	s.events.OnRequest("a", appending("a"), event.Priority(10))
	s.events.OnRequest("gone", appending("x"))()
	s.events.OnResponse("same", func(_ context.Context, e *event.Response) error { return e.SetResponse(" \n" + e.Response()) })
	s.events.OnResponse("other", func(context.Context, *event.Response) error { return event.ErrSkip })

	mcptest.Equal(t, "reply", s.pipe().ask(echo(1, ">")), echoed(1, ">abc"))
	mcptest.Equal(t, "trace", s.trace(), "request a:changed b:changed c:changed handler response same:unchanged other:skipped")
	first := mcptest.Records(t, s.store, capture.KindListener)[0]
	mcptest.Equal(t, "before", first.Before, echo(1, ">"))
	mcptest.Equal(t, "after", first.After, echo(1, ">a"))
	mcptest.Equal(t, "priority and duration", first.Priority == 10 && *first.DurationNS > 0, true)
	mcptest.Contains(t, first.Source, "server/events_test.go:")
}

func TestHandlerIsChosenFromTheReplacementAndTheIDIsKept(t *testing.T) {
	s := newSubject(t)
	s.events.OnRequest("swap", func(_ context.Context, e *event.Request) error {
		return e.SetRequest(event.Message(echo(99, "swapped")))
	})
	s.events.OnResponse("look", func(_ context.Context, e *event.Response) error {
		methods := e.Method() + " " + e.Request().Text("method") + " " + e.OriginalRequest().Text("method")
		mcptest.Equal(t, "method and requests", methods, "tools/call tools/call no/such")
		return e.SetResponse(e.Response().With([]byte("77"), "id"))
	})
	mcptest.Equal(t, "reply", s.pipe().ask(`{"jsonrpc":"2.0","id":1,"method":"no/such"}`), echoed(1, "swapped"))
}

func TestErrorEventHasItsCauseAndMayReplaceTheError(t *testing.T) {
	s := newSubject(t)
	mcptest.Equal(t, "adding", s.AddTool(schema.Tool{Name: "plain"}, func(context.Context, *server.Call) (schema.ToolResult, error) {
		return schema.ToolResult{}, errors.New("disk on fire")
	}), nil)
	s.events.OnError("explain", func(_ context.Context, e *event.Error) error {
		return e.SetError(e.ErrorResponse().WithText(fmt.Sprint(e.Cause()), "error", "data"))
	})
	p := s.pipe()
	for request, want := range map[string]string{
		call(1, "plain", `{}`):                          `{"code":-32603,"message":"disk on fire","data":"disk on fire"}`,
		call(1, "crash", `{}`):                          `{"code":-32603,"message":"Internal error","data":"panic: the tool crash always does this"}`,
		`{"jsonrpc":"2.0","id":1,"method":"no/method"}`: `{"code":-32601,"message":"Method not found: no/method","data":"<nil>"}`,
	} {
		mcptest.Equal(t, "reply", p.ask(request), `{"jsonrpc":"2.0","id":1,"error":`+want+`}`)
	}
}

func TestFailingListeners(t *testing.T) {
	failures := map[string]struct {
		fail func() error
		sent string
	}{
		"own code": {func() error { return fmt.Errorf("wrapped: %w", &schema.Error{Code: 4001, Message: "no"}) }, `{"code":4001,"message":"no"}`},
		"error":    {func() error { return errors.New("oops") }, `{"code":-32603,"message":"oops"}`},
		"panic":    {func() error { panic("secret") }, `{"code":-32603,"message":"Internal error"}`},
	}
	for name, c := range failures {
		sent := `{"jsonrpc":"2.0","id":1,"error":` + c.sent + `}`
		behind := func(s subject) {
			s.events.OnError("behind", func(_ context.Context, e *event.Error) error {
				return map[bool]error{true: event.ErrSkip}[e.Cause() == nil]
			})
		}
		t.Run(name+" on Request", func(t *testing.T) {
			s := newSubject(t)
			s.events.OnRequest("bad", func(context.Context, *event.Request) error { return c.fail() })
			s.events.OnRequest("later", appending("x"))
			behind(s)
			mcptest.Equal(t, "reply", s.pipe().ask(echo(1, "")), sent)
			mcptest.Equal(t, "trace", s.trace(), "request bad:failed later:skipped error behind:unchanged")
			mcptest.Equal(t, "has a stack", strings.Contains(mcptest.Records(t, s.store, capture.KindListener)[0].Stack, "events_test.go"), name == "panic")
		})
		t.Run(name+" on Response", func(t *testing.T) {
			s := newSubject(t)
			s.events.OnResponse("bad", func(context.Context, *event.Response) error { return c.fail() })
			behind(s)
			mcptest.Equal(t, "reply", s.pipe().ask(echo(1, "")), sent)
			mcptest.Equal(t, "trace", s.trace(), "request handler response bad:failed error behind:unchanged")
		})
		t.Run(name+" on Error", func(t *testing.T) {
			s := newSubject(t)
			s.events.OnError("good", func(_ context.Context, e *event.Error) error {
				return e.SetError(e.ErrorResponse().WithText("stood", "error", "message"))
			})
			s.events.OnError("bad", func(_ context.Context, e *event.Error) error {
				return errors.Join(e.SetError(e.ErrorResponse().WithText("half done", "error", "message")), c.fail())
			})
			mcptest.Equal(t, "reply", s.pipe().ask(call(1, "nothing", `{}`)), `{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"stood"}}`)
		})
		t.Run(name+" on Notification", func(t *testing.T) {
			s := newSubject(t)
			s.events.OnNotification("bad", func(context.Context, *event.Notification) error { return c.fail() })
			p := s.pipe()
			p.write(call(1, "sleep", `{"seconds":0.1}`))
			p.write(cancel1)
			mcptest.Contains(t, strings.Join(p.rest(), ""), "Slept")
		})
		t.Run(name+" on a list change", func(t *testing.T) {
			s := newSubject(t)
			s.events.OnToolListChanged("bad", func(context.Context) error { return c.fail() })
			p := s.pipe()
			p.ask(initialize(schema.Revision20251125))
			s.RemoveTool("add")
			mcptest.Contains(t, p.read()+s.trace(), schema.NotifyToolsChanged, "tools-changed bad:failed")
		})
	}
}

const cancel1 = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`

func TestNotificationMayBeReplaced(t *testing.T) {
	s := newSubject(t)
	s.events.OnNotification("turn", func(_ context.Context, e *event.Notification) error { return e.SetNotification(cancel1) })
	p := s.pipe()
	p.write(call(1, "sleep", `{"seconds":600}`))
	p.write(`{"jsonrpc":"2.0","method":"notifications/odd"}`)
	mcptest.Equal(t, "replies to a cancelled request", len(p.rest()), 0)
}

func TestSettersRefuseWhatCannotTakeThePlace(t *testing.T) {
	s := newSubject(t)
	s.events.OnRequest("bad", func(_ context.Context, e *event.Request) error {
		for _, message := range []event.Message{"{", "7", cancel1, event.Message(echoed(1, "")), e.Request().With([]byte("nope"), "params")} {
			mcptest.Equal(t, "refused "+string(message), e.SetRequest(message) != nil, true)
		}
		return nil
	})
	mcptest.Equal(t, "reply", s.pipe().ask(echo(1, "a")), echoed(1, "a"))
}

func TestUnreadableMessageIsAnsweredAndDispatchesNothing(t *testing.T) {
	s := newSubject(t, server.WithMaxMessage(4<<10))
	p := s.pipe()
	for line, want := range map[string]string{
		`{"jsonrpc":`:                          `"id":null,"error":{"code":-32700`,
		`{"a":1}`:                              `"id":null,"error":{"code":-32600`,
		`{"jsonrpc":"2.0","id":4,"method":5}`:  `"id":4,"error":{"code":-32600`,
		echo(5, strings.Repeat("x", 100<<10)):  `"id":5,"error":{"code":-32600,"message":"Invalid request: the message is larger than the limit of 4 KB`,
		"[" + echo(6, "batches are old") + "]": `only protocol version 2025-03-26`,
	} {
		mcptest.Contains(t, p.ask(line), want)
	}
	mcptest.Equal(t, "trace", s.trace(), "")
}

func TestBatchOn20250326(t *testing.T) {
	p := newSubject(t).pipe()
	p.ask(initialize(schema.Revision20250326))
	mcptest.Equal(t, "reply", p.ask("["+echo(2, "a")+","+cancel1+","+echo(3, "b")+"]"), "["+echoed(2, "a")+","+echoed(3, "b")+"]")
}

func TestMessagesKeepTheirOrderButAStuckOneIsOvertaken(t *testing.T) {
	s := newSubject(t)
	release := make(chan struct{})
	s.events.OnRequest("stuck", func(_ context.Context, e *event.Request) error {
		if e.Request().Text("params", "arguments", "message") == "stuck" {
			<-release
		}
		return nil
	})
	p := s.pipe()
	p.write(echo(1, "stuck"))
	mcptest.Equal(t, "reply", p.ask(echo(2, "free")), echoed(2, "free"))
	close(release)
	mcptest.Equal(t, "reply", p.read(), echoed(1, "stuck"))

	p.write(initialize(schema.Revision20251125) + "\n" + call(3, "echo", `{}`))
	// Only a session that the handshake has already reached makes this the tool's error.
	mcptest.Contains(t, strings.Join(p.rest(), ""), `"isError":true`)
}

func TestDebuggerPausesStepsEditsAndFails(t *testing.T) {
	s := newSubject(t)
	s.events.OnRequest("first", appending("1"))
	s.events.OnResponse("second", func(context.Context, *event.Response) error { return nil })
	s.Listeners.SetSwitches("first", dispatch.Switches{Breakpoint: true})
	p := s.pipe()
	mcptest.Equal(t, "with no debugger", p.ask(echo(1, "a")), echoed(1, "a1"))

	pauses, decisions := make(chan string), make(chan dispatch.Decision)
	s.Listeners.Attach(func(ctx context.Context, pause dispatch.Pause) (decision dispatch.Decision) {
		pauses <- pause.Listener
		select {
		case decision = <-decisions:
		case <-ctx.Done():
		}
		return decision
	})
	p.write(echo(1, "a"))
	mcptest.Equal(t, "paused at", <-pauses, "first")
	decisions <- dispatch.Decision{Step: true, Message: []byte(echo(1, "edited"))}
	mcptest.Equal(t, "stepped to", <-pauses, "second")
	decisions <- dispatch.Decision{}
	mcptest.Equal(t, "edited", p.read(), echoed(1, "edited1"))

	p.write(echo(1, "a"))
	<-pauses
	decisions <- dispatch.Decision{Fail: &schema.Error{Code: 7, Message: "by hand"}}
	mcptest.Contains(t, p.read(), `"code":7`)

	p.write(echo(1, "a"))
	<-pauses
	p.write(cancel1)
	mcptest.Equal(t, "replies to a cancelled request", len(p.rest()), 0)
}

func TestSessions(t *testing.T) {
	eachTransport(t, func(t *testing.T, s subject, connect func(...client.Option) *client.Client, modern bool) {
		var visits event.Key[int]
		var rounds atomic.Int64
		s.events.OnRequest("count", func(_ context.Context, e *event.Request) error {
			if e.Method() == schema.MethodCallTool {
				count, _ := visits.Get(e.Session())
				visits.Set(e.Session(), count+1)
			}
			return nil
		})
		s.events.OnResponse("rounds", func(_ context.Context, e *event.Response) error {
			if e.Request().Text("params", "name") == "ask_name" {
				rounds.Add(1)
			}
			return nil
		})
		mcptest.Equal(t, "adding", s.AddTool(schema.Tool{Name: "who"}, func(_ context.Context, call *server.Call) (schema.ToolResult, error) {
			session := call.Session()
			count, _ := visits.Get(session)
			said := fmt.Sprint(session.ClientInfo().Name, " ", session.Revision(), " ", string(session.Capabilities()), " ", len(session.ID()), " ", count)
			return schema.ToolResult{Content: []schema.Content{schema.Text(said)}}, nil
		}), nil)

		c := connect()
		mcptest.Equal(t, "greeting", *mcptest.Must(c.CallTool(t.Context(), "ask_name", nil)).Content[0].Text, "Hello, Ada!")
		want := map[bool]string{
			false: `ours 2025-11-25 {"elicitation":{"form":{},"url":{}},"tasks":{"requests":{"elicitation":{"create":{}}},"cancel":{}}} 36 2`,
			true:  `ours 2026-07-28 {"elicitation":{"form":{},"url":{}}} 36 1`,
		}
		mcptest.Equal(t, "session", *mcptest.Must(c.CallTool(t.Context(), "who", nil)).Content[0].Text, want[modern])
		mcptest.Equal(t, "responses to ask_name", rounds.Load(), map[bool]int64{false: 1, true: 2}[modern])
	})
}

func TestListChangesDispatchAndNotify(t *testing.T) {
	eachTransport(t, func(t *testing.T, s subject, connect func(...client.Option) *client.Client, _ bool) {
		mcptest.Equal(t, "events of start-up", s.trace(), "")
		var mu sync.Mutex
		var dispatched []string
		hear := func(name string) func(context.Context) error {
			return func(context.Context) error {
				mu.Lock()
				defer mu.Unlock()
				dispatched = append(dispatched, name)
				return nil
			}
		}
		s.events.OnToolListChanged("l", hear("tool"))
		s.events.OnResourceListChanged("l", hear("resource"))
		s.events.OnResourceTemplateListChanged("l", hear("template"))
		s.events.OnPromptListChanged("l", hear("prompt"))
		heard := make(chan string, 20)
		c := connect(client.OnNotification(func(method string, _ json.RawMessage) {
			if method != schema.NotifyAcknowledged {
				heard <- method
			}
		}))
		mcptest.Equal(t, "watching", c.WatchLists(t.Context()), nil)

		for _, change := range [][2]string{{"tool", "tools"}, {"resource", "resources"}, {"template", "resources"}, {"prompt", "prompts"}} {
			for _, did := range []string{"Added", "Removed"} {
				mcptest.Contains(t, *mcptest.Must(c.CallTool(t.Context(), "toggle", []byte(`{"kind":"`+change[0]+`"}`))).Content[0].Text, did)
				mcptest.Equal(t, "notification", <-heard, "notifications/"+change[1]+"/list_changed")
			}
		}
		mcptest.Equal(t, "removing what is not there", s.RemoveTool("extra"), false)
		mcptest.Equal(t, "overwriting", s.AddTool(schema.Tool{Name: "echo"}, nil), nil)
		mcptest.Equal(t, "notification", <-heard, schema.NotifyToolsChanged)
		mcptest.Equal(t, "dispatched", strings.Join(dispatched, " "), "tool tool resource resource template template prompt prompt tool")

		mcptest.Equal(t, "subscribing", c.Subscribe(t.Context(), "demo://readme"), nil)
		s.ResourceUpdated("demo://logo")
		s.ResourceUpdated("demo://readme")
		s.RemovePrompt("greet")
		both := <-heard + <-heard
		mcptest.Contains(t, both, schema.NotifyResourceUpdated, schema.NotifyPromptsChanged)
	})
}
