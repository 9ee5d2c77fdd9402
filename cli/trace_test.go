package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func pythonExample(t *testing.T) []string {
	return []string{"--", mcptest.Tool(t, "fastmcp3/bin/python"), filepath.Join(mcptest.Root(), "examples/tracing/python/server.py")}
}

func TestTraceFlagRecordsListenersForShow(t *testing.T) {
	file := filepath.Join(t.TempDir(), "run.jsonl")
	got := execute(t.Context(), append([]string{"call", "echo", "--arg", "message=hi", "--trace", "--capture", file}, pythonExample(t)...)...)
	got.want(t, 0, "HI\n")
	mcptest.Equal(t, "stderr", got.stderr, "")
	mcptest.Contains(t, execute(t.Context(), "show", file).stdout, "Python, fastmcp 3", "ShoutMiddleware on request", "changed")
	mcptest.Contains(t, execute(t.Context(), "show", file, "--json", "--filter", "listener:shout outcome:changed").stdout,
		`"kind":"listener"`, `"source":"`+mcptest.Root(), `"before":`, `"after":`, `"durationNs":`, `"language":"python"`)
	mcptest.Contains(t, execute(t.Context(), "show", file, "--json").stdout, "MCPLOUPE_TRACE=tcp://:[masked]@127.0.0.1")
}

func TestTraceFlagSaysWhyNothingWasTraced(t *testing.T) {
	got := against(t, old, "info", "--trace")
	mcptest.Equal(t, "the status", got.status, 0)
	mcptest.Contains(t, got.stderr, "tracing did not start: no adapter attached")

	got = execute(t.Context(), "info", "--trace", "http://localhost/mcp")
	got.want(t, 2, "")
	mcptest.Contains(t, got.stderr, "mcploupe trace -- COMMAND")
}

func TestTracingIsNeverOnUnasked(t *testing.T) {
	tapHome(t)
	const printVariables = `echo "$MCPLOUPE_TRACE$MCPLOUPE_ADAPTERS" >&2`
	mcptest.Equal(t, "without --trace", tapWith(t, strings.NewReader(""), "--", mcptest.Need(t, "sh"), "-c", printVariables).stderr, "\n")
	mcptest.Contains(t, tapWith(t, strings.NewReader(""), "--trace", "--", mcptest.Need(t, "sh"), "-c", printVariables).stderr, "tcp://")
}

func TestTapJoinsTheServersListenersToTheClientsRequests(t *testing.T) {
	tapHome(t)
	file := filepath.Join(t.TempDir(), "run.jsonl")
	listeners := mcptest.WriteFile(t, filepath.Join(t.TempDir(), "listeners.json"),
		`{"listeners":[{"name":"rename","on":"request","when":".params.name == \"echo\"","set":".params.arguments.message = \"tapped\""}]}`)
	const requests = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},` +
		`"clientInfo":{"name":"test","version":"1"}}}` + "\n" +
		`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" +
		`{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"echo","arguments":{"message":"hi"}}}` + "\n"
	input := &openUntil{rest: strings.NewReader(requests), t: t, file: file, text: "TAPPED"}
	got := tapWith(t, input, append([]string{"--trace", "--capture", file, "--listeners", listeners}, pythonExample(t)...)...)
	mcptest.Contains(t, got.stdout, `"text":"TAPPED"`)
	shown := execute(t.Context(), "show", file, "--filter", "method:tools/call").stdout
	mcptest.Contains(t, shown, "rename on request", "ShoutMiddleware on request")
	mcptest.Equal(t, "the rows", strings.Count(shown, "tools/call"), 1)
}

// openUntil keeps a client's input open until a capture has the reply with some text.
type openUntil struct {
	rest       *strings.Reader
	t          *testing.T
	file, text string
}

func (o *openUntil) Read(buffer []byte) (int, error) {
	if o.rest.Len() == 0 {
		mcptest.Eventually(o.t, o.text, func() bool {
			return strings.Contains(execute(o.t.Context(), "show", o.file).stdout, "✓ changed "+o.text)
		})
	}
	return o.rest.Read(buffer)
}

func TestTraceCommandPassesStreamsAndStatus(t *testing.T) {
	tapHome(t)
	file := filepath.Join(t.TempDir(), "run.jsonl")
	got := execute(t.Context(), "trace", "--capture", file, "--", mcptest.Need(t, "sh"), "-c", "echo out; echo listening >&2; exit 4")
	got.want(t, 4, "out\n")
	mcptest.Contains(t, got.stderr, "listening\n", "no adapter attached")
	mcptest.Contains(t, execute(t.Context(), "show", file).stdout, "listening", "with status 4")
	execute(t.Context(), "trace", "php").want(t, 2, "")
	mcptest.Equal(t, "the status for a missing program", execute(t.Context(), "trace", "--", "no-such-program").status, 4)
}
