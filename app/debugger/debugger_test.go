package debugger_test

import (
	"fmt"
	"reflect"
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/debugger"
	"mcploupe/app/ui"
	"mcploupe/core/capture"
	"mcploupe/core/event/rule"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

func TestDraftRoundTripKeepsWhatTheEditorDoesNotShow(t *testing.T) {
	spec := rule.Spec{
		Name: "slow", On: capture.EventRequest, Priority: -2, Enabled: new(false),
		When: ".id == 1", Break: true, Log: ".method", Delay: "2s", Set: ".params.a = 1",
		Fail: &jsonrpc.Error{Code: -32001, Message: "busy", Data: []byte(`{"retry":true}`)},
	}
	compiled := mcptest.Must(debugger.DraftOf(spec).Compile(spec))
	if !reflect.DeepEqual(compiled.Spec, spec) {
		t.Errorf("got %+v, want %+v", compiled.Spec, spec)
	}
	stub := rule.Spec{Name: "stub", On: capture.EventRequest, Respond: "{}", After: 2, Times: new(int64(0))}
	compiled = mcptest.Must(debugger.DraftOf(stub).Compile(stub))
	if !reflect.DeepEqual(compiled.Spec, stub) {
		t.Errorf("got %+v, want %+v", compiled.Spec, stub)
	}
}

func TestDraftCompile(t *testing.T) {
	draft := debugger.Draft{Name: " deny ", On: capture.EventRequest, FailMessage: "no"}
	compiled := mcptest.Must(draft.Compile(rule.Spec{}))
	mcptest.Equal(t, "the name", compiled.Name, "deny")
	mcptest.Equal(t, "the default code", compiled.Fail.Code, jsonrpc.CodeInternalError)

	for want, invalid := range map[string]debugger.Draft{
		"the priority must be an integer":   {Priority: "1.5"},
		"the error code must be an integer": {FailCode: "x"},
		"when":                              {Name: "a", On: capture.EventRequest, When: ".id =="},
	} {
		_, err := invalid.Compile(rule.Spec{})
		mcptest.Contains(t, fmt.Sprint(err), want)
	}
}

// pause returns a paused request, and a function that waits for how it was resumed.
func pause(t *testing.T) (*debugger.Paused, func() dispatch.Decision) {
	f := apptest.New(t, mcptest.NewUIThread())
	d := debugger.New(f.UI, new(dispatch.Table), f.Store.Home.Join("listeners.json"), nil)
	t.Cleanup(d.Close)
	const message = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	at := dispatch.Pause{Event: capture.EventRequest, Listener: "audit", Method: "ping", Message: message, TakesResult: true}
	var decision *dispatch.Decision
	wait := func() dispatch.Decision { return d.Wait(t.Context(), at) }
	ui.Background(f.UI, wait, func(made dispatch.Decision) { decision = &made })
	f.Until("the pause", func() bool { return len(d.Paused) == 1 })
	return d.Paused[0], func() dispatch.Decision {
		f.Until("the decision", func() bool { return decision != nil })
		mcptest.Equal(t, "the paused messages", len(d.Paused), 0)
		return *decision
	}
}

func TestContinueIgnoresLaterClicks(t *testing.T) {
	paused, decision := pause(t)
	paused.Continue()
	paused.Step()
	paused.Step()
	if got := decision(); !reflect.DeepEqual(got, dispatch.Decision{}) {
		t.Errorf("got %+v", got)
	}
}

func TestStep(t *testing.T) {
	paused, decision := pause(t)
	paused.Step()
	mcptest.Equal(t, "Step", decision().Step, true)
}

func TestRespondNeedsAnObject(t *testing.T) {
	paused, decision := pause(t)
	for _, text := range []string{``, `{"a":`, `[]`, `null`} {
		if paused.Respond(text) == nil || !paused.Waiting() {
			t.Fatalf("%s was accepted", text)
		}
	}
	mcptest.Equal(t, "the error", paused.Respond(" {\n\"a\": 1}"), nil)
	mcptest.Equal(t, "the result", string(decision().Result), `{"a":1}`)
}

func TestStepToResponse(t *testing.T) {
	paused, decision := pause(t)
	paused.StepToResponse()
	mcptest.Equal(t, "ToResponse", decision().ToResponse, true)
}

func TestABadEditStaysPaused(t *testing.T) {
	paused, decision := pause(t)
	for _, text := range []string{`{"id":`, `[]`, `{"jsonrpc":"2.0","id":1,"result":{}}`} {
		if paused.Edit(text, false) == nil || !paused.Waiting() {
			t.Fatalf("%s was accepted", text)
		}
	}
	const edited = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	mcptest.Equal(t, "the error", paused.Edit(edited, true), nil)
	mcptest.Equal(t, "the message", string(decision().Message), edited)
	mcptest.Equal(t, "Step", decision().Step, true)
}

func TestFailNeedsAnIntegerCode(t *testing.T) {
	paused, decision := pause(t)
	if paused.Fail("", "busy") == nil || !paused.Waiting() {
		t.Fatal("an empty code was accepted")
	}
	mcptest.Equal(t, "the error", paused.Fail(" -32001 ", "busy"), nil)
	mcptest.Equal(t, "the code", decision().Fail.Code, -32001)
	mcptest.Equal(t, "the message", decision().Fail.Message, "busy")
}
