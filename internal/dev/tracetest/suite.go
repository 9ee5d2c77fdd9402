package tracetest

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/dev/mcptest"
)

// slowListener is how long the example's listener "slow" sleeps, less what a coarse timer may be early.
const slowListener = 45 * time.Millisecond

// Run tests an example server, which has the tools echo and crash and the listeners shout, slow and guard.
func Run(t *testing.T, server transport.Stdio) {
	t.Helper()
	s := Start(t, server)
	for _, test := range []func(*testing.T, *Session){
		listenersAreRecorded, listenerThrows, handlerThrows, pauseAndEdit, conditionAndStep, stepToResponse, respond,
		failAtABreakpoint,
	} {
		test(t, s)
	}
	answersAreTheSame(t, s, server)
	for _, record := range s.Records() {
		if record.Kind == capture.KindAdapter && record.Error != "" || record.Kind == capture.KindNoise {
			t.Errorf("the adapter wrote a bad line: %s %s", record.Error, record.Raw)
		}
	}
	mcptest.Equal(t, "the warnings", strings.Join(s.Tracer.Warnings(), "; "), "")
	serverOutlivesTheTracer(t, s)
}

func echo(s *Session, message string) *Call { return s.Call("echo", `{"message":"`+message+`"}`) }

// nameOf returns the full name of one of the example's listeners.
func nameOf(s *Session, listener string) string {
	call := echo(s, "name")
	call.Answer()
	return call.Step(listener, capture.EventRequest).Listener
}

var fileAndLine = regexp.MustCompile(`^(.+):(\d+)$`)

// checkSource fails unless a source is an existing file and one of its lines.
func checkSource(t *testing.T, source string) {
	t.Helper()
	match := fileAndLine.FindStringSubmatch(source)
	if match == nil {
		t.Errorf("the source %q is not file:line", source)
		return
	}
	content, err := os.ReadFile(match[1])
	line, _ := strconv.Atoi(match[2])
	if err != nil || line < 1 || line > strings.Count(string(content), "\n") || !strings.Contains(source, "examples") {
		t.Errorf("the source %q is not a line of the example: %v", source, err)
	}
}

func listenersAreRecorded(t *testing.T, s *Session) {
	call := echo(s, "hello")
	mcptest.Contains(t, call.Answer(), `"HELLO"`)
	shout := call.Step("shout", capture.EventRequest)
	slow := call.Step("slow", capture.EventRequest)
	guard := call.Step("guard", capture.EventRequest)

	mcptest.Equal(t, "shout's outcome", shout.Outcome, capture.OutcomeChanged)
	mcptest.Equal(t, "before", rawjson.Text(rawjson.Get([]byte(shout.Before), "params", "arguments", "message")), "hello")
	mcptest.Equal(t, "after", rawjson.Text(rawjson.Get([]byte(shout.After), "params", "arguments", "message")), "HELLO")
	mcptest.Equal(t, "slow's outcome", slow.Outcome, capture.OutcomeUnchanged)
	mcptest.Equal(t, "guard's outcome", guard.Outcome, capture.OutcomeUnchanged)
	mcptest.Equal(t, "the order", shout.Seq < slow.Seq && slow.Seq < guard.Seq && guard.Seq < call.Handler().Seq, true)
	mcptest.Equal(t, "slow has its sleep", time.Duration(*slow.DurationNS) >= slowListener, true)
	mcptest.Equal(t, "the language is set", shout.Language != "", true)
	for _, record := range []capture.Record{shout, slow, guard} {
		checkSource(t, record.Source)
	}
}

func listenerThrows(t *testing.T, s *Session) {
	call := echo(s, "boom")
	call.Answer()
	guard := call.Step("guard", capture.EventRequest)
	mcptest.Equal(t, "guard's outcome", guard.Outcome, capture.OutcomeFailed)
	mcptest.Contains(t, guard.Error, "forbidden word")
	for _, record := range s.Records() {
		blamed := record.Kind == capture.KindListener && record.Outcome == capture.OutcomeFailed
		if blamed && record.Exchange == call.Exchange() && record.Listener != guard.Listener {
			t.Errorf("%s is blamed for guard's exception", record.Listener)
		}
	}
}

func handlerThrows(t *testing.T, s *Session) {
	call := s.Call("crash", `{}`)
	call.Answer()
	handler := call.Handler()
	mcptest.Equal(t, "the handler's outcome", handler.Outcome, capture.OutcomeFailed)
	mcptest.Contains(t, handler.Error, "the ledger is locked")
	mcptest.Contains(t, handler.Stack, "examples")
}

func withMessage(paused Paused, message string) []byte {
	return rawjson.Set([]byte(paused.Message), rawjson.Quote(message), "params", "arguments", "message")
}

// onEchoRequests keeps a middleware from pausing again on the way out.
const onEchoRequests = `.params.name == "echo"`

