package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestCheckFailsOnAnErrorOnly(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	against(t, old, "check", "--json").want(t, 0, `{"findings":[]}`+"\n")
	warned := against(t, mcptest.Behaviour{Pages: map[string]string{"": `{"tools":[{"name":"a","inputSchema":{"type":"object"}}]}`}}, "check")
	mcptest.Equal(t, "status with a warning", warned.status, 0)
	mcptest.Contains(t, warned.stdout, "warning tool a  missing-description", "0 errors, 1 warning")
	silent := against(t, mcptest.Behaviour{Replies: map[string]string{"ping": "silence"}}, "check", "--timeout", "1")
	mcptest.Equal(t, "status with an error", silent.status, 1)
	mcptest.Contains(t, silent.stdout, "error ping  no-reply", "The timeout is 1s")
	mcptest.Equal(t, "files left", len(mcptest.Must(os.ReadDir(temporary))), 0)
	mcptest.Equal(t, "status of the demo", execute(t.Context(), "check", "--demo").status, 0)
}

func TestCheckMasksSecretsInEveryOutput(t *testing.T) {
	const token = "hunter2-hunter2"
	report := filepath.Join(t.TempDir(), "report.xml")
	noisy := mcptest.Behaviour{Stdout: []byte("key " + token + "\nready\n")}
	for _, format := range []string{"--json", "--json=false"} {
		got := against(t, noisy, "check", format, "--junit", report, "--env", "API_TOKEN="+token)
		written := string(mcptest.Must(os.ReadFile(report)))
		mcptest.Equal(t, "status", got.status, 1)
		mcptest.Contains(t, got.stdout, "noise", "key [masked]")
		mcptest.Contains(t, written, `failures="1"`, `name="noise: stdout"`, "seen: 2 times")
		mcptest.Equal(t, "a leak", strings.Contains(got.stdout+got.stderr+written, token), false)
	}
}

func TestCheckReportsTheTrafficOfAFailedConnection(t *testing.T) {
	report := filepath.Join(t.TempDir(), "report.xml")
	got := against(t, mcptest.Behaviour{Stdout: []byte("usage: server\n"), ExitStatus: new(3)}, "check", "--json", "--junit", report)
	mcptest.Equal(t, "status", got.status, 4)
	mcptest.Equal(t, "kind", got.failure("kind"), "connection")
	mcptest.Contains(t, got.stdout, `"rule":"noise","severity":"error","subject":"stdout"`, `"evidence":"usage: server","count":1`)
	mcptest.Contains(t, string(mcptest.Must(os.ReadFile(report))), `errors="1"`)
}

func TestCheckPassesOverWhatACaptureAlreadyHeld(t *testing.T) {
	path := filepath.Join(t.TempDir(), "capture.jsonl")
	against(t, mcptest.Behaviour{Stdout: []byte("ready\n")}, "check", "--capture", path)
	crashed, _, _ := strings.Cut(string(mcptest.Must(os.ReadFile(path))), `"kind":"disconnect"`)
	mcptest.Contains(t, crashed, `"kind":"noise"`)
	against(t, old, "check", "--json", "--capture", mcptest.WriteFile(t, path, crashed)).want(t, 0, `{"findings":[]}`+"\n")
	mcptest.Equal(t, "status with one file for both", against(t, old, "check", "--capture", path, "--junit", path).status, 2)
}
