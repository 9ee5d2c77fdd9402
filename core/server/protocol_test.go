package server_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func codeOf(err error) int64 {
	if failure, ok := errors.AsType[*client.Error](err); ok && failure.Code != nil {
		return *failure.Code
	}
	return 0
}

// useEverything goes through all that the local server offers.
func useEverything(t *testing.T, c *client.Client) {
	ctx, revision := t.Context(), c.Server().Revision
	text := func(tool, arguments string, options ...client.CallOption) string {
		return *mcptest.Must(c.CallTool(ctx, tool, []byte(arguments), options...)).Content[0].Text
	}
	mcptest.Equal(t, "watching", c.WatchLists(ctx), nil)
	mcptest.Equal(t, "tools", len(mcptest.Must(c.ListTools(ctx)).Entries), 8)
	entries := len(mcptest.Must(c.ListResources(ctx)).Entries) +
		len(mcptest.Must(c.ListResourceTemplates(ctx)).Entries) +
		len(mcptest.Must(c.ListPrompts(ctx)).Entries)
	mcptest.Equal(t, "entries", entries, 4)
	mcptest.Equal(t, "sum", text("add", `{"a":9007199254740993,"b":0.10}`), "9007199254740993.1")
	mcptest.Equal(t, "user", *mcptest.Must(c.ReadResource(ctx, "demo://users/a%20b")).Contents[0].Text, `{"id":"a b","name":"User a b"}`)
	mcptest.Equal(t, "logo", mcptest.Must(c.ReadResource(ctx, "demo://logo")).Contents[0].MIMEType, "image/png")
	mcptest.Contains(t, *mcptest.Must(c.GetPrompt(ctx, "greet", []byte(`{"name":"Ada"}`))).Messages[0].Content.Text, "Ada")
	text("toggle", `{"kind":"tool"}`)
	if revision >= schema.Revision20250618 {
		mcptest.Equal(t, "greeting", text("ask_name", `{}`), "Hello, Ada!")
	}

	mcptest.Equal(t, "log level", c.SetLogLevel(ctx, "info"), nil)
	steps := 0
	text("process_data", `{"dataset":"d"}`, client.OnProgress(func(schema.Progress) { steps++ }))
	mcptest.Equal(t, "progress", steps, 5)

	_, err := c.ReadResource(ctx, "demo://nothing")
	mcptest.Equal(t, "code for a missing resource", codeOf(err), map[bool]int64{false: -32002, true: -32602}[revision.Stateless()])
	if result, err := c.CallTool(ctx, "add", []byte(`{"a":"1"}`)); revision >= schema.Revision20251125 {
		mcptest.Contains(t, string(result.Raw), "/a: expected number", "/b: required", `"isError":true`)
	} else {
		mcptest.Equal(t, "code for invalid arguments", codeOf(err), -32602)
	}
}

func TestEverythingOnEveryTransport(t *testing.T) {
	eachTransport(t, func(t *testing.T, s subject, connect func(...client.Option) *client.Client, _ bool) {
		t.Parallel()
		c := connect()
		useEverything(t, c)
		_, err := c.CallTool(t.Context(), "sleep", []byte(`{"seconds":600}`), client.Timeout(200*time.Millisecond))
		mcptest.Equal(t, "timed out", errors.Is(err, client.ErrTimeout), true)
		mcptest.Eventually(t, "the handler to be cancelled", func() bool { return len(mcptest.Records(t, s.store, capture.KindAbandoned)) > 0 })

		logged := 0
		for _, message := range mcptest.Messages(t, s.store, capture.ToClient) {
			logged += strings.Count(message.Method, schema.NotifyLog)
		}
		mcptest.Equal(t, "log messages", logged, 5)
	})
}

func TestWhatWeServeValidatesAgainstTheOfficialSchema(t *testing.T) {
	results := map[string]string{
		schema.MethodInitialize: "InitializeResult", schema.MethodDiscover: "DiscoverResult", schema.MethodListTools: "ListToolsResult",
		schema.MethodListResources: "ListResourcesResult",
		schema.MethodListTemplates: "ListResourceTemplatesResult",
		schema.MethodListPrompts:   "ListPromptsResult",
		schema.MethodCallTool:      "CallToolResult",
		schema.MethodReadResource:  "ReadResourceResult",
		schema.MethodGetPrompt:     "GetPromptResult",
		schema.MethodSetLogLevel:   "EmptyResult",
	}
	for _, revision := range schema.Revisions() {
		t.Run(string(revision), func(t *testing.T) {
			t.Parallel()
			s := newSubject(t)
			useEverything(t, s.connect(s.Transport(), revision, client.WithCapture(s.store)))
			mcptest.Equal(t, "faults", mcptest.Faults(t, s.store), "")
			methods := map[jsonrpc.ID]string{}
			for _, request := range mcptest.Messages(t, s.store, capture.ToServer) {
				if request.Kind == jsonrpc.Request {
					mcptest.Equal(t, "an id recorded twice", methods[request.ID], "")
					methods[request.ID] = request.Method
				}
			}
			for _, message := range mcptest.Messages(t, s.store, capture.ToClient) {
				definition := map[jsonrpc.Kind]string{
					jsonrpc.Request:      "ServerRequest",
					jsonrpc.Notification: "ServerNotification",
					jsonrpc.Response:     "JSONRPCMessage",
				}[message.Kind]
				part := message.Raw
				if message.Result != nil {
					definition = results[methods[message.ID]]
					part = message.Result
					if rawjson.Get(part, "inputRequests") != nil {
						definition = "InputRequiredResult"
					}
				}
				if violations := mcptest.Official(t, revision, definition).Validate(part); violations != nil {
					t.Errorf("%.300s as %s: %v", message.Raw, definition, violations)
				}
			}
		})
	}
}

func TestSeveralQuestionsInOneCall(t *testing.T) {
	eachTransport(t, func(t *testing.T, s subject, connect func(...client.Option) *client.Client, _ bool) {
		mcptest.Equal(t, "adding", s.AddTool(schema.Tool{Name: "twice"}, func(ctx context.Context, call *server.Call) (result schema.ToolResult, err error) {
			for _, key := range []string{"a", "b"} {
				answer, err := call.Elicit(ctx, key, schema.Elicitation{Message: key, RequestedSchema: []byte(`{"type":"object","properties":{}}`)})
				if err != nil {
					return result, err
				}
				result.Content = append(result.Content, schema.Text(string(answer.Action)))
			}
			return result, nil
		}), nil)
		mcptest.Equal(t, "answers", len(mcptest.Must(connect().CallTool(t.Context(), "twice", nil)).Content), 2)
	})
}

func TestLongListsComeInPages(t *testing.T) {
	s := newSubject(t)
	for i := range 2100 {
		mcptest.Equal(t, "adding", s.AddPrompt(schema.Prompt{Name: fmt.Sprint(i)}, nil), nil)
	}
	mcptest.Equal(t, "prompts", len(mcptest.Must(s.connect(s.Transport(), "").ListPrompts(t.Context())).Entries), 2101)
	mcptest.Equal(t, "pages", strings.Count(s.trace(), "handler"), 1+3)
}
