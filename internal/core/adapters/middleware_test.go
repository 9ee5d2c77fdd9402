package adapters_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/process"
	"mcploupe/internal/core/tracer"
	"mcploupe/internal/dev/mcptest"
	"mcploupe/internal/dev/tracetest"
)

// This file has what the tests of the Node and Go adapters share.

// wantTurns waits until a call's listeners and handler are as described, each as NAME/EVENT:OUTCOME.
func wantTurns(t *testing.T, s *tracetest.Session, call *tracetest.Call, want string) {
	t.Helper()
	call.Answer()
	var got []string
	mcptest.Eventually(t, "the turns "+want, func() bool {
		got = nil
		for _, record := range s.Records() {
			switch {
			case record.Exchange != call.Exchange():
			case record.Kind == capture.KindListener:
				got = append(got, fmt.Sprintf("%s/%s:%s", record.Listener, record.Event, record.Outcome))
			case record.Kind == capture.KindHandler:
				got = append(got, "handler")
			}
		}
		return len(got) >= len(strings.Fields(want))
	})
	mcptest.Equal(t, "the turns", strings.Join(got, " "), strings.Join(strings.Fields(want), " "))
}

// wantSource fails unless a file:line has some text.
func wantSource(t *testing.T, source, text string) {
	t.Helper()
	colon := strings.LastIndex(source, ":")
	if colon < 0 {
		t.Fatalf("the source of %q is %q", text, source)
	}
	lines := strings.Split(string(mcptest.Must(os.ReadFile(source[:colon]))), "\n")
	mcptest.Contains(t, lines[mcptest.Must(strconv.Atoi(source[colon+1:]))-1], text)
}

// awaitAdapterLine waits for a hello or a note that has all the parts.
func awaitAdapterLine(s *tracetest.Session, parts ...string) capture.Record {
	return s.Await("an adapter's line with "+strings.Join(parts, ", "), func(record capture.Record) bool {
		missing := func(part string) bool { return !strings.Contains(string(record.Raw), part) }
		return record.Kind == capture.KindAdapter && !slices.ContainsFunc(parts, missing)
	})
}

func wantNoRefusedLines(t *testing.T, s *tracetest.Session) {
	t.Helper()
	for _, record := range s.Records() {
		if record.Kind == capture.KindAdapter && record.Error != "" {
			t.Errorf("the adapter wrote a bad line: %s %s", record.Error, record.Raw)
		}
	}
}

func editPaused(paused tracetest.Paused, value string, path ...string) {
	paused.Decide(dispatch.Decision{Message: rawjson.Set([]byte(paused.Message), []byte(value), path...)})
}

// testMiddleware tests a server with the middleware outer, middle and inner, which do what a tool's name says.
func testMiddleware(t *testing.T, server transport.Stdio) {
	const wayIn = "outer/request:unchanged middle/request:unchanged "
	for tool, want := range map[string]string{
		"answer": "outer/request:unchanged middle/request:answered inner/request:skipped outer/response:unchanged",
		"stamp":  wayIn + "inner/request:unchanged handler inner/response:unchanged middle/response:unchanged outer/response:changed",
		"throw":  wayIn + "inner/request:failed middle/error:unchanged outer/error:unchanged",
		"retry": wayIn + strings.Repeat("inner/request:unchanged handler inner/response:unchanged middle/response:unchanged ", 2) +
			"outer/response:unchanged",
	} {
		t.Run(tool, func(t *testing.T) {
			s := tracetest.Start(t, server)
			wantTurns(t, s, s.Call(tool, `{}`), want)
			wantNoRefusedLines(t, s)
		})
	}

	s := tracetest.Start(t, server)
	for _, test := range []func(*testing.T, *tracetest.Session){
		middlewareThatDoesNotWait, editsOfAResponse, failOnTheWayOut, refusedMethod,
	} {
		test(t, s)
	}
	testPauses(t, s, "middle", "plain")
	wantNoRefusedLines(t, s)
}

func middlewareThatDoesNotWait(t *testing.T, s *tracetest.Session) {
	call := s.Call("detach", `{}`)
	mcptest.Contains(t, call.Answer(), "did not wait")
	mcptest.Equal(t, "the note's exchange", awaitAdapterLine(s, "middle did not wait for next").Exchange, call.Exchange())
}

