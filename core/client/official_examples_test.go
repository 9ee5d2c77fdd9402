package client_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

// examples returns the specification's examples of the types that match a pattern, by "Type/file".
func examples(t *testing.T, pattern string) map[string]rawjson.Value {
	t.Helper()
	folder := filepath.Join(mcptest.Root(), "..", "shared", "mcp-schema", "2026-07-28", "examples")
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the official examples are absent")
	}
	found := map[string]rawjson.Value{}
	for _, name := range mcptest.Must(fs.Glob(os.DirFS(folder), pattern+"/*.json")) {
		found[name] = bytes.TrimSpace(mcptest.Must(os.ReadFile(filepath.Join(folder, name))))
	}
	if len(found) == 0 {
		t.Fatalf("there is no example of %s", pattern)
	}
	return found
}

// asMessage returns a whole message as it is, and puts any other example into one.
func asMessage(name string, example rawjson.Value) []byte {
	switch parts := rawjson.Members(example); {
	case parts.Has("jsonrpc"):
		return example
	case strings.Contains(name, "Error/"):
		return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"error":%s}`, example)
	case strings.Contains(name, "Result/"):
		return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"result":%s}`, example)
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"arguments":%s}}`, example)
}

func TestEveryOfficialExampleComesBackFromACapture(t *testing.T) {
	for name, example := range examples(t, "*") {
		t.Run(name, func(t *testing.T) {
			raw, store := asMessage(name, example), mcptest.NewCapture(t)
			messages, batch, err := jsonrpc.Parse(raw)
			if err != nil || batch {
				t.Fatalf("batch: %v, error: %v", batch, err)
			}
			message, link := messages[0], wire.NewLink(store, wire.DefaultMaxMessage)
			mcptest.Equal(t, "message", string(message.Raw), string(raw))
			mcptest.Equal(t, "id", string(message.ID), string(rawjson.Get(raw, "id")))
			mcptest.Equal(t, "method", message.Method, rawjson.Text(rawjson.Get(raw, "method")))
			mcptest.Equal(t, "params", string(message.Params), string(rawjson.Get(raw, "params")))
			mcptest.Equal(t, "result", string(message.Result), string(rawjson.Get(raw, "result")))
			if failure := rawjson.Get(raw, "error"); failure != nil {
				mcptest.Equal(t, "same error", rawjson.Equal(rawjson.MustEncode(message.Error), failure), true)
			}

			// A reply and progress are faults unless a request awaits them.
			if token := rawjson.Get(message.Params, "progressToken"); message.Kind == jsonrpc.Response || token != nil {
				params := rawjson.Set(nil, token, "_meta", schema.MetaProgressToken)
				link.Observe(capture.ToServer, wire.Packet{Raw: jsonrpc.NewRequest(cmp.Or(message.ID, "1"), schema.MethodCallTool, params)})
			}
			frame := link.Observe(capture.ToClient, wire.Packet{Raw: raw})
			mcptest.Equal(t, "faults", mcptest.Faults(t, store), "")
			reopened := mcptest.Must(capture.Open(store.Path()))
			defer func() { _ = reopened.Close() }()
			record := mcptest.Must(reopened.Record(frame.Seq))
			mcptest.Equal(t, "kind", record.Kind, capture.KindMessage)
			mcptest.Equal(t, "recorded bytes", string(record.Raw), string(raw))
		})
	}
}

// agrees fails the test unless all that a view says is said by the example too.
func agrees(t *testing.T, where string, view, example rawjson.Value) {
	t.Helper()
	switch rawjson.Kind(view) {
	case '{':
		for _, member := range rawjson.Members(view) {
			agrees(t, where+"/"+member.Name, member.Value, rawjson.Get(example, member.Name))
		}
	case '[':
		mcptest.Equal(t, "length of "+where, len(rawjson.Elements(view)), len(rawjson.Elements(example)))
		for i, element := range rawjson.Elements(view) {
			agrees(t, fmt.Sprint(where, "/", i), element, rawjson.Get(example, strconv.Itoa(i)))
		}
	default:
		mcptest.Equal(t, where, rawjson.Plain(view), rawjson.Plain(example))
	}
}

// decodes reads the part at a path of each example into a view.
func decodes[T any](t *testing.T, pattern string, path ...string) {
	t.Helper()
	for name, example := range examples(t, pattern) {
		var view T
		mcptest.Equal(t, "error for "+name, rawjson.Decode(rawjson.Get(example, path...), &view), nil)
		agrees(t, name, rawjson.MustEncode(view), rawjson.Get(example, path...))
	}
}

func TestOfficialExamplesFitOurViews(t *testing.T) {
	decodes[schema.Content](t, "*Content")
	decodes[schema.Content](t, "EmbeddedResource")
	decodes[schema.Content](t, "ResourceLink")
	decodes[schema.ResourceContents](t, "*ResourceContents")
	decodes[schema.Tool](t, "Tool")
	decodes[schema.Resource](t, "Resource")
	decodes[schema.Root](t, "Root")
	decodes[[]schema.Root](t, "ListRootsResult", "roots")
	decodes[schema.ServerCapabilities](t, "ServerCapabilities")
	decodes[schema.ServerCapabilities](t, "DiscoverResult", "capabilities")
	decodes[schema.Completion](t, "CompleteResult", "completion")
	decodes[schema.Elicitation](t, "ElicitRequest", "params")
	decodes[schema.Elicitation](t, "ElicitRequest*Params")
	decodes[schema.ElicitResult](t, "ElicitResult")
	decodes[schema.Progress](t, "ProgressNotificationParams")
	decodes[schema.SubscriptionFilter](t, "SubscriptionsListenRequest", "params", "notifications")
}

func TestOfficialExamplesOfSamplingKeepEveryBlock(t *testing.T) {
	blocks := func(message rawjson.Value) []rawjson.Value {
		content := rawjson.Get(message, "content")
		if rawjson.Kind(content) == '[' {
			return rawjson.Elements(content)
		}
		return []rawjson.Value{content}
	}
	for name, example := range examples(t, "CreateMessageResult") {
		var view schema.SamplingResult
		mcptest.Equal(t, "error for "+name, rawjson.Decode(example, &view), nil)
		agrees(t, name, rawjson.MustEncode(view), rawjson.Set(example, rawjson.Array(blocks(example)), "content"))
	}
	for name, example := range examples(t, "CreateMessageRequestParams") {
		var view schema.Sampling
		mcptest.Equal(t, "error for "+name, rawjson.Decode(example, &view), nil)
		var turns []rawjson.Value
		for _, message := range rawjson.Elements(rawjson.Get(example, "messages")) {
			for _, block := range blocks(message) {
				turns = append(turns, rawjson.Set(message, block, "content"))
			}
		}
		agrees(t, name, rawjson.MustEncode(view), rawjson.Set(example, rawjson.Array(turns), "messages"))
	}
}

// eachResult connects to a server that answers a method with each example of a result, bare or in a response.
func eachResult(t *testing.T, kind, method string, test func(s subject, example rawjson.Value)) {
	for name, example := range examples(t, kind+"*") {
		if result := rawjson.Get(example, "result"); result != nil {
			example = result
		}
		// The server has only this page.
		example = rawjson.Compact(rawjson.Members(example).With("nextCursor", nil).Raw())
		t.Run(name, func(t *testing.T) {
			s := connect(t, mcptest.HTTP(t, mcptest.Behaviour{Modern: true, Replies: map[string]string{method: `"result":` + string(example)}}, nil))
			test(s, example)
			mcptest.Equal(t, "faults", mcptest.Faults(t, s.store), "")
		})
	}
}

func keeps[T any](t *testing.T, view T, raw, example rawjson.Value) {
	t.Helper()
	mcptest.Equal(t, "Raw", string(raw), string(example))
	agrees(t, "view", rawjson.MustEncode(view), example)
}

func lists[T any](t *testing.T, kind, method, member string, list func(*client.Client, context.Context, ...client.CallOption) (client.List[T], error)) {
	eachResult(t, kind, method, func(s subject, example rawjson.Value) {
		got, want := mcptest.Must(list(s.Client, s.t.Context())).Entries, rawjson.Elements(rawjson.Get(example, member))
		if len(got) != len(want) {
			s.t.Fatalf("%d entries, want %d", len(got), len(want))
		}
		for i, entry := range got {
			keeps(s.t, entry.Value, entry.Raw, want[i])
		}
	})
}

func TestTheClientKeepsOfficialResultsWhole(t *testing.T) {
	eachResult(t, "CallToolResult", schema.MethodCallTool, func(s subject, example rawjson.Value) {
		result := mcptest.Must(s.CallTool(s.t.Context(), "any", nil))
		keeps(s.t, result.ToolResult, result.Raw, example)
	})
	eachResult(t, "ReadResourceResult", schema.MethodReadResource, func(s subject, example rawjson.Value) {
		result := mcptest.Must(s.ReadResource(s.t.Context(), "any:thing"))
		keeps(s.t, result.ResourceResult, result.Raw, example)
	})
	eachResult(t, "GetPromptResult", schema.MethodGetPrompt, func(s subject, example rawjson.Value) {
		result := mcptest.Must(s.GetPrompt(s.t.Context(), "any", nil))
		keeps(s.t, result.PromptResult, result.Raw, example)
	})
	lists(t, "ListToolsResult", schema.MethodListTools, "tools", (*client.Client).ListTools)
	lists(t, "ListResourcesResult", schema.MethodListResources, "resources", (*client.Client).ListResources)
	lists(t, "ListResourceTemplatesResult", schema.MethodListTemplates, "resourceTemplates", (*client.Client).ListResourceTemplates)
	lists(t, "ListPromptsResult", schema.MethodListPrompts, "prompts", (*client.Client).ListPrompts)
}
