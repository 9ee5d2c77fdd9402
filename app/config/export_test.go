package config

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcploupe/app/target"
	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
)

func TestExportStartsInTheWorkingFolder(t *testing.T) {
	server := target.Default()
	server.Command = "cat"
	server.Args = []string{"my $notes"}
	server.Dir = filepath.Join(t.TempDir(), "it's here")
	mcptest.WriteFile(t, filepath.Join(server.Dir, "my $notes"), "found")
	for _, client := range Clients() {
		exported := loadText(t, "exported", Export(client, "a", server)).Entry("a").Target
		command := exec.Command(exported.Command, exported.Args...)
		if slices.Contains([]string{vsCode, cline, geminiCLI, codex}, client) {
			command.Dir = exported.Dir
		}
		output, _ := command.CombinedOutput()
		mcptest.Equal(t, client, string(output), "found")
	}
	onWindows := startedInFolder(exportedEntry{Command: "node", Args: []string{"a.js", "a&b", "c & d"}, Dir: `D:\R&D`}, "windows")
	mcptest.Equal(t, "on Windows", onWindows.Command+" "+strings.Join(onWindows.Args, " "), `cmd /c cd /d D:\R^&D && node a.js a^&b c & d`)
}

func TestExportFollowsTheClientsRules(t *testing.T) {
	command, remote := samples()
	mcptest.Contains(t, Export(codex, "server.js", command), "[mcp_servers.server-js]")
	mcptest.Contains(t, Export(claudeCode, "天気", command), `"server": {`)
	command.Args = nil
	mcptest.Contains(t, Export(zed, "a", command), `"args": []`)

	remote.URL = "http://h.example/sse"
	remote.Style = transport.SSE
	for _, client := range []string{claudeDesktop, codex} {
		args := loadText(t, "exported", Export(client, "a", remote)).Entry("a").Target.Args
		mcptest.Equal(t, client, strings.Join(args, "|"), "-y|mcp-remote|http://h.example/sse|--allow-http|--transport|sse-only|"+
			"--header|Authorization:${AUTHORIZATION_HEADER}|--header|X-Api-Key:${X_API_KEY_HEADER}")
	}
}
