package cli

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

type outcome struct {
	stdout, stderr string
	status         int
}

func execute(ctx context.Context, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := run(ctx, args, strings.NewReader(""), &stdout, &stderr, nil)
	return outcome{stdout.String(), stderr.String(), status}
}

// against runs a command with our test server as its target.
func against(t *testing.T, behaviour mcptest.Behaviour, args ...string) outcome {
	via := mcptest.Stdio(behaviour)
	return execute(t.Context(), slices.Concat(args, []string{"--retries", "0", "--env", via.Env[0], "--env", via.Env[1], "--", via.Command})...)
}

func (o outcome) want(t *testing.T, status int, stdout string) {
	t.Helper()
	if o.status != status || o.stdout != stdout {
		t.Errorf("status %d, stdout %q, stderr %q; want %d, %q", o.status, o.stdout, o.stderr, status, stdout)
	}
}

// failure returns a member of the error on the last line of stderr.
func (o outcome) failure(path ...string) string {
	lines := strings.Split(strings.TrimSpace(o.stderr), "\n")
	return rawjson.Plain(rawjson.Get([]byte(lines[len(lines)-1]), append([]string{"error"}, path...)...))
}

var old, modern = mcptest.Behaviour{}, mcptest.Behaviour{Modern: true}

func TestInfoHasTheSameKeysInBothEras(t *testing.T) {
	for revision, behaviour := range map[string]mcptest.Behaviour{"2025-11-25": old, "2026-07-28": modern} {
		mcptest.Contains(t, against(t, behaviour, "info", "--json").stdout,
			`{"protocolVersion":"`+revision+`"`, `"serverInfo":{"name":"mcptest","version":"1.2.3"}`, `"capabilities":{"tools"`)
	}
	mcptest.Contains(t, against(t, old, "info").stdout, "mcptest 1.2.3", "resources: subscribe", "Try echo.")
}

func TestListJoinsPagesAndWarnsOfFaults(t *testing.T) {
	paged := mcptest.Behaviour{Pages: map[string]string{"": `{"tools":[{"z":1.10,"name":"a","inputSchema":{}}],"nextCursor":"n"}`, "n": `{"tools":[{"name":"b\u001b[2J"}]}`}}
	got := against(t, paged, "list", "tools", "--json")
	got.want(t, 0, `{"tools":[{"z":1.10,"name":"a","inputSchema":{}},{"name":"b\u001b[2J"}]}`+"\n")
	mcptest.Contains(t, got.stderr, "entry 2 (b␛[2J)")
	mcptest.Contains(t, against(t, paged, "list", "tools").stdout, "b␛[2J")
	mcptest.Contains(t, against(t, old, "list", "templates", "--json").stdout, `{"resourceTemplates":[`)
}

func TestCallTypesArgumentsByTheSchema(t *testing.T) {
	against(t, old, "call", "echo", "--args", `{"x":1.10,"message":"old"}`, "--arg", "message=007", "--arg", "count=9007199254740993", "--arg", "loud=true", "--arg", "tags=a,b", "--arg", "tags=c").
		want(t, 0, `{"x":1.10,"message":"007","count":9007199254740993,"loud":true,"tags":["a,b","c"]}`+"\n")
}

func TestArgumentsFromAFileAsPeopleSaveIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "args.json")
	if err := os.WriteFile(path, []byte("\uFEFF{\r\n  // why\r\n  \"a\": 1,\r\n} // end"), 0o600); err != nil {
		t.Fatal(err)
	}
	against(t, old, "call", "echo", "--args", "@"+path).want(t, 0, `{"a":1}`+"\n")
}

func TestResultsAreAsTheServerSentThem(t *testing.T) {
	const result = `{"z": 1.10, "content":[]}`
	against(t, modern, "call", "write", "--json", "--args", string(mcptest.WriteLines(`{"jsonrpc":"2.0","id":$ID,"result":`+result+`}`))).want(t, 0, result+"\n")
	against(t, old, "read", "test://note").want(t, 0, "test://note\n")
	against(t, old, "send", "ping", "--json").want(t, 0, "{}\n")
}

func TestElicit(t *testing.T) {
	for _, behaviour := range []mcptest.Behaviour{old, modern} {
		against(t, behaviour, "call", "ask", "--elicit", "accept").want(t, 0, `{"action":"accept","content":{"name":"Ada"}}`+"\n")
		against(t, behaviour, "call", "ask", "--elicit", "decline").want(t, 0, `{"action":"decline"}`+"\n")
	}
}

