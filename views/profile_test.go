package views

import (
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/app/connection"
	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

// openCaptureOf opens a capture in which each client has initialized. A command of "" is not recorded.
func (u *user) openCaptureOf(command string, clients ...string) {
	path := filepath.Join(u.t.TempDir(), "tap.jsonl")
	store := mcptest.Must(capture.Create(path))
	if command != "" {
		store.Append(capture.Record{Kind: capture.KindConnect, Raw: []byte(human.CommandLine(command))})
		store.Append(capture.Record{Kind: capture.KindProcess, Process: &capture.Process{Command: command}})
	}
	for _, name := range clients {
		raw := `{"jsonrpc":"2.0","id":1,"method":"initialize","params":` +
			`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"` + name + `","version":"1"}}}`
		store.Append(capture.Record{Kind: capture.KindMessage, Dir: capture.ToServer, Raw: []byte(raw)})
	}
	mcptest.Equal(u.t, "closing", store.Close(), nil)
	u.app.OpenCapture(path)
	u.sees("Connect as this client")
}

func TestConnectAsARecordedClientShowsWhatItMisses(t *testing.T) {
	u := newUser(t)
	u.openCaptureOf(mcptest.NPM(t, "mcp-server-everything").Command, "agent")
	u.press("Connect as this client")
	u.sees("Connect as agent 1?", "A command runs with your permissions")
	mcptest.Equal(t, "the servers before approval", len(u.app.Saved.Servers), 0)
	u.press("Connect")
	u.sees("What agent 1 sees", "trigger-sampling-request", "tool removed")
	u.press("Close")
	u.sees("Client profile in use: agent 1", "2025-06-18")
	u.press("Use default client")
	u.sees("trigger-sampling-request")
	mcptest.Equal(t, "the banner", strings.Contains(u.screen(), "Client profile in use"), false)
}

func TestProfileWithoutAServerAsksForOne(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.openCaptureOf("", "first", "second")
	u.press("Connect as this client")
	u.sees("first 1", "second 1")
	u.write("second")
	u.run()
	u.sees("Add a server")
	u.run()
	u.sees("Client profile in use: second 1", "No differences")
}

func TestProfileIsEditedBesideWhatItDeclares(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	client := u.app.Current.Client
	preview := mcptest.Must(connection.Declaration(client.Settings.Target, client.Connection.Info.Revision))
	_, declared := client.Connection.Link().Client.Declared(client.Connection.Info.Revision)
	mcptest.Equal(t, "the preview", string(rawjson.Get(preview, "capabilities")), string(declared))

	u.showOptionsAt(tabClient)
	u.write("mine")
	u.sees("The server is told", `"mine"`)
	u.press("Apply and connect")
	u.sees("Client profile in use: mine")
}
