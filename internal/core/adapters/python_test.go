package adapters_test

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/process"
	"mcploupe/internal/dev/mcptest"
	"mcploupe/internal/dev/tracetest"
)

func pythonExample(name string) string {
	return filepath.Join(mcptest.Root(), "examples", "tracing", "python", name)
}

func pythonTestdata(name string) string {
	return filepath.Join(mcptest.Root(), "internal", "core", "adapters", "testdata", "python", name)
}

// pythonServer keeps FastMCP from asking the network for a newer version, and Python from writing into the checkout.
func pythonServer(program string, args ...string) transport.Stdio {
	env := []string{"FASTMCP_CHECK_FOR_UPDATES=off", "PYTHONDONTWRITEBYTECODE=1"}
	return transport.Stdio{Command: program, Args: args, Env: env}
}

func eachFastMCP(t *testing.T, test func(t *testing.T, python string)) {
	for _, environment := range []string{"fastmcp2", "fastmcp3"} {
		t.Run(environment, func(t *testing.T) { test(t, mcptest.Tool(t, environment+"/bin/python")) })
	}
}

func TestPythonExample(t *testing.T) {
	eachFastMCP(t, func(t *testing.T, python string) {
		tracetest.Run(t, pythonServer(python, pythonExample("server.py")))
	})
}

func TestPythonExampleOnMCP2(t *testing.T) {
	python := os.Getenv("MCPLOUPE_TEST_MCP2_PYTHON")
	if python == "" {
		t.Skip("conda-forge has no mcp 2. Set MCPLOUPE_TEST_MCP2_PYTHON to a Python that has it.")
	}
	server := pythonServer(python, pythonExample("server_mcp2.py"))
	tracetest.Run(t, server)

	s := tracetest.Start(t, server)
	s.SetBreakpoint("shout", `.params.name == "echo" or .result.content`)
	call := s.Call("echo", `{"message":"hi"}`)
	paused := refusePythonEdit(t, s, s.NextPause(), "validation error", `[]`, "params", "name")
	paused.Decide(dispatch.Decision{})
	editPythonPause(s.NextPause(), `"edited"`, "result", "note")
	mcptest.Contains(t, call.Answer(), `"note":"edited"`)
	checkPythonLine(t, call.Handler().Source, "@mcp.tool(structured_output=False)")
}

// pythonSteps describes an exchange's records, once the last turn of the named listener is among them.
func pythonSteps(s *tracetest.Session, call *tracetest.Call, outermost string) string {
	call.Answer()
	s.Await("the last turn", func(record capture.Record) bool {
		return record.Exchange == call.Exchange() && record.Listener == outermost && record.Event != capture.EventRequest
	})
	var steps []string
	for _, record := range s.Records() {
		if record.Exchange != call.Exchange() {
			continue
		}
		if record.Kind == capture.KindListener {
			steps = append(steps, fmt.Sprintf("%s %s %s", record.Listener, record.Event, cmp.Or(string(record.Reason), string(record.Outcome))))
		}
		if record.Kind == capture.KindHandler {
			steps = append(steps, strings.TrimSpace("handler "+record.Error))
		}
	}
	return strings.ReplaceAll(strings.Join(steps, ", "), " unchanged", "")
}

// checkPythonLine fails unless the line that a source names contains a text.
func checkPythonLine(t *testing.T, source, text string) {
	t.Helper()
	colon := strings.LastIndex(source, ":")
	if colon < 0 {
		t.Fatalf("the source %q is not file:line", source)
	}
	lines := strings.Split(string(mcptest.Must(os.ReadFile(source[:colon]))), "\n")
	mcptest.Contains(t, lines[mcptest.Must(strconv.Atoi(source[colon+1:]))-1], text)
}

func editPythonPause(paused tracetest.Paused, value string, path ...string) {
	paused.Decide(dispatch.Decision{Message: rawjson.Set([]byte(paused.Message), []byte(value), path...)})
}