func TestExitStatusesAndErrors(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	refusing := mcptest.HTTP(t, old, mcptest.Respond("", 401, "you sent sesame-open")).URL
	for _, c := range []struct {
		got          outcome
		status       int
		member, want string
	}{
		{execute(t.Context(), "info", "--nope", "--json"), 2, "kind", "invalid_argument"},
		{execute(t.Context(), "info", "--json", "node", "server.js"), 2, "hint", "Usage: mcploupe-cli info TARGET"},
		{execute(t.Context(), "show", "--json", "missing.jsonl"), 2, "kind", "invalid_argument"},
		{against(t, old, "info", "--json", "--timeout", "NaN"), 2, "kind", "invalid_argument"},
		{against(t, old, "call", "echo", "--json", "--arg", "count=many"), 2, "message", `the argument count must be of type integer, got "many"`},
		{execute(t.Context(), "info", "--json", refusing), 3, "cause kind", "authorization"},
		{execute(t.Context(), "info", "--json", "--header", "Authorization: Bearer sesame-open", refusing), 3, "body", "you sent [masked]"},
		{against(t, mcptest.Behaviour{ExitStatus: new(9)}, "info", "--json"), 4, "exitStatus", "9"},
		{against(t, old, "call", "fail", "--json"), 5, "kind", ""},
		{against(t, old, "call", "nothing", "--json"), 6, "data", `{"limit":1.10}`},
		{against(t, old, "call", "exit", "--json"), 6, "stderr", "opening test.db\nfatal: ledger is locked"},
		{against(t, mcptest.Behaviour{Replies: map[string]string{"ping": "silence"}}, "send", "ping", "--json", "--timeout", "0.05"), 7, "kind", "timeout"},
		{against(t, modern, "call", "ask", "--json"), 8, "kind", "runtime"},
		{execute(cancelled, "info", "--json", refusing), 130, "kind", "cancelled"},
	} {
		if got := c.got.failure(strings.Fields(c.member)...); c.got.status != c.status || got != c.want {
			t.Errorf("status %d with %s = %q; want %d with %q\n%s", c.got.status, c.member, got, c.status, c.want, c.got.stderr)
		}
	}
}

func TestCaptureAndShow(t *testing.T) {
	path := filepath.Join(t.TempDir(), "c.jsonl")
	against(t, mcptest.Behaviour{Stdout: []byte("ready\xff\n")}, "call", "fail", "--capture", path).want(t, 5, "no such customer\n")
	mcptest.Contains(t, execute(t.Context(), "show", path).stdout, "not JSON-RPC on stdout", "tools/call fail", "✗ tool error no such customer")

	for filter, want := range map[string][]string{
		"kind:noise":              {`"kind":"noise"`, `"raw":"ready�"`, `"rawBase64":"cmVhZHn/"`},
		"tool:fail dir:to-client": {`"kind":"message"`, `"dir":"to-client"`, `isError`},
	} {
		got := execute(t.Context(), "show", path, "--json", "--filter", filter).stdout
		mcptest.Contains(t, got, want...)
		if strings.Count(got, "\n") != 1 {
			t.Errorf("%s chose:\n%s", filter, got)
		}
	}
}

func TestDemoWithListeners(t *testing.T) {
	folder := t.TempDir()
	listeners, path := filepath.Join(folder, "l.json"), filepath.Join(folder, "c.jsonl")
	mcptest.Equal(t, "writing", os.WriteFile(listeners, []byte(`{"listeners":[
		{"name":"shout","on":"request","when":".params.name == \"echo\"","set":".params.arguments.message |= ascii_upcase","log":"$method","break":true}]}`), 0o600), nil)
	got := execute(t.Context(), "call", "echo", "--arg", "message=hi", "--demo", "--listeners", listeners, "--capture", path)
	got.want(t, 0, "HI\n")
	mcptest.Contains(t, got.stderr, "shout: tools/call")

	shown := execute(t.Context(), "show", path, "--json", "--filter", "tool:echo").stdout
	mcptest.Contains(t, shown, `"kind":"event"`, `"event":"request","method":"tools/call"`, `"outcome":"changed"`, `"listener":"shout"`, `"durationNs":`, `\"message\":\"HI\"`)
	mcptest.Equal(t, "messages", strings.Count(shown, `"kind":"message"`), 2)
	mcptest.Contains(t, execute(t.Context(), "show", path, "--filter", "outcome:changed").stdout, "shout", "changed")

	mcptest.Equal(t, "writing", os.WriteFile(listeners, []byte(`{"listeners":[{"name":"x","on":"nothing"}]}`), 0o600), nil)
	broken := execute(t.Context(), "serve", "--json", "--listeners", listeners)
	broken.want(t, 2, "")
	mcptest.Contains(t, broken.failure("message"), `line 1, column 32: in the listener "x"`)
}

func TestStats(t *testing.T) {
	path := filepath.Join(t.TempDir(), "c.jsonl")
	for _, tool := range []string{"echo", "echo", "fail"} {
		against(t, mcptest.Behaviour{}, "call", tool, "--capture", path)
	}
	got := execute(t.Context(), "stats", path, "--json", "--filter", "method:tools/call")
	compact := string(rawjson.Compact([]byte(got.stdout)))
	mcptest.Contains(t, compact, `"name":"echo","count":2,"errors":0,`, `"name":"fail","count":1,"errors":1,`, `"listeners":[]`)
	mcptest.Equal(t, "the calls that match", strings.Count(compact, `"method"`), 2)
	mcptest.Contains(t, execute(t.Context(), "stats", path).stdout, "p95", "tools/call echo", "initialize")
}
