package adapters_test

import (
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
	"mcploupe/internal/dev/tracetest"
)

// goServer builds a package of this module.
func goServer(t *testing.T, folder string, args ...string) transport.Stdio {
	return transport.Stdio{Command: mcptest.Build(t, folder), Args: args}
}

func TestGoExamples(t *testing.T) {
	for _, name := range []string{"go", "go-sdk"} {
		example := goServer(t, "examples/tracing/"+name)
		t.Run(name, func(t *testing.T) { tracetest.Run(t, example) })
		t.Run(name+" over HTTP", func(t *testing.T) { testOverHTTP(t, example) })
		t.Run(name+" with pauses", func(t *testing.T) {
			s := tracetest.Start(t, example)
			testPauses(t, s, "slow", "echo")
			wantNoRefusedLines(t, s)
		})
	}
}

func TestGoServerListsItsListenersAndReportsEveryEvent(t *testing.T) {
	server := goServer(t, "cmd/mcploupe-cli", "serve")
	server.Env = []string{"MCPLOUPE_HOME=" + t.TempDir()}
	s := tracetest.Start(t, server)
	awaitAdapterLine(s, `"language":"go"`, `"name":"audit"`, `"priority":100`, `"prompts-changed"`)

	call := s.Call("crash", `{}`)
	wantTurns(t, s, call, "audit/request:unchanged handler audit/error:unchanged")
	wantSource(t, call.Step("audit", capture.EventError).Source, "OnError")

	s.Call("toggle", `{"kind":"tool"}`).Answer()
	s.Await("the list change", func(record capture.Record) bool {
		return record.Listener == "audit" && record.Event == capture.EventToolsChanged
	})

	s.SetBreakpoint("audit", `.result.content`)
	call = s.Call("echo", `{"message":"hi"}`)
	editPaused(s.NextPause(), `"ping"`, "method")
	refused := s.NextPause()
	mcptest.Contains(t, refused.Refused, "the new message")
	editPaused(refused, `[{"type":"text","text":"edited"}]`, "result", "content")
	mcptest.Contains(t, call.Answer(), `"edited"`)
	wantNoRefusedLines(t, s)
}

func TestGoSDKMiddleware(t *testing.T) {
	server := goServer(t, "internal/core/adapters/testdata/go")
	testMiddleware(t, server)

	s := tracetest.Start(t, server)
	hello := awaitAdapterLine(s, `"sdk":"github.com/modelcontextprotocol/go-sdk"`, `"sdkVersion":"1.`, "outer")
	mcptest.Contains(t, string(hello.Raw), `"listeners":[{"name":"outer"`)

	call := s.Call("error", `{}`)
	mcptest.Contains(t, call.Answer(), `"isError":true`)
	mcptest.Equal(t, "the handler's error", call.Handler().Error, "the tool failed")
	wantSource(t, call.Step("middle", capture.EventRequest).Source, "func middle")

	s.SetBreakpoint("outer", `.params.name == "error"`)
	call = s.Call("error", `{}`)
	editPaused(s.NextPause(), `7`, "params", "name")
	refused := s.NextPause()
	mcptest.Contains(t, refused.Refused, "the params are not valid for tools/call")
	editPaused(refused, `"plain"`, "params", "name")
	mcptest.Contains(t, call.Answer(), "handled")

	// Nothing recovers here, so the panic ends the server, as it would untraced.
	call = s.Call("panic", `{}`)
	wantTurns(t, s, call, "outer/request:unchanged middle/request:unchanged inner/request:failed middle/error:unchanged outer/error:unchanged")
	mcptest.Contains(t, call.Step("inner", capture.EventRequest).Stack, "testdata/go/main.go")
	s.Await("the panic on stderr", func(record capture.Record) bool { return record.Kind == capture.KindStderr })
	mcptest.Contains(t, call.Answer(), "error: ")
}