func editsOfAResponse(t *testing.T, s *tracetest.Session) {
	s.SetBreakpoint("middle", `.result.content or .error`)
	defer s.RemoveBreakpoint("middle")
	const content = `[{"type":"text","text":"edited"}]`
	call := s.Call("plain", `{}`)
	editPaused(s.NextPause(), `7`, "result")
	refused := s.NextPause()
	mcptest.Contains(t, refused.Refused, "result")
	editPaused(refused, content, "result", "content")
	mcptest.Contains(t, call.Answer(), `"edited"`)

	call = s.Call("throw", `{}`)
	s.NextPause().Decide(dispatch.Decision{Message: []byte(`{"jsonrpc":"2.0","id":1,"result":{"content":` + content + `}}`)})
	mcptest.Contains(t, call.Answer(), `"edited"`)
}

func failOnTheWayOut(t *testing.T, s *tracetest.Session) {
	s.SetBreakpoint("outer", `.result.content`)
	defer s.RemoveBreakpoint("outer")
	call := s.Call("stamp", `{}`)
	s.NextPause().Decide(dispatch.Decision{Fail: &jsonrpc.Error{Code: 4001, Message: "not today"}})
	mcptest.Contains(t, call.Answer(), "4001", "not today")
	mcptest.Equal(t, "the user's outcome", call.Step("you", capture.EventResponse).Outcome, capture.OutcomeFailed)
	mcptest.Equal(t, "outer's outcome", call.Step("outer", capture.EventResponse).Outcome, capture.OutcomeHeld)
}

func refusedMethod(t *testing.T, s *tracetest.Session) {
	s.SetBreakpoint("inner", `.method == "tools/call"`)
	defer s.RemoveBreakpoint("inner")
	call := s.Call("plain", `{}`)
	editPaused(s.NextPause(), `"ping"`, "method")
	refused := s.NextPause()
	mcptest.Contains(t, refused.Refused, "must stay tools/call")
	refused.Decide(dispatch.Decision{})
	mcptest.Contains(t, call.Answer(), "handled")
}

// testPauses tests that a paused call keeps no other waiting, and that its client can cancel it.
func testPauses(t *testing.T, s *tracetest.Session, listener, tool string) {
	s.SetBreakpoint(listener, `.params.arguments.message == "PAUSE"`)
	defer s.RemoveBreakpoint(listener)
	first := s.Call(tool, `{"message":"PAUSE"}`)
	paused := s.NextPause()
	mcptest.Contains(t, s.Call(tool, `{"message":"other"}`).Answer(), `"content"`)
	paused.Decide(dispatch.Decision{})
	mcptest.Contains(t, first.Answer(), `"content"`)

	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		_, err := s.Client.CallTool(ctx, tool, []byte(`{"message":"PAUSE"}`))
		done <- err
	}()
	paused = s.NextPause()
	cancel()
	mcptest.Equal(t, "the call failed", <-done != nil, true)
	mcptest.Equal(t, "the note's exchange", awaitAdapterLine(s, "cancelled while it was paused").Exchange, paused.Exchange)
	mcptest.Contains(t, s.Call(tool, `{"message":"later"}`).Answer(), `"content"`)
}

// testOverHTTP tests an example that takes a port as its last argument, as `mcploupe trace` runs it.
func testOverHTTP(t *testing.T, example transport.Stdio) {
	store := mcptest.NewCapture(t)
	traced := mcptest.Must(tracer.Start(new(dispatch.Table), store))
	t.Cleanup(traced.Close)
	address := mcptest.FreeAddress(t)
	example.Args = append(example.Args, strings.TrimPrefix(address, "127.0.0.1:"))
	example.Env = traced.Env(example.Env)
	mcptest.Background(t, process.Spec(example))
	mcptest.Eventually(t, "the server to listen", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})

	server := transport.HTTP{URL: "http://" + address + "/mcp"}
	connected := mcptest.Must(client.New(schema.Implementation{Name: "test", Version: "1"}, server))
	defer connected.Close()
	if err := connected.Connect(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, message := range []string{"first", "second"} {
		mcptest.Must(connected.CallTool(t.Context(), "echo", []byte(`{"message":"`+message+`"}`)))
		mcptest.Eventually(t, "the rebuilt response", func() bool {
			return slices.ContainsFunc(mcptest.Records(t, store, capture.KindMessage), func(record capture.Record) bool {
				return record.Dir == capture.ToClient && strings.Contains(string(record.Raw), strings.ToUpper(message))
			})
		})
	}
	var changedBy []string
	for _, record := range mcptest.Records(t, store, capture.KindListener) {
		if record.Outcome == capture.OutcomeChanged {
			changedBy = append(changedBy, record.Listener)
		}
	}
	mcptest.Equal(t, "who changed the calls", strings.Join(changedBy, " "), "shout shout")
}
