package cli

import (
	"io"
	"net"
	"testing"

	"mcploupe/internal/core/process"
	"mcploupe/internal/dev/mcptest"
)

// logIn signs in as a user would, and leaves the tokens in the keyring.
func logIn(t *testing.T, target ...string) {
	t.Helper()
	args := append([]string{"info", "--login", "--redirect-url", "http://127.0.0.1:0/callback"}, target...)
	mcptest.Equal(t, "the status of signing in", run(t.Context(), args, nil, io.Discard, browsing{t}, nil), 0)
}

func TestLoginToFastMCP(t *testing.T) {
	address := mcptest.FreeAddress(t)
	mcptest.Background(t, process.Spec{
		Command: mcptest.Tool(t, "fastmcp3/bin/python"),
		Args:    []string{"testdata/fastmcp_oauth.py", address},
		Env:     []string{"FASTMCP_CHECK_FOR_UPDATES=off", "PYTHONDONTWRITEBYTECODE=1"},
	})
	mcptest.Eventually(t, "FastMCP to listen", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	url := "http://" + address + "/mcp"
	call := []string{"call", "echo", "--arg", "message=hi", url}
	execute(t.Context(), call...).want(t, 3, "")
	logIn(t, url)
	execute(t.Context(), call...).want(t, 0, "hi\n")
	execute(t.Context(), "logout", url).want(t, 0, "")
	execute(t.Context(), call...).want(t, 3, "")
}
