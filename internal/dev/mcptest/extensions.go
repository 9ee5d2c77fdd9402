package mcptest

import (
	"net"
	"path/filepath"
	"testing"

	"mcploupe/core/transport"
	"mcploupe/internal/core/process"
)

// SkillsAndEvents returns a transport that starts testdata/npm/extensions.mjs, a server on the official TypeScript SDK.
func SkillsAndEvents(t testing.TB) transport.Stdio {
	t.Helper()
	NPM(t, "mcp-server-everything") // skips the test unless the packages are installed
	script := filepath.Join(Root(), "internal/dev/mcptest/testdata/npm/extensions.mjs")
	return transport.Stdio{Command: Need(t, "node"), Args: []string{script}}
}

// SkillsAndEventsHTTP starts that server on Streamable HTTP.
func SkillsAndEventsHTTP(t testing.TB) transport.HTTP {
	t.Helper()
	address := FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	server := SkillsAndEvents(t)
	server.Args = append(server.Args, port)
	Background(t, process.Spec(server))
	awaitListening(t, address)
	return transport.HTTP{URL: "http://" + address + "/mcp"}
}
