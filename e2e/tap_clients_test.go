//go:build linux

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"mcploupe/internal/core/process"
	"mcploupe/internal/dev/mcptest"
)

func TestOfficialInspectorGetsTheSameAnswersThroughATap(t *testing.T) {
	node := os.Getenv("MCPLOUPE_NODE22")
	if node == "" {
		t.Skip("this needs Node 22, which `make test` takes from PATH or installs with micromamba")
	}
	inspector, binary, home := mcptest.NPM(t, "mcp-inspector").Command, build(t, "cmd/mcploupe-cli"), "MCPLOUPE_HOME="+t.TempDir()
	address := serveHTTP(t, binary)
	overHTTP := func(target string) []string {
		child := start(t, process.Spec{Command: binary, Args: []string{"tap", "--http", "0", target}, Env: []string{home}})
		return []string{strings.TrimSpace(mcptest.Must(bufio.NewReader(child.Stderr).ReadString('\n'))), "--transport", "http"}
	}
	// The Inspector would take the tap's flags for its own.
	onStdio := func(target string) []string {
		script := "#!/bin/sh\n" + home + " exec " + binary + " tap " + target + "\n"
		return []string{"/bin/sh", mcptest.WriteFile(t, filepath.Join(t.TempDir(), "tap.sh"), script)}
	}
	ask := func(server, request []string) string {
		command := exec.Command(node, slices.Concat([]string{inspector, "--cli"}, server, request)...)
		command.Env = []string{"HOME=" + t.TempDir(), "PATH=" + filepath.Dir(node)}
		output, err := command.Output()
		mcptest.Equal(t, fmt.Sprint("the error with ", server), err, nil)
		return string(output)
	}
	pairings := [][]string{onStdio("--demo"), onStdio(address), overHTTP("--demo"), overHTTP(address)}
	for want, request := range map[string][]string{
		`"name": "process_data"`: {"--method", "tools/list"},
		`"text": "3.5"`:          {"--method", "tools/call", "--tool-name", "add", "--tool-arg", "a=1", "b=2.5"},
	} {
		direct := ask([]string{binary, "serve"}, request)
		mcptest.Contains(t, direct, want)
		for _, tap := range pairings {
			mcptest.Equal(t, fmt.Sprint("the answer through ", tap), ask(tap, request), direct)
		}
	}
}

func TestTapPassesSignalsOn(t *testing.T) {
	binary := build(t, "cmd/mcploupe-cli")
	for signal, want := range map[syscall.Signal]int{syscall.SIGTERM: 42, syscall.SIGINT: 43, syscall.SIGHUP: 129} {
		const server = `trap 'exit 42' TERM; trap 'exit 43' INT; echo ready; while :; do sleep 0.05; done`
		tap := start(t, process.Spec{Command: binary, Args: []string{"tap", "--", "sh", "-c", server}, Env: []string{"MCPLOUPE_HOME=" + t.TempDir()}})
		mcptest.Must(bufio.NewReader(tap.Stdout).ReadString('\n'))
		tap.Signal(signal)
		<-tap.Exited()
		status, killedBy := tap.Status()
		if status == nil || *status != want {
			t.Errorf("after %v the status is %d %s, want %d", signal, tap.ShellStatus(), killedBy, want)
		}
	}
}

// A limit on the size of files fails a write just as a full disk does.
func TestTapGoesOnWhenTheDiskIsFull(t *testing.T) {
	traffic := strings.Repeat(`{"jsonrpc":"2.0","id":1,"method":"ping"}`+"\n", 1000)
	binary, listeners := build(t, "cmd/mcploupe-cli"), filepath.Join(t.TempDir(), "listeners.json")
	for _, listener := range []string{"", `{"name":"idle","on":"request"}`} {
		mcptest.WriteFile(t, listeners, `{"listeners":[`+listener+`]}`)
		var stderr strings.Builder
		tap := exec.Command("sh", "-c", `ulimit -f 8; exec "$@"`, "sh", binary, "tap", "--listeners", listeners, "--", "cat")
		tap.Env, tap.Stdin, tap.Stderr = append(os.Environ(), "MCPLOUPE_HOME="+t.TempDir()), strings.NewReader(traffic), &stderr
		mcptest.Equal(t, "all arrived", string(mcptest.Must(tap.Output())) == traffic, true)
		mcptest.Contains(t, stderr.String(), "warning: records are being lost", ".jsonl is missing ")
		mcptest.Equal(t, "the warnings: at the first loss, and at the end", strings.Count(stderr.String(), "\n"), 2)
	}
}

func TestTheCaptureOfAKilledTapSaysSo(t *testing.T) {
	binary := build(t, "cmd/mcploupe-cli")
	for signal, warned := range map[syscall.Signal]bool{syscall.SIGKILL: true, syscall.SIGTERM: false} {
		path := filepath.Join(t.TempDir(), "tap.jsonl")
		args := []string{"tap", "--capture", path, "--", "sh", "-c", "echo ready; exec cat"}
		tap := start(t, process.Spec{Command: binary, Args: args, Env: []string{"MCPLOUPE_HOME=" + t.TempDir()}})
		mcptest.Must(bufio.NewReader(tap.Stdout).ReadString('\n'))
		tap.Signal(signal)
		<-tap.Exited()
		shown := mcptest.Must(exec.Command(binary, "show", path).CombinedOutput())
		mcptest.Equal(t, "warned after "+signal.String(), strings.Contains(string(shown), "did not end cleanly"), warned)
	}
}
