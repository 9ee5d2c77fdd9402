//go:build linux

package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mcploupe/app/taplink"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/dev/mcptest"
)

// codingAgent is a client of `mcploupe mcp`.
type codingAgent struct {
	*client.Client
	t    *testing.T
	home string
}

func newAgent(t *testing.T, binary string, args ...string) *codingAgent {
	home := t.TempDir()
	via := transport.Stdio{Command: binary, Args: append([]string{"mcp"}, args...), Env: []string{"MCPLOUPE_HOME=" + home}}
	connected := mcptest.Must(client.New(schema.Implementation{Name: "agent", Version: "1"}, via))
	t.Cleanup(connected.Close)
	if err := connected.Connect(t.Context()); err != nil {
		t.Fatal(err)
	}
	return &codingAgent{connected, t, home}
}

func testServer(behaviour mcptest.Behaviour) []string {
	via := mcptest.Stdio(behaviour)
	return []string{"--env", via.Env[0], "--env", via.Env[1], "--", via.Command}
}

func (a *codingAgent) ask(isError bool, tool, arguments string, parts []string) string {
	a.t.Helper()
	result := mcptest.Must(a.CallTool(a.t.Context(), tool, []byte(arguments)))
	text := *result.Content[0].Text
	mcptest.Equal(a.t, fmt.Sprintf("isError of %.300q", text), result.IsError, isError)
	mcptest.Contains(a.t, text, parts...)
	return text
}

func (a *codingAgent) gets(tool, arguments string, parts ...string) string {
	a.t.Helper()
	return a.ask(false, tool, arguments, parts)
}

func (a *codingAgent) fails(tool, arguments string, parts ...string) string {
	a.t.Helper()
	return a.ask(true, tool, arguments, parts)
}

func (a *codingAgent) serverPID() int {
	var process mcptest.Process
	mcptest.Equal(a.t, "decoding", rawjson.Decode([]byte(a.gets("call", `{"tool":"process"}`)), &process), nil)
	return process.PID
}

func TestMCPCommand(t *testing.T) {
	binary := build(t, "cmd/mcploupe-cli")
	for name, test := range map[string]func(*testing.T, string){
		"calls":              agentCalls,
		"crash":              agentRecoversFromACrash,
		"cancellation":       agentSeesProgressAndCancels,
		"breakpoint":         windowPausesAnAgent,
		"configuration":      agentChoosesAmongServers,
		"traced edits":       agentEditsAMiddleware,
		"own check":          debuggerPassesOurCheck,
		"official Inspector": inspectorDrivesTheDebugger,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, binary)
		})
	}
}

func agentCalls(t *testing.T, binary string) {
	for _, modern := range []bool{false, true} {
		const token = "sk-0123456789abcdef"
		a := newAgent(t, binary, append([]string{"--env", "API_TOKEN=" + token}, testServer(mcptest.Behaviour{Modern: modern})...)...)
		a.gets("list", `{}`, "9 tools\necho(message?: string, count?, loud?: boolean, tags?: array) [read-only] - Returns")
		a.gets("list", `{"name":"echo"}`, `"maximum":100`)
		a.gets("list", `{"kind":"prompts"}`, "does not declare")
		a.gets("read", `{"uri":"test://note"}`, "test://note")
		const exact = `{"z":1.10,"a":12345678901234567890}`
		mcptest.Equal(t, "the answer", a.gets("call", `{"tool":"echo","arguments":`+exact+`}`), exact)
		a.gets("call", `{"tool":"typed","arguments":{"total":"x"}}`, `structuredContent: {"total":"x"}`, "does not match its outputSchema")
		a.fails("call", `{"tool":"fail"}`, "no such customer")
		a.fails("call", `{"tool":"none"}`, "Unknown tool: none", `"limit": 1.10`)
		a.fails("call", `{"tool":"echo","command":"ls"}`, "Invalid arguments")
		a.gets("call", `{"tool":"ask"}`, `"decline"`, "Who are you?", "pass the form's values as elicit")
		a.gets("call", `{"tool":"ask","elicit":{"name":"Bo"}}`, `"content":{"name":"Bo"}`)

		shown := a.gets("call", `{"tool":"echo","arguments":{"message":"`+token+`"}}`, "[masked]") + a.gets("log", `{}`)
		mcptest.Equal(t, "the token is shown", strings.Contains(shown, token), false)

		cut := a.gets("call", `{"tool":"big","arguments":{"bytes":16005}}`, "Cut at byte 16000 of 16005")
		rest := regexp.MustCompile(`mcploupe://\S+`).FindString(cut)
		mcptest.Equal(t, "the rest", a.gets("read", `{"uri":"`+rest+`"}`), "xxxxx")
		a.gets("log", `{"filter":"tool:big"}`, "Last 1 of 1 row")
		a.fails("log", `{"filter":"status:odd"}`, "The filter is invalid")
	}
	server := mcptest.HTTP(t, mcptest.Behaviour{}, nil)
	a := newAgent(t, binary, server.URL)
	a.gets("check", `{}`, "errors")
	a.gets("restart", `{}`, "Reconnected to mcptest 1.2.3", "listed as before")
	a = newAgent(t, binary, testServer(mcptest.Behaviour{})...)
	sample := `{"jsonrpc":"2.0","id":"s","method":"sampling/createMessage","params":{"messages":[],"systemPrompt":"Be brief","maxTokens":9}}`
	a.gets("call", `{"tool":"write","arguments":`+string(mcptest.WriteLines(sample, `{"jsonrpc":"2.0","id":$ID,"result":{"content":[]}}`))+`}`)
	mcptest.Eventually(t, "the refusal", func() bool {
		return strings.Contains(a.gets("log", `{"filter":"method:sampling"}`), "User rejected sampling request")
	})
}

