package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/server/demo"
	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
)

func TestReferenceServersGetNoError(t *testing.T) {
	sdk := func(*testing.T) transport.Transport { return mcptest.Stdio(mcptest.Behaviour{SDK: true}) }
	local := func(t *testing.T) transport.Transport {
		server := demo.New()
		t.Cleanup(server.Close)
		return server.Transport()
	}
	for name, c := range map[string]struct {
		transport func(*testing.T) transport.Transport
		pinned    schema.Revision
	}{
		"everything":         {transport: func(t *testing.T) transport.Transport { return mcptest.NPM(t, "mcp-server-everything") }},
		"everything on HTTP": {transport: func(t *testing.T) transport.Transport { return mcptest.EverythingHTTP(t) }},
		"everything on SSE":  {transport: func(t *testing.T) transport.Transport { return mcptest.EverythingSSE(t) }},
		"filesystem":         {transport: func(t *testing.T) transport.Transport { return mcptest.NPM(t, "mcp-server-filesystem", t.TempDir()) }},
		"memory":             {transport: func(t *testing.T) transport.Transport { return mcptest.NPM(t, "mcp-server-memory") }},
		"SDK, stateless":     {transport: sdk},
		"SDK, handshake":     {sdk, schema.Revision20251125},
		"SDK HTTP":           {transport: func(t *testing.T) transport.Transport { return mcptest.SDKHTTP(t, true) }},
		"SDK HTTP, sessions": {transport: func(t *testing.T) transport.Transport { return mcptest.SDKHTTP(t, false) }},
		"demo, stateless":    {transport: local},
		"demo, handshake":    {local, schema.Revision20250618},
	} {
		t.Run(name, func(t *testing.T) {
			for _, found := range probe(t, Checker{}, c.transport(t), client.WithRevision(c.pinned)) {
				if found.Severity == Error {
					t.Errorf("a false error: %+v", found)
				}
			}
		})
	}
}

func TestProbeKeepsTheUsersSubscription(t *testing.T) {
	for _, revision := range []schema.Revision{schema.Revision20251125, schema.Revision20260728} {
		server, store := connect(t, mcptest.Stdio(mcptest.Behaviour{SDK: true}), client.WithRevision(revision))
		mcptest.Equal(t, "subscribing", server.Subscribe(t.Context(), "test://note"), nil)
		new(Checker).Probe(t.Context(), server)
		mcptest.Must(server.CallTool(t.Context(), "touch", nil))
		mcptest.Eventually(t, "the update", func() bool {
			return slices.ContainsFunc(mcptest.Messages(t, store, capture.ToClient), func(message jsonrpc.Message) bool {
				return message.Method == schema.NotifyResourceUpdated
			})
		})
	}
}

func TestOnlyARestartDropsFindings(t *testing.T) {
	store := mcptest.NewCapture(t)
	var checker Checker
	now := func() string {
		checker.Read(t.Context(), store)
		return ruleIDs(checker.Findings())
	}
	first := newScript(store).say(capture.ToClient, "hello")
	second := newScript(store)
	first.Record(capture.Record{Kind: capture.KindDisconnect})
	third := newScript(store)
	mcptest.Equal(t, "while one is connected", now(), "noise")
	second.Record(capture.Record{Kind: capture.KindDisconnect})
	third.Record(capture.Record{Kind: capture.KindDisconnect})
	mcptest.Equal(t, "after the last", now(), "noise")
	newScript(store)
	mcptest.Equal(t, "after a restart", now(), "")
}

func TestTheNewestWholeListingCounts(t *testing.T) {
	s := newScript(mcptest.NewCapture(t)).call("tools/list", `{}`, `"result":{"tools":[`+tool("a.b", "d", "")+`]}`)
	s.call("tools/list", `{}`, `"result":{"tools":[`+tool("a", "d", "")+`],"nextCursor":"n"}`)
	mcptest.Equal(t, "after half a listing", ruleIDs(s.findings(t)), "refused-name")
	s.call("tools/list", `{"cursor":"n"}`, `"result":{"tools":[`+tool("a", "", "")+`]}`)
	mcptest.Equal(t, "after the rest", ruleIDs(s.findings(t)), "duplicate-entry missing-description")
}

func TestRepeatsAreFoldedAndBounded(t *testing.T) {
	s := newScript(mcptest.NewCapture(t))
	var tools []string
	for i := range 500 {
		s.say(capture.ToClient, fmt.Sprint("line ", i))
		tools = append(tools, tool(fmt.Sprint("t", i), "", ""))
	}
	found := s.call("tools/list", `{}`, `"result":{"tools":[`+strings.Join(tools, ",")+`]}`).findings(t)
	mcptest.Equal(t, "findings", len(found), 1+maxPerRule+1)
	mcptest.Equal(t, "noise", fmt.Sprint(found[0].Count, " ", found[0].Record, " ", found[0].Evidence), "500 4 line 0")
	mcptest.Equal(t, "others", found[1].Count, 500-maxPerRule)
}

func TestTextIsMaskedBeforeItIsCut(t *testing.T) {
	line := "\x1b\u200b" + strings.Repeat(".", 385) + "topsecret-topsecret"
	checker := Checker{Mask: strings.NewReplacer("topsecret-topsecret", "***").Replace}
	checker.Read(t.Context(), newScript(mcptest.NewCapture(t)).say(capture.ToClient, line).store)
	mcptest.Equal(t, "evidence", checker.Findings()[0].Evidence, "␛<U+200B>"+strings.Repeat(".", 385)+"***")
}

func BenchmarkRead(b *testing.B) {
	for name, line := range map[string]string{"noise": "hello", "notifications": logLine} {
		b.Run(name, func(b *testing.B) {
			s := newScript(mcptest.NewCapture(b))
			for range 200_000 {
				s.say(capture.ToClient, line)
			}
			for b.Loop() {
				s.findings(b)
			}
		})
	}
}

func TestAHugeListIsCheckedUpToTheLimit(t *testing.T) {
	mcptest.WithinBudget(t, 200<<20, func() {
		findings := lists("prompts/list", strings.Repeat("0,", maxEntries)+"0")(t)
		mcptest.Contains(t, ruleIDs(findings), cannotCheck.id)
	})
}
