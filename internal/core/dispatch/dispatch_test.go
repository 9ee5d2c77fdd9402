package dispatch_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/dev/mcptest"
)

const (
	ping   = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	edited = `{"jsonrpc":"2.0","id":99,"method":"edited"}`
)

// fixture is a table, and the records of the flows that ran on it.
type fixture struct {
	dispatch.Table
	records []capture.Record
	yields  int
}

type listenFunc = func(context.Context, *dispatch.Event) error

func (f *fixture) on(event capture.Event, name string, priority int, run listenFunc) (remove func()) {
	return f.Add(&dispatch.Listener{Name: name, On: event, Priority: priority, Run: run})
}

func (f *fixture) flow() *dispatch.Flow {
	record := func(record capture.Record) int64 {
		f.records = append(f.records, record)
		return int64(len(f.records))
	}
	return &dispatch.Flow{Table: &f.Table, Record: record, Yield: func() { f.yields++ }}
}

// ping sends a request to a handler that returns the method it was given.
func (f *fixture) ping(ctx context.Context) string {
	f.records = nil
	return string(f.flow().Request(ctx, parse(ping), func(_ context.Context, request jsonrpc.Message) (rawjson.Value, error) {
		return rawjson.Quote(request.Method), nil
	}))
}

// trace has a word for each record.
func (f *fixture) trace() string {
	var words []string
	for _, record := range f.records {
		switch record.Kind {
		case capture.KindEvent:
			words = append(words, string(record.Event))
		case capture.KindListener:
			words = append(words, record.Listener+":"+string(record.Outcome))
		case capture.KindHold:
			words = append(words, "pause")
		default:
			words = append(words, string(record.Kind))
		}
	}
	return strings.Join(words, " ")
}

func parse(text string) jsonrpc.Message {
	messages, _, _ := jsonrpc.Parse([]byte(text))
	return messages[0]
}

func returns(err error) listenFunc {
	return func(context.Context, *dispatch.Event) error { return err }
}

func replaces(message string) listenFunc {
	return func(_ context.Context, e *dispatch.Event) error { return e.Replace([]byte(message)) }
}

func TestListenersRunByPriorityAndTheReplyKeepsItsID(t *testing.T) {
	f := new(fixture)
	f.on("request", "skip", 0, returns(dispatch.ErrSkip))
	f.on("request", "same", 0, replaces(strings.ReplaceAll(edited, ",", ", ")))
	f.on("request", "edit", 5, replaces(edited))
	f.on("response", "id", 0, replaces(`{"jsonrpc":"2.0","id":7,"result":{}}`))
	mcptest.Equal(t, "reply", f.ping(t.Context()), `{"jsonrpc":"2.0","id":1,"result":{}}`)
	mcptest.Equal(t, "trace", f.trace(), "request edit:changed skip:skipped same:unchanged handler response id:changed")
	mcptest.Equal(t, "before", f.records[1].Before, ping)
	mcptest.Equal(t, "after", f.records[1].After, edited)
	mcptest.Equal(t, "handled method", f.records[4].Method, "edited")
}

func TestAPanicSkipsTheRestAndIsHiddenFromTheClient(t *testing.T) {
	f := new(fixture)
	f.on("request", "crash", 1, func(_ context.Context, e *dispatch.Event) error {
		_ = e.Replace([]byte(edited))
		panic("private")
	})
	f.on("request", "later", 0, returns(nil))
	f.on("error", "look", 0, func(_ context.Context, e *dispatch.Event) error {
		mcptest.Equal(t, "cause", e.Cause.Error(), "panic: private")
		mcptest.Equal(t, "request after a failed edit", e.Handled, ping)
		return errors.New("ignored")
	})
	mcptest.Contains(t, f.ping(t.Context()), `"id":1,"error":{"code":-32603,"message":"Internal error"}`)
	mcptest.Equal(t, "trace", f.trace(), "request crash:failed later:skipped error look:failed")
	mcptest.Contains(t, f.records[1].Stack, "dispatch_test.go")
}

func TestDisablingRemovingAndReplacingRules(t *testing.T) {
	f := new(fixture)
	remove := f.on("request", "go", 0, returns(nil))
	for _, name := range []string{"old", "new"} {
		f.SetRules([]*dispatch.Listener{{Name: name, On: "request", Rule: true, Run: returns(nil)}})
	}
	f.SetSwitches("go", dispatch.Switches{Disabled: true})
	f.ping(t.Context())
	mcptest.Equal(t, "trace", f.trace(), "request new:unchanged handler response")
	f.SetRules(nil)
	mcptest.Equal(t, "empty", f.Empty(), true)
	mcptest.Equal(t, "listeners", len(f.Listeners()), 1)
	remove()
	mcptest.Equal(t, "listeners after removing", len(f.Listeners()), 0)
}

