package mcptest

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
)

// SDKServer returns a server built on the official Go SDK, with two entries to a page.
func SDKServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "sdk", Version: "1.9.1"}, &mcp.ServerOptions{
		PageSize:           2,
		SubscribeHandler:   func(context.Context, *mcp.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
	})
	text := func(text string) *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
	}
	add := func(name, inputSchema string, handle mcp.ToolHandler) {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: rawjson.Value(inputSchema)}, handle)
	}
	echo := func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return text(string(call.Params.Arguments)), nil
	}
	const anything = `{"type":"object"}`

	add("echo", anything, echo)
	add("regional", `{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`, echo)
	add("hang", anything, func(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		progress := &mcp.ProgressNotificationParams{ProgressToken: call.Params.GetProgressToken(), Progress: 1, Total: 2}
		if err := call.Session.NotifyProgress(ctx, progress); err != nil {
			return nil, err
		}
		<-ctx.Done()
		server.RemoveTools("hang") // shows a test that the cancellation arrived
		return nil, ctx.Err()
	})
	add("touch", anything, func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return text("touched"), server.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: "test://note"})
	})
	add("ask", anything, func(_ context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if answer, ok := call.Params.InputResponses["who"].(*mcp.ElicitResult); ok {
			return text(fmt.Sprint(answer.Action, " ", answer.Content["name"])), nil
		}
		question := &mcp.ElicitParams{Message: "Who are you?", RequestedSchema: rawjson.Get([]byte(Question), "requestedSchema")}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"who": question}}, nil
	})

	read := func(_ context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: request.Params.URI, Text: request.Params.URI}}}, nil
	}
	server.AddResource(&mcp.Resource{URI: "test://note", Name: "note"}, read)
	server.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "test://users/{id}", Name: "user"}, read)
	server.AddPrompt(&mcp.Prompt{Name: "greet"}, func(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		greeting := &mcp.TextContent{Text: "Hello " + request.Params.Arguments["name"]}
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: greeting}}}, nil
	})
	return server
}

// SDKHTTP serves SDKServer by Streamable HTTP. The SDK speaks 2026-07-28 there only when stateless.
func SDKHTTP(t testing.TB, stateless bool) transport.HTTP {
	server := SDKServer()
	options := &mcp.StreamableHTTPOptions{Stateless: stateless, PropagateRequestCancellation: stateless}
	return Serve(t, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options))
}
