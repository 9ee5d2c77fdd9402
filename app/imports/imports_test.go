package imports_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/app/imports"
	"mcploupe/internal/dev/mcptest"
)

func writeConfig(t *testing.T, folder, servers string) string {
	return mcptest.WriteFile(t, filepath.Join(folder, "mcp.json"), `{"mcpServers":{`+servers+`}}`)
}

func TestRereadFollowsTheFileAndKeepsTheUsersSettings(t *testing.T) {
	folder := t.TempDir()
	server := mcptest.Must(imports.Read(writeConfig(t, folder, `"shop":{"command":"old"}`)))[0].Target
	server.Retries = 7
	writeConfig(t, folder, `"shop":{"command":"new","args":["-v"]}`)
	server = mcptest.Must(imports.Reread(server, ""))
	mcptest.Equal(t, "the command", server.Line(), "new -v")
	mcptest.Equal(t, "the retries", server.Retries, 7)

	writeConfig(t, folder, `"other":{"command":"other"}`)
	kept, err := imports.Reread(server, "")
	mcptest.Contains(t, fmt.Sprint(err), "no longer has shop")
	mcptest.Equal(t, "the saved command", kept.Line(), "new -v")
}

func TestDescribeShowsTheWholeCommandAndMasksTheEnvironment(t *testing.T) {
	const entry = `"shop":{"command":"shop","args":["--token","in-the-command"],"env":{"API_KEY":"in-the-environment"}}`
	text := imports.Describe(mcptest.Must(imports.Read(writeConfig(t, t.TempDir(), entry)))[0].Target)
	mcptest.Contains(t, text, "shop --token in-the-command", "Environment:\n  API_KEY=")
	if strings.Contains(text, "in-the-environment") {
		t.Errorf("not masked: %s", text)
	}
}
