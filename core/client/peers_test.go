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
	"mcploupe/internal/mcptest"
	"mcploupe/internal/rawjson"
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
	equal(t, "name", s.Server().Info.Name, "sdk")
	equal(t, "watching", s.WatchLists(ctx), nil)
	// Before any listing, so that the modern server misses a header and says -32020.
	equal(t, "regional", s.text("regional", `{"region":"Zürich"}`), `{"region":"Zürich"}`)
	equal(t, "tools over three pages", len(must(s.ListTools(ctx)).Entries), 5)
	equal(t, "resource", must(s.ListResources(ctx)).Entries[0].Key, "test://note")
	equal(t, "template", must(s.ListResourceTemplates(ctx)).Entries[0].Key, "test://users/{id}")
	equal(t, "prompt", must(s.ListPrompts(ctx)).Entries[0].Key, "greet")
	equal(t, "read", *must(s.ReadResource(ctx, "test://users/7")).Contents[0].Text, "test://users/7")
	equal(t, "greeting", *must(s.GetPrompt(ctx, "greet", []byte(`{"name":"Ada"}`))).Messages[0].Content.Text, "Hello Ada")
	if canElicit {
		equal(t, "elicitation", s.text("ask", `{}`), "accept Grace")
	}

	equal(t, "subscribe", s.Subscribe(ctx, "test://note"), nil)
	s.text("touch", `{}`)
	s.awaitNotification(schema.NotifyResourceUpdated)
	equal(t, "unsubscribe", s.Unsubscribe(ctx, "test://note"), nil)

	cancel, outcome := s.hang()
	cancel()
	wantKind(t, <-outcome, client.ErrCancelled)
	s.awaitNotification(schema.NotifyToolsChanged)
}

func TestOfficialGoSDK(t *testing.T) {
	stdio := mcptest.Stdio(mcptest.Behaviour{SDK: true})
	for name, c := range map[string]struct {
		way          transport.Transport
		pinned, want schema.Revision
	}{
		"stdio, modern":    {stdio, "", "2026-07-28"},
		"stdio, handshake": {stdio, "2025-11-25", "2025-11-25"},
		"http, modern":     {mcptest.SDKHTTP(t, true), "", "2026-07-28"},
		"http, handshake":  {mcptest.SDKHTTP(t, false), "", "2025-11-25"},
	} {
		t.Run(name, func(t *testing.T) {
			s := connect(t, c.way, client.WithRevision(c.pinned), answering(acceptGrace))
			equal(t, "revision", s.Server().Revision, c.want)
			useEverything(t, s, true)
		})
	}
}

func TestReferenceServerEverything(t *testing.T) {
	for name, way := range map[string]func(*testing.T) transport.Transport{
		"stdio": func(t *testing.T) transport.Transport { return mcptest.NPM(t, "mcp-server-everything") },
		"http":  func(t *testing.T) transport.Transport { return mcptest.EverythingHTTP(t) },
	} {
		t.Run(name, func(t *testing.T) {
			s := connect(t, way(t), answering(acceptGrace))
			mcptest.Eventually(t, "the tool that elicits", func() bool {
				return slices.ContainsFunc(must(s.ListTools(t.Context())).Entries, func(entry client.Entry[schema.Tool]) bool { return entry.Key == "trigger-elicitation-request" })
			})
			equal(t, "echo", s.text("echo", `{"message":"hi"}`), "Echo: hi")
			mcptest.Contains(t, string(must(s.CallTool(t.Context(), "trigger-elicitation-request", nil)).Raw), "Grace")
			weather := must(s.CallTool(t.Context(), "get-structured-content", []byte(`{"location":"Chicago"}`)))
			equal(t, "matches its schema", weather.Checked && weather.Warnings == nil, true)

			uri := must(s.ListResources(t.Context())).Entries[0].Key
			equal(t, "read", must(s.ReadResource(t.Context(), uri)).Contents[0].URI, uri)
			equal(t, "faults", mcptest.Faults(t, s.store), "")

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
	equal(t, "writing", os.WriteFile(path, []byte("owls"), 0o600), nil)
	s := connect(t, mcptest.NPM(t, "mcp-server-filesystem", folder))
	must(s.ListTools(t.Context()))
	at := func(path string) json.RawMessage {
		return rawjson.Object{{Name: "path", Value: rawjson.Quote(path)}}.Raw()
	}
	equal(t, "content", s.text("read_text_file", string(at(path))), "owls")
	missing := must(s.CallTool(t.Context(), "read_text_file", at(path+"x")))
	equal(t, "a missing file is a tool error", missing.IsError && strings.Contains(*missing.Content[0].Text, "ENOENT"), true)
	equal(t, "faults", mcptest.Faults(t, s.store), "")
}
