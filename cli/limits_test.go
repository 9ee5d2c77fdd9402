package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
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