func agentRecoversFromACrash(t *testing.T, binary string) {
	a := newAgent(t, binary, testServer(mcptest.Behaviour{})...)
	first := a.serverPID()
	mcptest.Equal(t, "the process of the second call", a.serverPID(), first)
	a.fails("call", `{"tool":"exit"}`, "status 23", "fatal: ledger is locked", "call restart")
	a.fails("list", `{}`, "fatal: ledger is locked", "call restart")
	a.gets("log", `{"filter":"kind:stderr"}`, "opening test.db")
	a.gets("restart", `{}`, "Restarted mcptest 1.2.3", "9 tools")
	second := a.serverPID()
	a.Close()
	mcptest.Equal(t, "the server outlives the debugger", mcptest.Running(second), false)
	mcptest.Equal(t, "entries left in the window", len(taplink.Running(a.home)), 0)

	long := strings.Repeat("noise\n", 30)
	a = newAgent(t, binary, "--", "sh", "-c", `printf "$0" >&2; exit 3`, long+"Error: no database\n")
	a.fails("list", `{}`, "exited while starting", "Cause: Error: no database")
	a.gets("log", `{}`, "(last of 31 lines")

	noisy := []string{`{"jsonrpc":"2.0","id":$ID,"result":{"content":[]}}`}
	noisy = append(slices.Repeat([]string{"debug output"}, 30), noisy...)
	a = newAgent(t, binary, testServer(mcptest.Behaviour{})...)
	warnings := a.gets("call", `{"tool":"write","arguments":`+string(mcptest.WriteLines(noisy...))+`}`)
	mcptest.Equal(t, "quoted lines", strings.Count(warnings, "in place of a message: debug output"), 20)
}

func agentSeesProgressAndCancels(t *testing.T, binary string) {
	a := newAgent(t, binary, testServer(mcptest.Behaviour{})...)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := a.CallTool(ctx, "call", []byte(`{"tool":"hang"}`), client.OnProgress(func(progress schema.Progress) {
		mcptest.Equal(t, "the progress", progress.Progress, 40)
		cancel()
	}))
	mcptest.Equal(t, "cancelled", errors.Is(err, client.ErrCancelled), true)
	mcptest.Eventually(t, "the server to be told", func() bool {
		return strings.Contains(a.gets("log", `{"filter":"too late"}`), "hang")
	})
}

func windowPausesAnAgent(t *testing.T, binary string) {
	listeners := mcptest.WriteFile(t, filepath.Join(t.TempDir(), "listeners.json"),
		`{"listeners": [{"name": "look", "on": "request", "when": "$method == \"tools/call\"", "break": true}]}`)
	a := newAgent(t, binary, append([]string{"--listeners", listeners}, testServer(mcptest.Behaviour{})...)...)
	info := taplink.Running(a.home)[0]
	mcptest.Equal(t, "an agent drives it", info.Agent, true)
	window := mcptest.Must(taplink.Attach(info))
	served := make(chan struct{})
	go func() {
		defer close(served)
		window.Serve(t.Context(), func(_ context.Context, pause dispatch.Pause) dispatch.Decision {
			return dispatch.Decision{Message: []byte(strings.Replace(pause.Message, "before", "after", 1))}
		})
	}()
	t.Cleanup(func() { <-served })
	mcptest.Eventually(t, "the window to edit a call", func() bool {
		return strings.HasPrefix(a.gets("call", `{"tool":"echo","arguments":{"message":"before"}}`), `{"message":"after"}`)
	})
	a.gets("log", `{"filter":"listener:look outcome:paused"}`, "listeners.json:1", `arguments.message: "before" -> "after"`)

	window.Restart()
	mcptest.Eventually(t, "the agent to hear of the restart", func() bool {
		return strings.Contains(a.gets("log", `{}`), "The user restarted the server")
	})
	a.gets("list", `{}`, "9 tools")
	a.gets("log", `{"filter":"kind:request method:initialize"}`, "Last 2 of 2 rows")
}