// refusePythonEdit makes an edit that the server must refuse, and returns the pause that follows.
func refusePythonEdit(
	t *testing.T, s *tracetest.Session, paused tracetest.Paused, reason, value string, path ...string,
) tracetest.Paused {
	t.Helper()
	editPythonPause(paused, value, path...)
	again := s.NextPause()
	mcptest.Contains(t, again.Refused, reason)
	mcptest.Equal(t, "the message that stays paused", again.Message, paused.Message)
	return again
}

// sendToPython sends a request in the background, and returns a function that waits for its result or error.
func sendToPython(ctx context.Context, server *client.Client, method, params string) func() string {
	answer := make(chan string, 1)
	go func() {
		result, err := server.Send(ctx, method, []byte(params))
		if err != nil {
			answer <- "error: " + err.Error()
			return
		}
		answer <- string(result)
	}()
	return func() string { return <-answer }
}

func connectToPython(t *testing.T, server transport.Transport) *client.Client {
	t.Helper()
	connected := mcptest.Must(client.New(schema.Implementation{Name: "test", Version: "1"}, server))
	t.Cleanup(connected.Close)
	if err := connected.Connect(t.Context()); err != nil {
		t.Fatal(err)
	}
	return connected
}

func checkPythonLines(t *testing.T, s *tracetest.Session) {
	t.Helper()
	for _, record := range s.Records() {
		if record.Kind == capture.KindAdapter && record.Error != "" {
			t.Errorf("the adapter wrote a bad line: %s %s", record.Error, record.Raw)
		}
	}
}

// Starting FastMCP takes seconds, so these cases share one server.
func TestPythonMiddleware(t *testing.T) {
	eachFastMCP(t, func(t *testing.T, python string) {
		server := pythonServer(python, pythonTestdata("middleware.py"))
		s := tracetest.Start(t, server)
		pythonBlame(t, s)
		pythonNames(t, s)
		pythonAnswersAreTheSame(t, s, connectToPython(t, server))
		pythonPauseBlocksOnlyItsRequest(t, s)
		pythonRefusedEdits(t, s)
		pythonEdits(t, s)
		pythonFailOnTheWayOut(t, s)
		pythonCancelledWhilePaused(t, s)
		pythonInitialize(t, s)
		checkPythonLines(t, s)
	})
}

func runPythonMode(s *tracetest.Session, mode string) *tracetest.Call {
	return s.Call("run", `{"mode":"`+mode+`"}`)
}

func pythonBlame(t *testing.T, s *tracetest.Session) {
	const (
		in    = "Outer request, Middle request, inner request, "
		out   = "inner response, Middle response, Outer response"
		broke = "handler ValueError: the tool broke, inner error, "
	)
	for _, test := range []struct{ mode, answer, steps string }{
		{"plain", "ran plain for alice", in + "handler, " + out},
		{"answer", "from the cache", "Outer request, Middle request answered, inner request not-reached, Outer response"},
		{"stamp", "(stamped)", in + "handler, inner response, Middle response changed, Outer response"},
		{"raise", "the tool broke", in + broke + "Middle error, Outer error"},
		{"recover", "recovered", in + broke + "Middle error changed, Outer response"},
		{"translate", "translated", in + broke + "Middle error failed, Outer error"},
		{"retry", "ran retry", in + "handler, inner response, Middle response, inner request, handler, " + out},
		{"timeout", `"isError":true`, in + "handler, Middle error failed, Outer error"},
		{"read", "ran read", in + "handler, " + out},
		{"client", "ran client", in + "handler, " + out},
	} {
		call := runPythonMode(s, test.mode)
		mcptest.Contains(t, call.Answer(), test.answer)
		mcptest.Equal(t, "the steps of "+test.mode, pythonSteps(s, call, "Outer"), test.steps)
	}

	mounted := s.Call("child_hello", `{}`)
	want := in + "child/Outer request, handler, child/Outer response, " + out
	mcptest.Equal(t, "the steps of a mounted server", pythonSteps(s, mounted, "Outer"), want)

	forgetful := runPythonMode(s, "forget")
	mcptest.Contains(t, forgetful.Step("Middle", capture.EventResponse).After, "NoneType")

	stack := runPythonMode(s, "raise").Handler().Stack
	mcptest.Contains(t, stack, `middleware.py", line`, `raise ValueError("the tool broke")`)
	mcptest.Equal(t, "the adapter is in the stack", strings.Contains(stack, "mcploupe_"), false)
}

