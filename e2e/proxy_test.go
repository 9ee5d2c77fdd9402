//go:build linux

package e2e

import (
	"net/http/httptest"
	"os/exec"
	"testing"

	"mcploupe/core/server"
	"mcploupe/core/server/demo"
	"mcploupe/internal/dev/mcptest"
)

// The variables are read once in a process, so this needs one of its own.
func TestProxyVariablesAreHonoured(t *testing.T) {
	local := demo.New(server.WithAllowedHosts("mcp.test"))
	defer local.Close()
	proxy := httptest.NewServer(local.Handler())
	defer proxy.Close()
	command := exec.Command(build(t, "cmd/mcploupe-cli"), "call", "echo", "--arg", "message=by proxy", "http://mcp.test/mcp")
	command.Env = []string{"HTTP_PROXY=" + proxy.URL}
	output, _ := command.CombinedOutput()
	mcptest.Equal(t, "the output", string(output), "by proxy\n")
}