func agentChoosesAmongServers(t *testing.T, binary string) {
	file := filepath.Join(t.TempDir(), "mcp.json")
	mcptest.WriteFile(t, file, fmt.Sprintf(`{"mcpServers": {
		"demo": {"command": %[1]q, "args": ["serve"]},
		"off": {"command": %[1]q, "args": ["serve"], "disabled": true},
		"unset": {"command": %[1]q, "args": ["${MCPLOUPE_NO_SUCH_VARIABLE}"]},
		"self": {"command": %[1]q, "args": ["mcp", "--config", %[2]q]},
		"wrapped": {"command": "sh", "args": ["-c", "exec %[1]s mcp --config %[2]s"]}}}`, binary, file))
	a := newAgent(t, binary, "--config", file)
	tools := mcptest.Must(a.ListTools(t.Context()))
	mcptest.Contains(t, string(tools.Entries[0].Raw), `"enum":["demo","unset","wrapped"]`)
	mcptest.Equal(t, "entries in the window before any call", len(taplink.Running(a.home)), 0)
	a.gets("call", `{"server":"demo","tool":"add","arguments":{"a":1,"b":2.5}}`, "3.5")
	a.fails("read", `{"uri":"test://note"}`, "set server to one of demo, unset, wrapped")
	a.fails("list", `{"server":"self"}`, "Invalid arguments")
	a.fails("list", `{"server":"unset"}`, "MCPLOUPE_NO_SUCH_VARIABLE")
	a.fails("list", `{"server":"wrapped"}`, "does not start under another")

	newAgent(t, binary, "--config", file, "--server", "demo").gets("list", `{}`, "process_data")
}

func agentEditsAMiddleware(t *testing.T, binary string) {
	python := mcptest.Tool(t, "fastmcp3/bin/python")
	source := string(mcptest.Must(os.ReadFile(filepath.Join(mcptest.Root(), "examples/tracing/python/server.py"))))
	path := mcptest.WriteFile(t, filepath.Join(t.TempDir(), "server.py"), strings.Replace(source, ".upper()", ".uper()", 1))
	a := newAgent(t, binary, "--trace", "--protocol", "2025-11-25", "--", python, path)
	a.fails("call", `{"tool":"echo","arguments":{"message":"hi"}}`, "uper")
	var rows string
	mcptest.Eventually(t, "the trace", func() bool {
		rows = a.gets("log", `{"filter":"tool:echo"}`)
		return strings.Contains(rows, "request ShoutMiddleware ("+path+":21) failed")
	})
	row := regexp.MustCompile(`#(\d+) →`).FindStringSubmatch(rows)[1]
	a.gets("log", `{"row":`+row+`}`, `to-server: {"jsonrpc"`, "stack: ", "line 24")

	mcptest.WriteFile(t, path, strings.Replace(source, "message: str)", "message: str, times: int)", 1))
	a.gets("restart", `{}`, "changed tool echo: the argument times is new and required (breaking)")
	a.gets("call", `{"tool":"echo","arguments":{"message":"hi","times":1}}`, "HI")
	mcptest.Eventually(t, "the trace", func() bool {
		return strings.Contains(a.gets("log", `{"filter":"outcome:changed"}`), `arguments.message: "hi" -> "HI"`)
	})
}

func debuggerPassesOurCheck(t *testing.T, binary string) {
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		command := exec.Command(binary, "check", "--protocol", revision, "--", binary, "mcp", "--demo")
		command.Env = append(os.Environ(), "MCPLOUPE_HOME="+t.TempDir())
		output, err := command.CombinedOutput()
		mcptest.Equal(t, "the error", err, nil)
		mcptest.Equal(t, "the report on "+revision, string(output), "0 errors, 0 warnings\n")
	}
}

func inspectorDrivesTheDebugger(t *testing.T, binary string) {
	node := os.Getenv("MCPLOUPE_NODE22")
	if node == "" {
		t.Skip("this needs Node 22, which `make test` takes from PATH or installs with micromamba")
	}
	// The Inspector would take our flags for its own.
	script := "#!/bin/sh\nMCPLOUPE_HOME=" + t.TempDir() + " exec " + binary + " mcp --demo\n"
	inspector := []string{
		mcptest.NPM(t, "mcp-inspector").Command, "--cli", "/bin/sh", mcptest.WriteFile(t, filepath.Join(t.TempDir(), "mcp.sh"), script),
	}
	for want, request := range map[string][]string{
		`"name": "restart"`: {"--method", "tools/list"},
		`"text": "3.5"`:     {"--method", "tools/call", "--tool-name", "call", "--tool-arg", "tool=add", `arguments={"a":1,"b":2.5}`},
	} {
		command := exec.Command(node, slices.Concat(inspector, request)...)
		command.Env = []string{"HOME=" + t.TempDir(), "PATH=" + filepath.Dir(node)}
		output, err := command.Output()
		mcptest.Equal(t, "the error", err, nil)
		mcptest.Contains(t, string(output), want)
	}
}