func pythonNames(t *testing.T, s *tracetest.Session) {
	call := runPythonMode(s, "plain")
	checkPythonLine(t, call.Step("Outer", capture.EventRequest).Source, "# the hook of Outer")
	checkPythonLine(t, call.Step("inner", capture.EventRequest).Source, "async def inner")
	checkPythonLine(t, call.Handler().Source, "@mcp.tool")

	var hellos []string
	for _, record := range mcptest.Records(t, s.Store, capture.KindAdapter) {
		if rawjson.Text(rawjson.Get(record.Raw, "type")) == "hello" {
			hellos = append(hellos, string(record.Raw))
		}
	}
	mcptest.Equal(t, "the number of hellos", len(hellos), 1)
	mcptest.Contains(t, hellos[0], `"sdk":"fastmcp"`, `"Outer"`, `"Lists"`, `"Lists #2"`)

	sendToPython(t.Context(), s.Client, "ping", `{}`)()
	s.Await("a note on ping", func(record capture.Record) bool {
		return strings.Contains(record.Note, "FastMCP runs no middleware for ping")
	})
}

func pythonAnswersAreTheSame(t *testing.T, s *tracetest.Session, untraced *client.Client) {
	requests := [][2]string{
		{"tools/list", `{}`}, {"prompts/list", `{}`}, {"resources/list", `{}`}, {"resources/templates/list", `{}`},
		{"resources/read", `{"uri":"note://one"}`}, {"resources/read", `{"uri":"note://by-name/two"}`},
		{"resources/read", `{"uri":"note://none"}`}, {"prompts/get", `{"name":"greet","arguments":{"name":"Ada"}}`},
		{"prompts/get", `{"name":"greet"}`}, {"completion/complete", `{}`},
	}
	for _, mode := range []string{"stamp", "raise", "translate", "timeout", "forget", "race", "refresh"} {
		requests = append(requests, [2]string{"tools/call", `{"name":"run","arguments":{"mode":"` + mode + `"}}`})
	}
	for _, request := range requests {
		got := sendToPython(t.Context(), s.Client, request[0], request[1])
		want := sendToPython(t.Context(), untraced, request[0], request[1])
		mcptest.Equal(t, "the traced answer to "+request[0]+" "+request[1], got(), want())
	}
}

func pythonPauseBlocksOnlyItsRequest(t *testing.T, s *tracetest.Session) {
	s.SetBreakpoint("Middle", `.params.arguments.mode == "wait"`)
	defer s.RemoveBreakpoint("Middle")
	first := runPythonMode(s, "wait")
	firstPause := s.NextPause()
	second := runPythonMode(s, "wait")
	secondPause := s.NextPause()
	mcptest.Contains(t, runPythonMode(s, "pass").Answer(), "ran pass")
	editPythonPause(secondPause, `"second"`, "params", "arguments", "mode")
	mcptest.Contains(t, second.Answer(), "ran second for alice")
	firstPause.Decide(dispatch.Decision{})
	mcptest.Contains(t, first.Answer(), "ran wait for alice")
}

func pythonRefusedEdits(t *testing.T, s *tracetest.Session) {
	s.SetBreakpoint("Outer", "")
	defer s.RemoveBreakpoint("Outer")
	call := runPythonMode(s, "plain")
	paused := refusePythonEdit(t, s, s.NextPause(), "valid dictionary", `7`, "params", "arguments")
	paused = refusePythonEdit(t, s, paused, "method cannot be changed", `"ping"`, "method")
	paused.Decide(dispatch.Decision{})
	paused = refusePythonEdit(t, s, s.NextPause(), "valid list", `7`, "result", "content")
	paused = refusePythonEdit(t, s, paused, "no isError", `true`, "result", "isError")
	paused.Decide(dispatch.Decision{})
	mcptest.Contains(t, call.Answer(), "ran plain")

	list := sendToPython(t.Context(), s.Client, "tools/list", `{}`)
	refusePythonEdit(t, s, s.NextPause(), "no parameters", `{"cursor":"2"}`, "params").Decide(dispatch.Decision{})
	refusePythonEdit(t, s, s.NextPause(), "cannot add", `[{"name":"new"}]`, "result", "tools").Decide(dispatch.Decision{})
	mcptest.Contains(t, list(), `"run"`)
}