func TestBreakpoints(t *testing.T) {
	for name, c := range map[string]struct {
		decisions    []dispatch.Decision
		trace, reply string
	}{
		"continue": {[]dispatch.Decision{{}}, "request pause a:held b:unchanged handler response", `"ping"`},
		"step":     {[]dispatch.Decision{{Step: true}, {}}, "request pause a:held pause b:held handler response", `"ping"`},
		"edit": {
			[]dispatch.Decision{{Message: []byte(edited)}},
			"request pause you:changed a:held b:unchanged handler response", `"edited"`,
		},
		"respond": {
			[]dispatch.Decision{{Result: []byte(`{"a":1}`)}},
			"request pause you:answered a:held b:skipped response", `"id":1,"result":{"a":1}`,
		},
		"fail": {[]dispatch.Decision{{Fail: &jsonrpc.Error{Code: 7}}}, "request pause you:failed a:held b:skipped error", `"code":7`},
	} {
		t.Run(name, func(t *testing.T) {
			f := new(fixture)
			f.on("request", "a", 0, func(ctx context.Context, e *dispatch.Event) error { return e.Pause(ctx) })
			f.on("request", "b", 0, returns(nil))
			f.SetSwitches("a", dispatch.Switches{Breakpoint: true})
			f.ping(t.Context())
			mcptest.Equal(t, "trace with no debugger", f.trace(), "request a:unchanged b:unchanged handler response")

			f.Attach(func(_ context.Context, pause dispatch.Pause) dispatch.Decision {
				mcptest.Equal(t, "paused message", pause.Message, ping)
				return c.decisions[f.yields-1]
			})
			mcptest.Contains(t, f.ping(t.Context()), c.reply)
			mcptest.Equal(t, "trace", f.trace(), c.trace)
			for _, record := range f.records {
				mcptest.Equal(t, "byUser of "+record.Listener, record.ByUser, record.Listener == "you")
				mcptest.Equal(t, "a listener is blamed", record.After != "" && !record.ByUser, false)
			}
		})
	}
}

func TestStepToResponsePausesWithNoListenerThere(t *testing.T) {
	for reply, trace := range map[string]string{
		`{"jsonrpc":"2.0","id":1,"result":{}}`:                     "request pause a:held b:unchanged handler response pause you:held",
		`{"jsonrpc":"2.0","id":1,"error":{"code":7,"message":""}}`: "request pause a:held b:unchanged handler error pause you:held",
	} {
		f := new(fixture)
		f.on("request", "a", 0, returns(nil))
		f.on("request", "b", 0, returns(nil))
		f.SetSwitches("a", dispatch.Switches{Breakpoint: true})
		var last dispatch.Pause
		f.Attach(func(_ context.Context, pause dispatch.Pause) dispatch.Decision {
			last = pause
			return dispatch.Decision{ToResponse: pause.TakesToResponse}
		})
		relayed, _, _ := f.flow().Relay(t.Context(), parse(ping))
		mcptest.Equal(t, "reply", string(relayed.Reply(t.Context(), parse(reply), func() {})), reply)
		mcptest.Equal(t, "trace", f.trace(), trace)
		mcptest.Equal(t, "paused message", last.Message, reply)
		mcptest.Equal(t, "Respond is offered", last.TakesResult, false)
	}
}

func TestAnAnsweredRequestIsNotRelayed(t *testing.T) {
	f := new(fixture)
	f.on("request", "stub", 0, func(_ context.Context, e *dispatch.Event) error { return e.Respond([]byte(`{}`)) })
	_, request, reply := f.flow().Relay(t.Context(), parse(ping))
	mcptest.Equal(t, "forwarded request", string(request), "")
	mcptest.Equal(t, "reply", string(reply), `{"jsonrpc":"2.0","id":1,"result":{}}`)
	mcptest.Equal(t, "trace", f.trace(), "request stub:answered response")
}

func TestARequestCancelledWhilePausedGetsNoReply(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	f := new(fixture)
	f.on("request", "a", 0, returns(nil))
	f.SetSwitches("a", dispatch.Switches{Breakpoint: true})
	f.Attach(func(context.Context, dispatch.Pause) dispatch.Decision {
		cancel()
		return dispatch.Decision{}
	})
	mcptest.Equal(t, "reply", f.ping(ctx), "")
	mcptest.Equal(t, "trace", f.trace(), "request pause a:held")
	mcptest.Contains(t, f.records[2].Note, "cancelled while it was paused")
}

func TestRelay(t *testing.T) {
	f := new(fixture)
	f.on("request", "edit", 0, replaces(edited))
	f.on("response", "deny", 0, returns(&jsonrpc.Error{Code: 7, Message: "no"}))
	relayed, request, _ := f.flow().Relay(t.Context(), parse(ping))
	mcptest.Equal(t, "forwarded request", string(request), `{"jsonrpc":"2.0","id":1,"method":"edited"}`)
	reply := relayed.Reply(t.Context(), parse(`{"jsonrpc":"2.0","id":1,"result":{}}`), func() {})
	mcptest.Contains(t, string(reply), `"id":1,"error":{"code":7,"message":"no"}`)
	mcptest.Equal(t, "trace", f.trace(), "request edit:changed handler response deny:failed note error")
}

func TestAReplacementMustFitItsEvent(t *testing.T) {
	for _, c := range []struct {
		event         capture.Event
		message, want string
	}{
		{"request", `{`, "not JSON"},
		{"request", "[" + ping + "]", "not a JSON-RPC message"},
		{"request", `{"jsonrpc":"2.0","method":"a"}`, "must be a request"},
		{"notification", ping, "must be a notification"},
		{"error", ping, "must be a result or an error"},
	} {
		_, err := dispatch.ParseReplacement(c.event, []byte(c.message))
		mcptest.Contains(t, fmt.Sprint(err), c.want)
	}
	message := mcptest.Must(dispatch.ParseReplacement("request", []byte(strings.ReplaceAll(ping, ",", ",\n"))))
	mcptest.Equal(t, "on one line", string(message.Raw), ping)
}
