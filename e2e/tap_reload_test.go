//go:build linux

package e2e

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/core/capture"
	"mcploupe/internal/core/process"
	"mcploupe/internal/dev/mcptest"
)

// editedServer is on the official SDK, and itself announces no changes.
const editedServer = `import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
serveStdio(() => {
  const server = new McpServer({ name: "edited", version: "1" }, { capabilities: { tools: { listChanged: false } } });
  for (const name of [%s]) {
    server.registerTool(name, {}, () => ({ content: [{ type: "text", text: "ran " + name }] }));
  }
  return server;
});`

// editedProject is a server's folder, and the tap that watches it.
type editedProject struct {
	t             *testing.T
	file, capture string
	tapArgs       []string
}

func newEditedProject(t *testing.T, flags ...string) editedProject {
	folder := t.TempDir()
	modules := filepath.Dir(filepath.Dir(mcptest.NPM(t, "mcp-server-everything").Command))
	mcptest.Equal(t, "linking", os.Symlink(modules, filepath.Join(folder, "node_modules")), nil)
	p := editedProject{t: t, file: filepath.Join(folder, "server.mjs"), capture: filepath.Join(t.TempDir(), "tap.jsonl")}
	p.tapArgs = append([]string{"tap", "--watch", folder, "--capture", p.capture}, flags...)
	p.tapArgs = append(p.tapArgs, "--", mcptest.Need(t, "node"), p.file)
	p.save(`"one"`)
	return p
}

func (p editedProject) save(tools string) {
	mcptest.WriteFile(p.t, p.file, fmt.Sprintf(editedServer, tools))
}

// edit makes a change, a syntax error and a fix. NextTools waits until the client has been told of a change.
func (p editedProject) edit(nextTools func() string, call func(tool string) string) {
	t := p.t
	mcptest.Equal(t, "the call", call("one"), "ran one")
	p.save(`"one", "two"`)
	mcptest.Equal(t, "the list after a change", nextTools(), "tools: one two")
	mcptest.Equal(t, "the new tool", call("two"), "ran two")

	p.save(`"one" "two"`)
	var answer string
	mcptest.Eventually(t, "the syntax error", func() bool {
		answer = call("one")
		return strings.Contains(answer, "did not start")
	})
	mcptest.Contains(t, answer, "SyntaxError", "server.mjs:5")

	p.save(`"one", "three"`)
	mcptest.Equal(t, "the list after the fix", nextTools(), "tools: one three")
	mcptest.Equal(t, "the fixed tool", call("three"), "ran three")
}

func (p editedProject) records(kind capture.Kind) []capture.Record {
	store := mcptest.Must(capture.Open(p.capture))
	defer func() { _ = store.Close() }()
	return mcptest.Records(p.t, store, kind)
}

func (p editedProject) editUnderGoClient(via mcp.Transport, revision string) {
	t := p.t
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	changed := make(chan struct{}, 10)
	sdk := mcp.NewClient(&mcp.Implementation{Name: "go", Version: "1"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
	})
	session := mcptest.Must(sdk.Connect(ctx, via, &mcp.ClientSessionOptions{ProtocolVersion: revision}))
	defer func() { _ = session.Close() }()
	mcptest.Equal(t, "the protocol version", session.InitializeResult().ProtocolVersion, revision)
	nextTools := func() string {
		select {
		case <-changed:
		case <-ctx.Done():
		}
		names := "tools:"
		for _, tool := range mcptest.Must(session.ListTools(ctx, nil)).Tools {
			names += " " + tool.Name
		}
		return names
	}
	p.edit(nextTools, func(tool string) string {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool})
		if err != nil {
			return err.Error()
		}
		return result.Content[0].(*mcp.TextContent).Text
	})
	mcptest.Equal(t, "further notifications", len(changed), 0)
}

func TestOfficialClientsKeepTheirSessionThroughEdits(t *testing.T) {
	binary := build(t, "cmd/mcploupe-cli")
	t.Setenv("MCPLOUPE_HOME", t.TempDir())
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		t.Run(revision+"/TypeScript", func(t *testing.T) {
			t.Parallel()
			p := newEditedProject(t)
			script := filepath.Join(mcptest.Root(), "internal/dev/mcptest/testdata/npm/reload_client.mjs")
			client := start(t, process.Spec{Command: "node", Args: append([]string{script, revision, binary}, p.tapArgs...)})
			mcptest.Equal(t, "the deadline", client.Stdout.SetReadDeadline(time.Now().Add(time.Minute)), nil)
			lines := bufio.NewReader(client.Stdout)
			nextLine := func() string { return strings.TrimSpace(mcptest.Must(lines.ReadString('\n'))) }
			mcptest.Equal(t, "the first list", nextLine(), "tools: one")
			p.edit(nextLine, func(tool string) string {
				mcptest.Must(io.WriteString(client.Stdin, tool+"\n"))
				return nextLine()
			})
			_ = client.Stdin.Close()
			<-client.Exited()
			for _, record := range p.records(capture.KindMessage) {
				mcptest.Equal(t, "the fault of "+string(record.Raw), record.Fault, "")
			}
		})
		t.Run(revision+"/Go, traced", func(t *testing.T) {
			t.Parallel()
			p := newEditedProject(t, "--trace")
			p.editUnderGoClient(&mcp.CommandTransport{Command: exec.Command(binary, p.tapArgs...)}, revision)
			handlers := p.records(capture.KindHandler)
			launches := p.records(capture.KindProcess)
			traced := len(handlers) > 0 && handlers[len(handlers)-1].Seq > launches[len(launches)-1].Seq
			mcptest.Equal(t, "the last process is traced", traced, true)
		})
		t.Run(revision+"/Go on HTTP, with a listener", func(t *testing.T) {
			t.Parallel()
			listeners := filepath.Join(t.TempDir(), "listeners.json")
			mcptest.WriteFile(t, listeners, `{"listeners":[{"name":"same","on":"response","set":"."}]}`)
			p := newEditedProject(t, "--http", "127.0.0.1:0", "--listeners", listeners)
			tap := start(t, process.Spec{Command: binary, Args: p.tapArgs})
			address := strings.TrimSpace(mcptest.Must(bufio.NewReader(tap.Stderr).ReadString('\n')))
			p.editUnderGoClient(&mcp.StreamableClientTransport{Endpoint: address}, revision)
		})
	}
}
