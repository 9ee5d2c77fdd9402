//go:build unix

package process

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAnAppFromFinderPrefersTheProgramsOfTheLoginShell(t *testing.T) {
	folder := t.TempDir()
	shell := filepath.Join(folder, "shell")
	asked := filepath.Join(folder, "asked")
	script := "#!/bin/sh\necho >>" + asked + "\nPATH=" + folder + ":/bin\neval \"$4\"\n"
	// The system has an env too, as macOS has a python3.
	for _, name := range []string{"shell", "env", "uvx"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("SHELL", shell)

	t.Setenv("PATH", "/bin")
	AdoptLoginPath()
	awaitLoginPath(t.Context())
	if path := os.Getenv("PATH"); path != "/bin" {
		t.Errorf("a PATH that the user set became %s", path)
	}

	t.Setenv("PATH", finderPath)
	AdoptLoginPath()
	for _, name := range []string{"env", "uvx"} {
		path, _, err := locate(t.Context(), Spec{Command: name})
		if err != nil || path != filepath.Join(folder, name) {
			t.Errorf("%s is at %q: %v", name, path, err)
		}
	}
	if path := os.Getenv("PATH"); path != folder+":/bin:/usr/bin:/usr/sbin:/sbin" {
		t.Errorf("servers and editors get the PATH %s", path)
	}
	if lines, _ := os.ReadFile(asked); len(lines) != 1 {
		t.Errorf("the shell was asked %d times", len(lines))
	}
}