func pythonEdits(t *testing.T, s *tracetest.Session) {
	s.SetBreakpoint("Outer", "")
	defer s.RemoveBreakpoint("Outer")
	keep := [2]string{}
	for _, test := range []struct {
		method, params string
		// in and out each replace one text with another in the paused message.
		in, out [2]string
		want    string
	}{
		{"tools/call", `{"name":"run","arguments":{"mode":"one"}}`, [2]string{"one", "two"}, [2]string{"alice", "bob"}, "ran two for bob"},
		{"tools/call", `{"name":"run","arguments":{"mode":"raise"}}`, keep, [2]string{"broke", "rests"}, "the tool rests"},
		{
			"tools/call", `{"name":"run","arguments":{"mode":"raise"}}`,
			keep, [2]string{`"error":{`, `"result":{"content":[{"type":"text","text":"fine"}],`}, `"text":"fine"}],"isError":false`,
		},
		{"prompts/get", `{"name":"greet","arguments":{"name":"Ada"}}`, [2]string{"Ada", "Bo"}, [2]string{"Greet", "Thank"}, "Thank Bo"},
		{"resources/read", `{"uri":"note://none"}`, [2]string{"none", "one"}, [2]string{"a note", "a memo"}, "a memo"},
		{"resources/read", `{"uri":"note://by-name/abc"}`, keep, [2]string{"YWJj", "eHl6"}, `"blob":"eHl6"`},
		{"tools/list", `{}`, keep, [2]string{`"name":"run"`, `"name":"run","title":"Go"`}, `"title":"Go"`},
		{"prompts/list", `{}`, keep, [2]string{`"name":"greet"`, `"name":"greet","title":"Hi"`}, `"title":"Hi"`},
		{"resources/list", `{}`, keep, [2]string{"text/plain", "text/html"}, "text/html"},
		{"resources/templates/list", `{}`, keep, [2]string{`"resourceTemplates":[`, `"resourceTemplates":[],"old":[`}, `"resourceTemplates":[]`},
	} {
		answer := sendToPython(t.Context(), s.Client, test.method, test.params)
		for _, edit := range [][2]string{test.in, test.out} {
			paused := s.NextPause()
			if paused.Refused != "" {
				t.Fatalf("an edit of %s was refused: %s", test.method, paused.Refused)
			}
			var decision dispatch.Decision
			if edit != keep {
				decision.Message = []byte(strings.Replace(paused.Message, edit[0], edit[1], 1))
			}
			paused.Decide(decision)
		}
		mcptest.Contains(t, answer(), test.want)
	}
}

// A middleware that would recover from the error must not undo the user's decision.
func pythonFailOnTheWayOut(t *testing.T, s *tracetest.Session) {
	s.SetBreakpoint("Middle", ".error")
	defer s.RemoveBreakpoint("Middle")
	call := runPythonMode(s, "recover")
	s.NextPause().Decide(dispatch.Decision{Fail: &jsonrpc.Error{Code: 4001, Message: "not today"}})
	mcptest.Contains(t, call.Answer(), "not today", `"isError":true`)
	mcptest.Contains(t, pythonSteps(s, call, "Outer"), "you error failed, Middle error held, Outer error")
}

