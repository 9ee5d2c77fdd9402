package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/internal/dev/mcptest"
)

// recorded runs commands against a target, and returns their capture and what they printed.
func recorded(t *testing.T, commands [][]string, target ...string) (path, printed string) {
	path = filepath.Join(t.TempDir(), "capture.jsonl")
	for _, command := range commands {
		got := execute(t.Context(), slices.Concat(command, []string{"--capture", path}, target)...)
		printed += fmt.Sprintln(got.status, got.stdout)
	}
	return path, printed
}

func TestDiffOfTwoErasHasNoNoise(t *testing.T) {
	commands := [][]string{
		{"list", "prompts"}, {"call", "add", "--args", `{"a":1,"b":2}`}, {"call", "fail"}, {"read", "demo://missing"},
		{"call", "sleep", "--arg", "seconds=0", "--task"},
	}
	before, _ := recorded(t, commands, "--demo", "--protocol", "2025-11-25")
	after, _ := recorded(t, commands, "--demo", "--protocol", "2026-07-28")
	execute(t.Context(), "diff", before, after, "--json").want(t, 0, `{"changes":[],"paired":4,"onlyOld":0,"onlyNew":0,"compared":true}`+"\n")
}

func TestDiffShowsWhatChanged(t *testing.T) {
	const list, call = `>{"id":1,"method":"tools/list"}`, `>{"id":2,"method":"tools/call","params":{"name":"a"}}`
	before := mcptest.Conversation(t, list, `<{"id":1,"result":{"tools":[{"name":"b"}]}}`, call, `<{"id":2,"result":{"text":"one\ntwo\nend"}}`).Path()
	after := mcptest.Conversation(t, list, `<{"id":1,"result":{"tools":[]}}`, call, `<{"id":2,"result":{"text":"one\n2\nend"}}`, call, `<{"id":2,"result":{}}`).Path()
	execute(t.Context(), "diff", before, after).want(t, 1, `breaking  tool b: removed
          answer tools/call a: the result differs
            - two\n
            + 2\n

2 differences, 1 breaking.
Compared 1 answer, 1 list. Unmatched requests: 0 in the old capture, 1 in the new.
`)
	mcptest.Contains(t, execute(t.Context(), "diff", before, after, "--json").stdout,
		`{"changes":[{"kind":"tool","key":"b","what":"removed","breaking":true,"details":[],"before":{"name":"b"},"after":null},`)
}

func TestMistakesWithCapturesAreNamed(t *testing.T) {
	path := mcptest.Conversation(t, `>{"id":1,"method":"ping"}`).Path()
	for says, args := range map[string][]string{
		"two capture files":     {"diff", path},
		"cannot open":           {"diff", path, path + ".missing"},
		"har or otlp":           {"export", path, "--format", "csv"},
		"overwrite the capture": {"export", path, "--format", "har", "--output", path},
		"not a regular file":    {"export", path, "--format", "har", "--output", t.TempDir()},
		"not a collector's URL": {"export", path, "--otlp", "ftp://localhost"},
		"nothing to replay":     {"serve", "--replay", path},
		"another file":          {"serve", "--replay", path, "--capture", path},
	} {
		got := execute(t.Context(), args...)
		got.want(t, 2, "")
		mcptest.Contains(t, got.stderr, says)
	}
}

func TestADamagedCaptureIsUsedWithAWarning(t *testing.T) {
	whole := mcptest.Conversation(t, `>{"id":1,"method":"ping"}`).Path()
	damaged := mcptest.WriteFile(t, whole+".damaged", string(mcptest.Must(os.ReadFile(whole)))+`{"seq":2,"ti`+"\n"+`{"seq":3,"kind":"gap","lost":2}`+"\n")
	got := execute(t.Context(), "diff", whole, damaged)
	mcptest.Contains(t, got.stdout, "Nothing was compared")
	mcptest.Contains(t, got.stderr, ".damaged is missing 3 records")
	got = execute(t.Context(), "stats", damaged, "--filter", "method:ping")
	mcptest.Contains(t, got.stderr, ".damaged is missing 3 records")
}

func TestDiffSaysHowMuchItCompared(t *testing.T) {
	const read, other = `>{"id":1,"method":"a"}`, `>{"id":2,"method":"b"}`
	const reply, otherReply = `<{"id":1,"result":{}}`, `<{"id":2,"result":{}}`
	one := mcptest.Conversation(t, read, reply).Path()
	both := mcptest.Conversation(t, read, reply, other, otherReply).Path()
	unrelated := mcptest.Conversation(t, other, otherReply).Path()
	listed := mcptest.Conversation(t, read, reply, `>{"id":2,"method":"tools/list"}`, `<{"id":2,"result":{"tools":[]}}`).Path()
	failed := mcptest.Conversation(t, read)
	failed.Append(capture.Record{
		Kind: capture.KindAbandoned, Connection: mcptest.Must(failed.Record(1)).Connection,
		Exchange: 1, Outcome: capture.OutcomeFailed,
	})
	for says, paths := range map[string][2]string{
		"No differences.\n":                        {one, one},
		"No differences in what could be compared": {one, both},
		"Left out 1 list":                          {one, listed},
		"Nothing was compared":                     {one, unrelated},
		"1 request got no reply in either":         {failed.Path(), failed.Path()},
	} {
		mcptest.Contains(t, execute(t.Context(), "diff", paths[0], paths[1]).stdout, says)
	}
	mcptest.Contains(t, execute(t.Context(), "diff", "--json", failed.Path(), failed.Path()).stdout, "false")
}

// firstLine hands over the first thing that is written to it.
type firstLine chan string

func (f firstLine) Write(text []byte) (int, error) {
	select {
	case f <- strings.TrimSpace(string(text)):
	default:
	}
	return len(text), nil
}

func TestReplayOfTheReferenceServer(t *testing.T) {
	commands := [][]string{
		{"info", "--json"}, {"list", "tools", "--json"}, {"list", "resources", "--json"}, {"call", "get-tiny-image", "--json"},
		{"call", "trigger-long-running-operation", "--args", `{"duration":0.1,"steps":2}`, "--json"}, {"prompt", "missing", "--json"},
	}
	original, want := recorded(t, commands, "--protocol", "2025-11-25", mcptest.EverythingHTTP(t).URL)
	mcptest.Contains(t, want, "mcp-servers/everything", "image/png", "Long running operation completed")

	ctx, stop := context.WithCancel(t.Context())
	address, ended := make(firstLine, 1), make(chan int)
	go func() {
		ended <- run(ctx, []string{"serve", "--replay", original, "--http", "0"}, nil, io.Discard, address, nil)
	}()
	replay := <-address
	_, got := recorded(t, commands, "--protocol", "2025-11-25", replay)
	mcptest.Equal(t, "the replay", got, want)
	newer, _ := recorded(t, commands, "--protocol", "2026-07-28", replay)
	execute(t.Context(), "diff", original, newer, "--json").want(t, 0, `{"changes":[],"paired":3,"onlyOld":0,"onlyNew":0,"compared":true}`+"\n")
	mcptest.Contains(t, string(mcptest.Must(os.ReadFile(newer))), "notifications/progress")
	stop()
	mcptest.Equal(t, "the exit status", <-ended, 0)
}
