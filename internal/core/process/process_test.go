//go:build unix

package process

import (
	"bufio"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"mcploupe/internal/core/wire"
)

// startReady runs a shell script, and waits for its first line.
func startReady(t *testing.T, script string) *Child {
	t.Helper()
	child := start(t, Spec{Command: "/bin/sh", Args: []string{"-c", script}})
	if _, err := bufio.NewReader(child.Stdout).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return child
}

func writeScript(t *testing.T, folder, name, body string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestArgumentsEnvironmentAndFolderArePassedAsGiven(t *testing.T) {
	folder := t.TempDir()
	writeScript(t, folder, "server", `printf '%s|' "$@" "$MODE" *; exit 3`)
	child := start(t, Spec{Command: "./server", Args: []string{"a b", "", "$HOME"}, Env: []string{"MODE=dev"}, Dir: folder})
	if got := output(t, child); got != "a b||$HOME|dev|server|" {
		t.Errorf("got %q", got)
	}
	if status, signal := child.Status(); *status != 3 || signal != "" || child.ShellStatus() != 3 {
		t.Errorf("got the status %d and the signal %q", *status, signal)
	}
}

func TestStopEndsTheWholeGroup(t *testing.T) {
	for _, c := range []struct {
		script, signal string
		shellStatus    int
	}{
		{`sleep 600 & echo ready; wait`, "SIGTERM", 143},
		{`trap '' TERM; sleep 600 & echo ready; wait`, "SIGKILL", 137},
	} {
		child := startReady(t, c.script)
		child.Stop(200 * time.Millisecond)
		output(t, child) // returns only once sleep has ended too
		if status, signal := child.Status(); status != nil || signal != c.signal || child.ShellStatus() != c.shellStatus {
			t.Errorf("%s: got the signal %q and the shell status %d", c.script, signal, child.ShellStatus())
		}
	}
}

func TestSignalReachesTheProcess(t *testing.T) {
	child := startReady(t, `echo ready; read line`)
	child.Signal(syscall.SIGUSR1)
	<-child.Exited()
	if _, signal := child.Status(); signal != "SIGUSR1" {
		t.Errorf("got %q", signal)
	}
}

func TestCommandIsSearchedInTheGivenPathAndThenTheLoginShells(t *testing.T) {
	given, login := t.TempDir(), t.TempDir()
	t.Setenv("SHELL", writeScript(t, t.TempDir(), "shell", `echo Welcome; PATH=`+login+` exec /bin/sh -c "$4"`))
	writeScript(t, given, "first", `printf %s "$PATH"`)
	writeScript(t, login, "second", `printf %s "$PATH"`)
	env := []string{"PATH=" + given}

	for command, wantPath := range map[string]string{"first": given, "second": given + ":" + login} {
		if got := output(t, start(t, Spec{Command: command, Env: env})); got != wantPath {
			t.Errorf("%s ran with the PATH %q, want %q", command, got, wantPath)
		}
	}
	_, err := Start(t.Context(), Spec{Command: "third", Env: env})
	missing, ok := errors.AsType[*wire.NotFoundError](err)
	if !ok || !slices.Equal(missing.Searched, []string{given, login}) {
		t.Errorf("got %v", err)
	}
}

func TestCommandGivenByItsPathGetsTheLoginShellsPath(t *testing.T) {
	system, nvm, other := t.TempDir(), t.TempDir(), t.TempDir()
	asked := filepath.Join(other, "asked")
	t.Setenv("SHELL", writeScript(t, other, "shell", `echo >>`+asked+`; PATH=`+other+":"+nvm+` exec /bin/sh -c "$4"`))
	t.Setenv("PATH", system)
	t.Setenv("SHLVL", "")
	writeScript(t, system, "node", "printf old")
	writeScript(t, nvm, "node", "printf new")
	npx := Spec{Command: writeScript(t, nvm, "npx", `node; printf ' %s' "$PATH"`)}
	binary := Spec{Command: "/bin/sh", Args: []string{"-c", `printf %s "$PATH"`}}
	expect := func(spec Spec, want string) {
		t.Helper()
		if got := output(t, start(t, spec)); got != want {
			t.Errorf("%s printed %q, want %q", spec.Command, got, want)
		}
	}
	original := hasTerminal
	t.Cleanup(func() { hasTerminal = original })

	hasTerminal = func() bool { return false }
	expect(npx, "new "+nvm+":"+system+":"+other)
	expect(binary, system+":"+other+":"+nvm)
	t.Setenv("SHLVL", "1")
	expect(npx, "new "+nvm+":"+system+":"+other)
	expect(binary, system)
	hasTerminal = func() bool { return true }
	expect(npx, "old "+system)
	if times, err := os.ReadFile(asked); len(times) != 1 {
		t.Errorf("the shell was asked %d times: %v", len(times), err)
	}
}

func TestRelativeFoldersInPathAreNotSearched(t *testing.T) {
	folder := t.TempDir()
	writeScript(t, folder, "server", "")
	t.Chdir(folder)
	if path, ok := findIn([]string{".", ""}, "server"); ok {
		t.Errorf("found %s", path)
	}
}

func TestStartSaysWhyItFailed(t *testing.T) {
	folder := t.TempDir()
	notes := filepath.Join(folder, "notes")
	if err := os.WriteFile(notes, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for want, spec := range map[string]Spec{
		"absent does not exist":      {Command: "/bin/sh", Dir: filepath.Join(folder, "absent")},
		"absent is not in " + folder: {Command: filepath.Join(folder, "absent")},
		"permission denied":          {Command: notes},
	} {
		if _, err := Start(t.Context(), spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
