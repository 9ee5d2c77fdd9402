//go:build linux

package e2e

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/internal/core/process"
	"mcploupe/internal/dev/mcptest"
)

// serveHTTP runs `serve --http`, and returns the URL that it prints.
func serveHTTP(t *testing.T, binary string) string {
	child := start(t, process.Spec{Command: binary, Args: []string{"serve", "--http", "127.0.0.1:0"}})
	return strings.TrimSpace(mcptest.Must(bufio.NewReader(child.Stderr).ReadString('\n')))
}

func TestOfficialGoSDKUsesServe(t *testing.T) {
	binary := build(t, "cmd/mcploupe-cli")
	address := serveHTTP(t, binary)
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		for name, way := range map[string]mcp.Transport{
			"stdio": &mcp.CommandTransport{Command: exec.Command(binary, "serve")},
			"http":  &mcp.StreamableClientTransport{Endpoint: address},
		} {
			t.Run(revision+"/"+name, func(t *testing.T) {
				changed := make(chan struct{}, 1)
				sdk := mcp.NewClient(&mcp.Implementation{Name: "sdk", Version: "1"}, &mcp.ClientOptions{
					ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
					ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
						return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"name": "Ada"}}, nil
					},
				})
				ctx := t.Context()
				session := mcptest.Must(sdk.Connect(ctx, way, &mcp.ClientSessionOptions{ProtocolVersion: revision}))
				defer func() { _ = session.Close() }()
				text := func(tool string, arguments map[string]any) string {
					return mcptest.Must(session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})).Content[0].(*mcp.TextContent).Text
				}
				mcptest.Equal(t, "revision", session.InitializeResult().ProtocolVersion, revision)
				mcptest.Equal(t, "tools", len(mcptest.Must(session.ListTools(ctx, nil)).Tools), 8)
				mcptest.Equal(t, "echo", text("echo", map[string]any{"message": "hi"}), "hi")
				mcptest.Equal(t, "greeting", text("ask_name", map[string]any{}), "Hello, Ada!")
				mcptest.Contains(t, mcptest.Must(session.ReadResource(ctx, &mcp.ReadResourceParams{URI: "demo://users/7"})).Contents[0].Text, "User 7")
				for range 2 {
					text("toggle", map[string]any{"kind": "tool"})
					<-changed
				}
			})
		}
	}
}

func TestOfficialInspectorUsesServe(t *testing.T) {
	node := os.Getenv("MCPLOUPE_NODE22")
	if node == "" {
		t.Skip("this needs Node 22, which `make test` takes from PATH or installs with micromamba")
	}
	inspector, binary := mcptest.NPM(t, "mcp-inspector").Command, build(t, "cmd/mcploupe-cli")
	for name, server := range map[string][]string{"stdio": {binary, "serve"}, "http": {serveHTTP(t, binary), "--transport", "http"}} {
		for want, request := range map[string][]string{
			`"name": "process_data"`: {"--method", "tools/list"},
			`"text": "3.5"`:          {"--method", "tools/call", "--tool-name", "add", "--tool-arg", "a=1", "b=2.5"},
		} {
			command := exec.Command(node, append(append([]string{inspector, "--cli"}, server...), request...)...)
			command.Env = []string{"HOME=" + t.TempDir(), "PATH=" + filepath.Dir(node)}
			output, err := command.CombinedOutput()
			mcptest.Equal(t, name+" error", err, nil)
			mcptest.Contains(t, string(output), want)
		}
	}
}

func TestExampleServerTracesItsListeners(t *testing.T) {
	binary, path := build(t, "cmd/mcploupe-cli"), filepath.Join(t.TempDir(), "tenant.jsonl")
	example := build(t, "examples/tenant")
	for tenant, want := range map[string]string{"ACME": "You are acme.", "other": "Error 4003: unknown tenant"} {
		output, _ := exec.Command(binary, "call", "whoami", "--arg", "tenant="+tenant, "--", example, "-capture", path).CombinedOutput()
		mcptest.Contains(t, string(output), want)
	}
	shown := string(mcptest.Must(exec.Command(binary, "show", path, "--json", "--filter", "kind:listener outcome:changed,failed").Output()))
	mcptest.Contains(t, shown, `"listener":"normalize"`, `"source":"tenant/main.go:`, `"outcome":"changed"`, `"outcome":"failed"`)
}
