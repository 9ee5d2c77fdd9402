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

func TestKillingTheWindowResumesAPausedMessage(t *testing.T) {
	listeners := mcptest.WriteFile(t, filepath.Join(t.TempDir(), "listeners.json"), `{"listeners":[{"name":"look","on":"request","when":".params.name == \"echo\"","break":true}]}`)
	d, commands := launch(t), build(t, "cmd/mcploupe-cli")
	tap := transport.Stdio{Command: commands, Args: []string{"tap", "--listeners", listeners, "--", commands, "serve"}, Env: d.env}
	tapped := mcptest.Must(client.New(schema.Implementation{Name: "test"}, tap))
	defer tapped.Close()
	if err := tapped.Connect(t.Context()); err != nil {
		t.Fatal(err)
	}

	// Calls pass until the window has found the tap.
	answered := make(chan string, 1)
	go callEcho(t, tapped, answered)
	d.until(`"kind":"hold"`, func() {
		if len(answered) > 0 {
			<-answered
			go callEcho(t, tapped, answered)
		}
	})
	if len(answered) > 0 {
		t.Fatal("the paused call was answered:", <-answered)
	}
	if err := syscall.Kill(d.app.PID(), syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	mcptest.Contains(t, <-answered, `"text":"still here"`)
}
