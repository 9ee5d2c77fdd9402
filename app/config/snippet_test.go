package config

import (
	"strings"
	"testing"

	"mcploupe/internal/base/files"
	"mcploupe/internal/dev/mcptest"
)

func TestSnippetsAsReadmesGiveThem(t *testing.T) {
	const entry = `{"command": "npx", "args": ["-y", "shop-mcp",],}`
	const shop = "shop: npx -y shop-mcp"
	for text, want := range map[string]string{
		`{"mcpServers": {"shop": ` + entry + `}}`:                        shop,
		`"mcpServers": {"shop": ` + entry + `}`:                          shop,
		`"shop": ` + entry + `, // yours`:                                shop,
		"\uFEFF// mcp.json\r\n" + `{"servers": {"shop": ` + entry + `}}`: shop,
		`/* VS Code */ "mcp": {"servers": {"shop": ` + entry + `}}`:      shop,
		"```jsonc\n  \"shop\": " + entry + "\n```\n":                     shop,
		entry + ",":                                    "shop-mcp: npx -y shop-mcp",
		`"command": "uvx", "args": ["clock"]`:          "clock: uvx clock",
		`{"url": "http://localhost:1/mcp"}`:            "localhost:1: http://localhost:1/mcp",
		`"shop": ` + entry + `, "b": {"command": "b"}`: shop + "; b: b",
	} {
		mcptest.Equal(t, "is a snippet: "+text, IsSnippet(text), true)
		var found []string
		for _, server := range mcptest.Must(ParseSnippet(text)) {
			found = append(found, server.Name+": "+server.Target.Line())
		}
		mcptest.Equal(t, text, strings.Join(found, "; "), want)
	}
}

func TestWhatIsNoUsableSnippet(t *testing.T) {
	for _, line := range []string{`"C:\My Tools\server.exe" --port 1`, `//host/server`, `server '{"a": 1}'`, ""} {
		mcptest.Equal(t, "is a snippet: "+line, IsSnippet(line), false)
	}
	if _, err := ParseSnippet(`{"command": "a"}` + strings.Repeat(" ", files.MaxBytes)); err == nil {
		t.Error("a text past the limit was accepted")
	}
	for text, want := range map[string]string{`{"theme": "dark"}`: "lists no server", "{\n\"a\": {": "line 2"} {
		_, err := ParseSnippet(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
