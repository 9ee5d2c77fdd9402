package cli

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/app/taplink"
	"mcploupe/internal/dev/mcptest"
)

const tapPing = `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n"

func tapWith(t *testing.T, input io.Reader, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := run(t.Context(), append([]string{"tap"}, args...), input, &stdout, &stderr, nil)
	return outcome{stdout.String(), stderr.String(), status}
}

func catCommand() []string {
	cat := mcptest.Cat()
	return append([]string{"--", cat.Command}, cat.Args...)
}

func tapHome(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("MCPLOUPE_HOME", home)
	return home
}

func TestTapPassesStderrAndTheStatusAndRecords(t *testing.T) {
	home := tapHome(t)
	got := tapWith(t, strings.NewReader(tapPing), "--env", "API_KEY=kept-from-the-capture", "--", mcptest.Need(t, "sh"), "-c", "cat; echo oops >&2; exit 3")
	got.want(t, 3, tapPing)
	mcptest.Equal(t, "stderr", got.stderr, "oops\n")
	mcptest.NoSecretsUnder(t, home, []string{"kept-from-the-capture"})
	recorded := mcptest.Must(filepath.Glob(filepath.Join(home, "captures", "*")))[0]
	mcptest.Contains(t, execute(t.Context(), "show", recorded, "--json").stdout, `\"method\":\"ping\"`, `"raw":"oops"`, `"exitStatus":3`)
	tapWith(t, strings.NewReader(""), "--", mcptest.Need(t, "sh"), "-c", "kill -KILL $$").want(t, 137, "")
	tapWith(t, strings.NewReader(""), "--", "/no/such/server").want(t, 4, "")
}

func TestTapGoesOnWithoutAHome(t *testing.T) {
	t.Setenv("MCPLOUPE_HOME", filepath.Join(mcptest.WriteFile(t, filepath.Join(t.TempDir(), "file"), ""), "home"))
	for _, flags := range [][]string{nil, {"--capture", filepath.Join(t.TempDir(), "own.jsonl")}} {
		got := tapWith(t, strings.NewReader(tapPing), append(flags, catCommand()...)...)
		got.want(t, 0, tapPing)
		mcptest.Equal(t, "the warnings in "+got.stderr, strings.Count(got.stderr, "\n"), 1)
	}
}

func TestTapFollowsTheListenersFileThatItAnnounces(t *testing.T) {
	mcptest.NeedUnixSockets(t)
	home := tapHome(t)
	input, toTap := io.Pipe()
	fromTap, output := io.Pipe()
	var stderr bytes.Buffer
	status := make(chan int)
	go func() {
		status <- run(t.Context(), append([]string{"tap"}, catCommand()...), input, output, &stderr, nil)
	}()
	replies := bufio.NewReader(fromTap)
	answers := func(want string) func() bool {
		return func() bool {
			mcptest.Must(io.WriteString(toTap, tapPing))
			return strings.Contains(mcptest.Must(replies.ReadString('\n')), want)
		}
	}
	mcptest.Eventually(t, "the first echo", answers("ping"))
	file := taplink.Running(home)[0].Listeners
	mcptest.Equal(t, "renaming", os.Rename(mcptest.WriteFile(t, file+".new", `{"listeners":[{"name":"no","on":"request","fail":{"code":4001}}]}`), file), nil)
	mcptest.Eventually(t, "the listener", answers("4001"))
	mcptest.Equal(t, "removing", os.Remove(file), nil)
	mcptest.Eventually(t, "the listener to go", answers("ping"))
	_ = toTap.Close()
	mcptest.Equal(t, "the status", <-status, 0)
	mcptest.Equal(t, "stderr", stderr.String(), "mcploupe tap: 1 listener active, from "+file+"\nmcploupe tap: 0 listeners active, from "+file+"\n")
	mcptest.Equal(t, "the taps", len(taplink.Running(home)), 0)
}

func TestTapRefusesMistakesBeforeItStarts(t *testing.T) {
	absent := filepath.Join(tapHome(t), "absent.json")
	for want, flags := range map[string][]string{"absent.json": {"--listeners", absent}, "the client controls that setting": {"--protocol", "2025-11-25"}, "--http: ": {"--http", "a:b:c"}} {
		got := tapWith(t, strings.NewReader(tapPing), append(flags, catCommand()...)...)
		got.want(t, 2, "")
		mcptest.Contains(t, got.stderr, want)
	}
}

func TestTapRefusesWhatItCannotWatch(t *testing.T) {
	home := tapHome(t)
	for want, args := range map[string][]string{
		"cannot restart a server at a URL": {"--watch", home, mcptest.HTTP(t, mcptest.Behaviour{}, nil).URL},
		"absent is not a folder":           {"--watch", filepath.Join(home, "absent"), "--", "cat"},
	} {
		got := tapWith(t, strings.NewReader(tapPing), args...)
		got.want(t, 2, "")
		mcptest.Contains(t, got.stderr, want)
	}
}
