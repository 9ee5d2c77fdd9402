package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

// readers are command lines that read the file.
func readers(file string) [][]string {
	return [][]string{
		{"call", "echo", "--demo", "--args", "@" + file},
		{"info", "--config", file},
		{"run", file, "--demo"},
		{"info", "--demo", "--listeners", file},
	}
}

func TestEndlessFilesAreRefused(t *testing.T) {
	const endless = "/dev/zero"
	if _, err := os.Stat(endless); err != nil {
		t.Skip(err)
	}
	for _, args := range append(readers(endless), []string{"info", "https://localhost:1", "--ca-cert", endless}) {
		got := execute(t.Context(), args...)
		if got.status != 2 || !strings.Contains(got.stderr, "is larger than the limit of 64 MiB") && !strings.Contains(got.stderr, "is not a regular file") {
			t.Errorf("%v: %+v", args, got)
		}
	}
}

func TestMaxMessageHasALimit(t *testing.T) {
	const limit = 128 << 20
	for _, command := range [][]string{{"info", "--demo"}, {"serve"}, {"tap", "--", "no-such-server"}} {
		for _, size := range []int{0, limit + 1} {
			args := append([]string{command[0], "--max-message", fmt.Sprint(size)}, command[1:]...)
			got := execute(t.Context(), args...)
			if got.status != 2 || !strings.Contains(got.stderr, "between 1 byte and 128 MiB") {
				t.Errorf("%v: %+v", args, got)
			}
		}
	}
	mcptest.WithinBudget(t, 32<<20, func() {
		got := execute(t.Context(), "info", "--demo", "--max-message", fmt.Sprint(limit))
		mcptest.Equal(t, "the status at the limit", got.status, 0)
	})
}

func TestDeepFilesAreRefused(t *testing.T) {
	for name, text := range map[string]string{"deep.json": "\n" + strings.Repeat("[", 900_000), "deep.toml": "\n" + strings.Repeat("a.", 2000) + "a = 1"} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, args := range readers(path) {
			if got := execute(t.Context(), args...); got.status != 2 || !strings.Contains(got.stderr, "line 2: nested deeper than the limit of 1000 levels") {
				t.Errorf("%v: %.300s", args, fmt.Sprint(got))
			}
		}
	}
}

// withListener returns the command line of a call that passes one listener.
func withListener(t *testing.T, members string, more ...string) []string {
	listeners := `{"listeners":[{"name":"a","on":"request","when":"$method == \"tools/call\"",` + members + `}]}`
	path := mcptest.WriteFile(t, filepath.Join(t.TempDir(), "listeners.json"), listeners)
	return append([]string{"call", "echo", "--arg", "message=a", "--demo", "--listeners", path}, more...)
}

func TestAHugeValueFailsItsListener(t *testing.T) {
	const huge = `"reduce range(60) as $i ([\"x\" * 1e6]; [.,.])"`
	for _, key := range []string{"set", "log"} {
		mcptest.WithinBudget(t, 64<<20, func() {
			got := execute(t.Context(), withListener(t, `"`+key+`":`+huge)...)
			mcptest.Contains(t, got.stderr, "made a value with more than 128 MiB of text")
		})
	}
}

func TestALoggedLineIsCut(t *testing.T) {
	got := execute(t.Context(), withListener(t, `"log":"\"~\" * 9000"`)...)
	if count := strings.Count(got.stderr, "~"); count < 8000 || count > 8<<10 {
		t.Errorf("%d bytes were logged: %.300s", count, got.stderr)
	}
}

func TestLargeFilesAreRefused(t *testing.T) {
	folder := t.TempDir()
	large := mcptest.WriteFile(t, filepath.Join(folder, "large"), strings.Repeat(" ", 1<<20+1))
	mcptest.Contains(t, execute(t.Context(), "info", "--demo", "--listeners", large).stderr, "limit of 1 MiB")

	wide := mcptest.WriteFile(t, filepath.Join(folder, "wide.json"), "["+strings.Repeat("1,", 2_000_000)+"1]")
	for _, args := range readers(wide)[:3] {
		mcptest.WithinBudget(t, 64<<20, func() {
			mcptest.Contains(t, execute(t.Context(), args...).stderr, "more values than the limit of 2000000")
		})
	}
}