func pauseAndEdit(t *testing.T, s *Session) {
	shout := nameOf(s, "shout")
	s.SetBreakpoint(shout, onEchoRequests)
	defer s.RemoveBreakpoint(shout)
	call := echo(s, "as typed")
	paused := s.NextPause()
	mcptest.Equal(t, "the paused exchange", paused.Exchange, call.Exchange())
	mcptest.Contains(t, paused.Message, `"as typed"`)
	edited := withMessage(paused, "as edited")
	if _, err := dispatch.ParseReplacement(paused.Event, edited); err != nil {
		t.Errorf("the window would refuse an edit of %s: %v", paused.Message, err)
	}
	paused.Decide(dispatch.Decision{Message: edited})
	mcptest.Contains(t, call.Answer(), `"AS EDITED"`)
	mcptest.Contains(t, call.Step(dispatch.UserName, capture.EventRequest).After, `"as edited"`)
	mcptest.Contains(t, call.Step("shout", capture.EventRequest).Before, `"as edited"`)
	mcptest.Equal(t, "the outcome", call.Step("shout", capture.EventRequest).Outcome, capture.OutcomeHeld)
}

func conditionAndStep(t *testing.T, s *Session) {
	shout := nameOf(s, "shout")
	s.SetBreakpoint(shout, `.params.arguments.message == "stop"`)
	defer s.RemoveBreakpoint(shout)
	mcptest.Contains(t, echo(s, "go on").Answer(), `"GO ON"`)
	call := echo(s, "stop")
	s.NextPause().Decide(dispatch.Decision{Step: true})
	next := s.NextPause()
	mcptest.Contains(t, strings.ToLower(next.Listener), "slow")
	mcptest.Contains(t, next.Message, `"STOP"`)
	next.Decide(dispatch.Decision{})
	mcptest.Contains(t, call.Answer(), `"STOP"`)
}

// stepToResponse checks that a server pauses at the response exactly if the pause offers it.
func stepToResponse(t *testing.T, s *Session) {
	shout := nameOf(s, "shout")
	s.SetBreakpoint(shout, onEchoRequests)
	defer s.RemoveBreakpoint(shout)
	call := echo(s, "there and back")
	paused := s.NextPause()
	paused.Decide(dispatch.Decision{ToResponse: paused.TakesToResponse})
	if paused.TakesToResponse {
		back := s.NextPause()
		mcptest.Equal(t, "the event", back.Event, capture.EventResponse)
		back.Decide(dispatch.Decision{})
	}
	mcptest.Contains(t, call.Answer(), `"THERE AND BACK"`)
}

func respond(t *testing.T, s *Session) {
	slow := nameOf(s, "slow")
	s.SetBreakpoint(slow, onEchoRequests)
	defer s.RemoveBreakpoint(slow)
	call := echo(s, "unheard")
	paused := s.NextPause()
	mcptest.Equal(t, "Respond is offered", paused.TakesResult, paused.Language != "php")
	if !paused.TakesResult {
		paused.Decide(dispatch.Decision{})
		mcptest.Contains(t, call.Answer(), `"UNHEARD"`)
		return
	}
	const result = `{"content":[{"type":"text","text":"by hand"}],"structuredContent":{"result":"by hand"}}`
	paused.Decide(dispatch.Decision{Result: []byte(result)})
	mcptest.Contains(t, call.Answer(), `"text":"by hand"`)
	mcptest.Equal(t, "the user's outcome", call.Step(dispatch.UserName, capture.EventRequest).Outcome, capture.OutcomeAnswered)
	mcptest.Equal(t, "slow's outcome", call.Step("slow", capture.EventRequest).Outcome, capture.OutcomeHeld)
	mcptest.Equal(t, "guard's reason", call.Step("guard", capture.EventRequest).Reason, capture.ReasonNotReached)
}

func failAtABreakpoint(t *testing.T, s *Session) {
	slow := nameOf(s, "slow")
	s.SetBreakpoint(slow, onEchoRequests)
	defer s.RemoveBreakpoint(slow)
	call := echo(s, "doomed")
	s.NextPause().Decide(dispatch.Decision{Fail: &jsonrpc.Error{Code: 4001, Message: "not today"}})
	if strings.Contains(call.Answer(), "DOOMED") {
		t.Errorf("the failed call was answered: %s", call.Answer())
	}
	mcptest.Contains(t, call.Step(dispatch.UserName, capture.EventRequest).Error, "not today")
	mcptest.Equal(t, "slow's outcome", call.Step("slow", capture.EventRequest).Outcome, capture.OutcomeHeld)
}

func answersAreTheSame(t *testing.T, s *Session, server transport.Stdio) {
	untraced := connect(t, server, client.WithRevision(s.Client.Server().Revision))
	for _, call := range [][2]string{
		{"echo", `{"message":"1.10 é \u0000 \" \\ / <&>"}`},
		{"echo", `{"message":"boom"}`},
		{"echo", `{}`},
		{"crash", `{}`},
		{"no-such-tool", `{}`},
	} {
		want := answerOf(t.Context(), untraced, call[0], call[1])
		mcptest.Equal(t, "the traced answer to "+call[0]+" "+call[1], s.Call(call[0], call[1]).Answer(), want)
	}
}

func serverOutlivesTheTracer(t *testing.T, s *Session) {
	s.SetBreakpoint(nameOf(s, "guard"), onEchoRequests)
	call := echo(s, "still here")
	s.NextPause()
	s.Tracer.Close()
	mcptest.Contains(t, call.Answer(), `"STILL HERE"`)
	mcptest.Contains(t, echo(s, "and again").Answer(), `"AND AGAIN"`)
}