func pythonCancelledWhilePaused(t *testing.T, s *tracetest.Session) {
	s.SetBreakpoint("Middle", `.params.arguments.mode == "wait"`)
	defer s.RemoveBreakpoint("Middle")
	ctx, cancel := context.WithCancel(t.Context())
	answer := sendToPython(ctx, s.Client, "tools/call", `{"name":"run","arguments":{"mode":"wait"}}`)
	paused := s.NextPause()
	cancel()
	answer()
	s.Await("the end of the paused turn", func(record capture.Record) bool {
		return record.Exchange == paused.Exchange && record.Kind == capture.KindListener && record.Listener == "Middle"
	})
	mcptest.Contains(t, runPythonMode(s, "next").Answer(), "ran next")
}

// FastMCP responds to initialize from inside the chain, so only the request can be edited.
func pythonInitialize(t *testing.T, s *tracetest.Session) {
	s.SetBreakpoint("Outer", "")
	defer s.RemoveBreakpoint("Outer")
	const params = `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"again","version":"1"}}`
	answer := sendToPython(t.Context(), s.Client, "initialize", params)
	editPythonPause(s.NextPause(), `"2025-06-18"`, "params", "protocolVersion")
	mcptest.Contains(t, answer(), `"2025-06-18"`)
	refusePythonEdit(t, s, s.NextPause(), "it is final", `"x"`, "result", "instructions").Decide(dispatch.Decision{})
}

func TestPythonHandlersOfTheOfficialSDK(t *testing.T) {
	python := mcptest.Tool(t, "fastmcp3/bin/python")
	for _, file := range []string{"lowlevel.py", "official.py"} {
		t.Run(file, func(t *testing.T) {
			s := tracetest.Start(t, pythonServer(python, pythonTestdata(file)))
			echo := s.Call("echo", `{"message":"hi"}`)
			mcptest.Contains(t, echo.Answer(), `"hi"`)
			mcptest.Equal(t, "echo's error", echo.Handler().Error, "")
			checkPythonLine(t, echo.Handler().Source, "# the handler of echo")

			crash := s.Call("crash", `{}`)
			mcptest.Contains(t, crash.Answer(), `"isError":true`)
			mcptest.Equal(t, "crash's error", crash.Handler().Error, "RuntimeError: the ledger is locked")
			mcptest.Contains(t, crash.Handler().Stack, file, `raise RuntimeError("the ledger is locked")`)
			s.Await("the hello", func(record capture.Record) bool { return strings.Contains(string(record.Raw), `"sdk":"mcp"`) })
			mcptest.Equal(t, "the warnings", strings.Join(s.Tracer.Warnings(), "; "), "")
			checkPythonLines(t, s)
		})
	}
}

func TestPythonNotificationHandler(t *testing.T) {
	s := tracetest.Start(t, pythonServer(mcptest.Tool(t, "fastmcp3/bin/python"), pythonTestdata("lowlevel.py")))
	if err := s.Client.Notify(t.Context(), "notifications/progress", []byte(`{"progressToken":1,"progress":1}`)); err != nil {
		t.Fatal(err)
	}
	s.Await("the handler's exception", func(record capture.Record) bool {
		return record.Kind == capture.KindHandler && record.Error == "RuntimeError: no progress is expected"
	})
}

func TestPythonUnknownSDK(t *testing.T) {
	for version, problem := range map[string]string{
		"9.0.0":  "Cannot trace fastmcp 9.0.0: the adapter does not know this version.",
		"3.99.0": "Cannot trace fastmcp 3.99.0: cannot import name 'FastMCP'",
	} {
		server := pythonServer(mcptest.Tool(t, "fastmcp3/bin/python"), pythonTestdata("future/server.py"))
		server.Env = append(server.Env, "FUTURE_VERSION="+version)
		s := tracetest.Start(t, server)
		mcptest.Contains(t, s.Call("version", `{}`).Answer(), version)
		s.Await("the problem", func(record capture.Record) bool { return strings.HasPrefix(record.Note, problem) })
	}
}

