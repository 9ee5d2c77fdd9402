package cli

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

// initializeIn returns the params of a capture's first initialize.
func initializeIn(t *testing.T, path string) rawjson.Object {
	store := mcptest.Must(capture.Open(path))
	defer func() { _ = store.Close() }()
	for _, message := range mcptest.Messages(t, store, capture.ToServer) {
		if message.Method == schema.MethodInitialize {
			return rawjson.Members(message.Params)
		}
	}
	t.Fatal("no initialize in " + path)
	return nil
}

func TestProfileFromATapIsTheOfficialClient(t *testing.T) {
	everything := mcptest.NPM(t, "mcp-server-everything").Command
	tapped := filepath.Join(tapHome(t), "tapped.jsonl")
	input, toTap := io.Pipe()
	fromTap, output := io.Pipe()
	status := make(chan int)
	go func() {
		defer func() { _ = output.Close() }()
		status <- run(t.Context(), []string{"tap", "--capture", tapped, "--", everything}, input, output, io.Discard, nil)
	}()
	// With roots, the server would outlive its client by a minute, waiting for them.
	options := &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{Experimental: map[string]any{"own": struct{}{}}}}
	official := mcp.NewClient(&mcp.Implementation{Name: "official", Title: "Official", Version: "3"}, options)
	session := mcptest.Must(official.Connect(t.Context(), &mcp.IOTransport{Reader: fromTap, Writer: toTap}, nil))
	theirs := mcptest.Must(session.ListTools(t.Context(), nil))
	_ = session.Close()
	<-status

	ours := filepath.Join(t.TempDir(), "ours.jsonl")
	got := execute(t.Context(), "list", "tools", "--json", "--sample", "x", "--profile-from", tapped, "--capture", ours, "--", everything)
	mcptest.Equal(t, "the tools; "+got.stderr, len(rawjson.Elements(rawjson.Get([]byte(got.stdout), "tools"))), len(theirs.Tools))
	mcptest.Equal(t, "a tool that needs sampling", strings.Contains(got.stdout, "trigger-sampling-request"), false)
	for _, member := range initializeIn(t, tapped) {
		mcptest.Equal(t, member.Name, string(initializeIn(t, ours).Get(member.Name)), string(member.Value))
	}
}

func TestProfileFlags(t *testing.T) {
	path := filepath.Join(t.TempDir(), "capture.jsonl")
	against(t, mcptest.Behaviour{}, "info", "--capture", path, "--client-name", "one", "--client-version", "9",
		"--sample", "x", "--capabilities", `{"sampling":null,"roots":{}}`, "--meta", `{"tenant":7}`)
	sent := initializeIn(t, path)
	mcptest.Contains(t, string(sent.Raw()), `"clientInfo":{"name":"one","version":"9"}`, `"roots":{}`, `"_meta":{"tenant":7}`)
	mcptest.Equal(t, "sampling", string(rawjson.Get(sent.Get("capabilities"), "sampling")), "")

	against(t, mcptest.Behaviour{Modern: true}, "info", "--capture", path,
		"--profile", `{"protocolVersion":"2026-07-28","capabilities":{},"clientInfo":{"name":"two"}}`)
	chosen := against(t, mcptest.Behaviour{Modern: true}, "info", "--profile-from", path, "--profile-client", "2")
	mcptest.Equal(t, "the status; "+chosen.stderr, chosen.status, 0)

	for want, flags := range map[string][]string{
		"2  two · 2026-07-28":        {"--profile-from", path},
		"cannot set progressToken":   {"--meta", `{"progressToken":1}`},
		"set the capabilities":       {"--meta", `{"io.modelcontextprotocol/clientCapabilities":{}}`},
		"must be a JSON object":      {"--capabilities", `[]`},
		"invalid JSON":               {"--capabilities", `{`},
		"--profile-client needs":     {"--profile-client", "1"},
		"--profile: it must be an o": {"--profile", "{}"},
	} {
		got := against(t, mcptest.Behaviour{}, append([]string{"info"}, flags...)...)
		got.want(t, 2, "")
		mcptest.Contains(t, got.stderr, want)
	}
}
