package client_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func (s subject) awaitNotification(method string) {
	s.t.Helper()
	mcptest.Eventually(s.t, method, func() bool {
		for _, message := range mcptest.Messages(s.t, s.store, capture.ToClient) {
			if message.Method == method {
				return true
			}
		}
		return false
	})
}

// useEverything goes through all that mcptest.SDKServer offers.
func useEverything(t *testing.T, s subject, canElicit bool) {
	ctx := t.Context()
	mcptest.Equal(t, "name", s.Server().Info.Name, "sdk")
	mcptest.Equal(t, "watching", s.WatchLists(ctx), nil)
	// Before any listing, so that the modern server misses a header and says -32020.
	mcptest.Equal(t, "regional", s.text("regional", `{"region":"Zürich"}`), `{"region":"Zürich"}`)
	mcptest.Equal(t, "tools over three pages", len(mcptest.Must(s.ListTools(ctx)).Entries), 5)
	mcptest.Equal(t, "resource", mcptest.Must(s.ListResources(ctx)).Entries[0].Key, "test://note")
	mcptest.Equal(t, "template", mcptest.Must(s.ListResourceTemplates(ctx)).Entries[0].Key, "test://users/{id}")
	mcptest.Equal(t, "prompt", mcptest.Must(s.ListPrompts(ctx)).Entries[0].Key, "greet")
	mcptest.Equal(t, "read", *mcptest.Must(s.ReadResource(ctx, "test://users/7")).Contents[0].Text, "test://users/7")
	mcptest.Equal(t, "greeting", *mcptest.Must(s.GetPrompt(ctx, "greet", []byte(`{"name":"Ada"}`))).Messages[0].Content.Text, "Hello Ada")
	if canElicit {
		mcptest.Equal(t, "elicitation", s.text("ask", `{}`), "accept Grace")
	}

	mcptest.Equal(t, "subscribe", s.Subscribe(ctx, "test://note"), nil)
	s.text("touch", `{}`)
	s.awaitNotification(schema.NotifyResourceUpdated)
	mcptest.Equal(t, "unsubscribe", s.Unsubscribe(ctx, "test://note"), nil)

	cancel, outcome := s.hang()
	cancel()
	wantKind(t, <-outcome, client.ErrCancelled)
	s.awaitNotification(schema.NotifyToolsChanged)
}

func TestOfficialGoSDK(t *testing.T) {
	stdio := mcptest.Stdio(mcptest.Behaviour{SDK: true})
	for name, c := range map[string]struct {
		target       transport.Transport
		pinned, want schema.Revision
	}{
		"stdio, modern":    {stdio, "", "2026-07-28"},
		"stdio, handshake": {stdio, "2025-11-25", "2025-11-25"},
		"http, modern":     {mcptest.SDKHTTP(t, true), "", "2026-07-28"},
		"http, handshake":  {mcptest.SDKHTTP(t, false), "", "2025-11-25"},
	} {
		t.Run(name, func(t *testing.T) {
			s := connect(t, c.target, client.WithRevision(c.pinned), answering(acceptGrace))
			mcptest.Equal(t, "revision", s.Server().Revision, c.want)
			useEverything(t, s, true)
		})
	}
}

func TestReferenceServerEverything(t *testing.T) {
	for name, target := range map[string]func(*testing.T) transport.Transport{
		"stdio": func(t *testing.T) transport.Transport { return mcptest.NPM(t, "mcp-server-everything") },
		"http":  func(t *testing.T) transport.Transport { return mcptest.EverythingHTTP(t) },
	} {
		t.Run(name, func(t *testing.T) {
			s := connect(t, target(t), answering(acceptGrace))
			mcptest.Eventually(t, "the tool that elicits", func() bool {
				return slices.ContainsFunc(mcptest.Must(s.ListTools(t.Context())).Entries, func(entry client.Entry[schema.Tool]) bool { return entry.Key == "trigger-elicitation-request" })
			})
			mcptest.Equal(t, "echo", s.text("echo", `{"message":"hi"}`), "Echo: hi")
			mcptest.Contains(t, string(mcptest.Must(s.CallTool(t.Context(), "trigger-elicitation-request", nil)).Raw), "Grace")
			weather := mcptest.Must(s.CallTool(t.Context(), "get-structured-content", []byte(`{"location":"Chicago"}`)))
			mcptest.Equal(t, "matches its schema", weather.Checked && weather.Warnings == nil, true)

			uri := mcptest.Must(s.ListResources(t.Context())).Entries[0].Key
			mcptest.Equal(t, "read", mcptest.Must(s.ReadResource(t.Context(), uri)).Contents[0].URI, uri)
			mcptest.Equal(t, "faults", mcptest.Faults(t, s.store), "")

			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			_, err := s.CallTool(ctx, "trigger-long-running-operation", []byte(`{"duration":20,"steps":200}`), client.OnProgress(func(schema.Progress) { cancel() }))
			wantKind(t, err, client.ErrCancelled)
		})
	}
}

func TestReferenceServerFilesystem(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a b.txt")
	mcptest.Equal(t, "writing", os.WriteFile(path, []byte("owls"), 0o600), nil)
	s := connect(t, mcptest.NPM(t, "mcp-server-filesystem", folder))
	mcptest.Must(s.ListTools(t.Context()))
	at := func(path string) json.RawMessage {
		return rawjson.Object{{Name: "path", Value: rawjson.Quote(path)}}.Raw()
	}
	mcptest.Equal(t, "content", s.text("read_text_file", string(at(path))), "owls")
	missing := mcptest.Must(s.CallTool(t.Context(), "read_text_file", at(path+"x")))
	mcptest.Equal(t, "a missing file is a tool error", missing.IsError && strings.Contains(*missing.Content[0].Text, "ENOENT"), true)
	mcptest.Equal(t, "faults", mcptest.Faults(t, s.store), "")
}
