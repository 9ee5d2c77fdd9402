package cli

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestTapRestartsAWatchedServerAndKeepsTheSession(t *testing.T) {
	tapHome(t)
	source := filepath.Join(t.TempDir(), "my server")
	mcptest.WriteFile(t, filepath.Join(source, "lib", "server.py"), "old")
	starts := filepath.Join(t.TempDir(), "starts")
	server := mcptest.Stdio(mcptest.Behaviour{StartsFile: starts})
	args := []string{"tap", "--watch", source, "--env", server.Env[0], "--env", server.Env[1], "--", server.Command}
	input, toTap := io.Pipe()
	fromTap, output := io.Pipe()
	status := make(chan int)
	go func() { status <- run(t.Context(), args, input, output, io.Discard, nil) }()
	replies := bufio.NewReader(fromTap)
	ask := func(request string) string {
		mcptest.Must(io.WriteString(toTap, request))
		return mcptest.Must(replies.ReadString('\n'))
	}
	const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}` + "\n"
	mcptest.Contains(t, ask(initialize), `"id":0`)

	mcptest.WriteFile(t, filepath.Join(source, "lib", "server.py"), "edited")
	mcptest.Eventually(t, "the second start", func() bool { return len(mcptest.Must(os.ReadFile(starts))) >= 2 })
	mcptest.Contains(t, ask(tapPing), `"id":1`, `"result"`)
	_ = toTap.Close()
	mcptest.Equal(t, "the status", <-status, 0)
}
