//go:build linux

package e2e

import (
	"path/filepath"
	"syscall"
	"testing"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
)

func pythonExample(t *testing.T) []string {
	return []string{mcptest.Tool(t, "fastmcp3/bin/python"), filepath.Join(mcptest.Root(), "examples/tracing/python/server.py")}
}

func TestPauseAtAPythonMiddlewareEditAndContinue(t *testing.T) {
	d := launch(t, append([]string{"--trace", "--"}, pythonExample(t)...)...)
	d.await(`"name":"crash"`)
	d.until(`"kind":"hold"`, func() {
		d.jump("Add breakpoint at ShoutMiddleware")
		d.keys("Escape")
		d.jump("echo")
		d.keys("ctrl+a")
		d.write("as typed")
		d.keys("ctrl+Return")
	})
	d.jump("Remove breakpoint at ShoutMiddleware")
	d.until(`"text":"AS EDITED"`, func() {
		d.jump("Edit paused message")
		d.keys("ctrl+a")
		d.write(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{"message":"as edited"}}}`)
		d.keys("ctrl+Return")
	})
	mcptest.Contains(t, d.recorded(), `"outcome":"held"`, `"message":"as typed"`, `"language":"python"`)
	d.quit()
}

func TestKillingTheWindowResumesATracedServerBehindATap(t *testing.T) {
	d := launch(t)
	args := append([]string{"tap", "--trace", "--"}, pythonExample(t)...)
	tap := transport.Stdio{Command: build(t, "cmd/mcploupe-cli"), Args: args, Env: d.env}
	tapped := mcptest.Must(client.New(schema.Implementation{Name: "test"}, tap))
	defer tapped.Close()
	mcptest.Equal(t, "error", tapped.Connect(t.Context()), nil)

	// Calls pass until the window has found the tap and set the breakpoint.
	answered := make(chan string, 1)
	answered <- ""
	d.until(`"kind":"hold"`, func() {
		d.keys("Escape")
		d.jump("server.py")
		d.jump("Add breakpoint at GuardMiddleware")
		if len(answered) > 0 {
			<-answered
			go callEcho(t, tapped, answered)
		}
	})
	if len(answered) > 0 {
		t.Fatal("the paused call was answered:", <-answered)
	}
	mcptest.Equal(t, "error", syscall.Kill(d.app.PID(), syscall.SIGKILL), nil)
	mcptest.Contains(t, <-answered, `"text":"STILL HERE"`)
}

func callEcho(t *testing.T, server *client.Client, answered chan<- string) {
	result, err := server.CallTool(t.Context(), "echo", []byte(`{"message":"still here"}`))
	if err != nil {
		answered <- err.Error()
		return
	}
	answered <- string(result.Raw)
}