func TestPythonUnderUVKeepsTheUsersSitecustomize(t *testing.T) {
	python := mcptest.Tool(t, "fastmcp3/bin/python")
	server := pythonServer(mcptest.Tool(t, "fastmcp3/bin/uv"),
		"run", "--offline", "--no-project", "--no-config", "--python", python, pythonExample("server.py"))
	server.Env = append(server.Env, "UV_CACHE_DIR="+t.TempDir(), "PYTHONPATH="+pythonTestdata("hook"))
	s := tracetest.Start(t, server)
	shout := s.Call("echo", `{"message":"hi"}`).Step("shout", capture.EventRequest)
	mcptest.Equal(t, "shout's outcome", shout.Outcome, capture.OutcomeChanged)
	s.Await("the user's sitecustomize", func(record capture.Record) bool {
		return record.Kind == capture.KindStderr && string(record.Raw) == "the user's sitecustomize ran"
	})
}

func TestPythonWithoutAnSDKOrATracer(t *testing.T) {
	python := mcptest.Tool(t, "fastmcp3/bin/python")
	env := []string{
		"MCPLOUPE_TRACE=tcp://:secret@" + mcptest.FreeAddress(t),
		"PYTHONPATH=" + filepath.Join(mcptest.Root(), "internal", "core", "adapters", "python"),
	}
	server := pythonServer(python, pythonTestdata("official.py"))
	server.Env = append(server.Env, env...)
	answer := sendToPython(t.Context(), connectToPython(t, server), "tools/call", `{"name":"echo","arguments":{"message":"hi"}}`)
	mcptest.Contains(t, answer(), `"hi"`)

	launcher := exec.CommandContext(t.Context(), python, "-c", `import sys; print([m for m in sys.modules if "mcploupe" in m])`)
	launcher.Env = append(os.Environ(), server.Env...)
	mcptest.Equal(t, "what a launcher loads", string(mcptest.Must(launcher.CombinedOutput())), "[]\n")
}

func TestPythonOverHTTP(t *testing.T) {
	cli := mcptest.Build(t, "cmd/mcploupe-cli")
	eachFastMCP(t, func(t *testing.T, python string) {
		address := mcptest.FreeAddress(t)
		host, port, _ := net.SplitHostPort(address)
		file := filepath.Join(t.TempDir(), "capture.jsonl")
		server := pythonServer(cli, "trace", "--capture", file, "--",
			python, "-m", "uvicorn", "--app-dir", pythonExample(""), "--host", host, "--port", port, "server:app")
		server.Env = append(server.Env, "MCPLOUPE_HOME="+t.TempDir())
		traced := mcptest.Background(t, process.Spec(server))
		t.Cleanup(func() {
			// Killing the command would leave uvicorn running, so let it pass the signal on.
			traced.Signal(syscall.SIGTERM)
			<-traced.Exited()
		})
		awaitPythonRecord(t, file, "Uvicorn running")
		awaitPythonRecord(t, file, `"kind":"adapter"`, "GuardMiddleware")

		connected := connectToPython(t, transport.HTTP{URL: "http://" + address + "/mcp"})
		echo := sendToPython(t.Context(), connected, "tools/call", `{"name":"echo","arguments":{"message":"hi"}}`)
		mcptest.Contains(t, echo(), `"HI"`)
		sendToPython(t.Context(), connected, "tools/call", `{"name":"crash"}`)()
		awaitPythonRecord(t, file, `"kind":"listener"`, `"session":`, "ShoutMiddleware", `"outcome":"changed"`)
		awaitPythonRecord(t, file, `"kind":"handler"`, "the ledger is locked", "server.py")
		awaitPythonRecord(t, file, `"kind":"message"`, "serverInfo")
		awaitPythonRecord(t, file, `"kind":"message"`, "Error calling tool", "isError")
	})
}

// awaitPythonRecord waits until a line of a capture has all the parts.
func awaitPythonRecord(t *testing.T, file string, parts ...string) {
	t.Helper()
	mcptest.Eventually(t, "a record with "+strings.Join(parts, " and "), func() bool {
		content, _ := os.ReadFile(file) // it may not exist yet
		for line := range strings.Lines(string(content)) {
			if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) }) {
				return true
			}
		}
		return false
	})
}
