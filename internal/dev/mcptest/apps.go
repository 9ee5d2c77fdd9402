package mcptest

import (
	"context"
	"encoding/json"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/core/transport"
	"mcploupe/internal/core/appmeta"
)

// View is the resource of an MCP App.
type View struct {
	HTML, MediaType string
	CSP             appmeta.CSP
}

// AppServer serves, with the official Go SDK, the tool "show" with a view, "open" for apps only, and "hidden" for
// models only. Each returns its name.
func AppServer(t testing.TB, view View) transport.HTTP {
	const uri = "ui://test/view.html"
	server := mcp.NewServer(&mcp.Implementation{Name: "apps", Version: "1"}, nil)
	for name, ui := range map[string]string{
		"show":   `{"resourceUri":"` + uri + `"}`,
		"open":   `{"visibility":["app"]}`,
		"hidden": `{"visibility":["model"]}`,
	} {
		tool := &mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`), Meta: mcp.Meta{"ui": json.RawMessage(ui)}}
		server.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: name + " ran"}}}, nil
		})
	}
	// Only the list has the CSP. The official examples have their _meta in the contents.
	resource := &mcp.Resource{URI: uri, Name: "view", Meta: mcp.Meta{"ui": map[string]appmeta.CSP{"csp": view.CSP}}}
	server.AddResource(resource, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: uri, MIMEType: view.MediaType, Text: view.HTML}}}, nil
	})
	options := &mcp.StreamableHTTPOptions{Stateless: true}
	return Serve(t, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options))
}
