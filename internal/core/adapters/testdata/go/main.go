// Command go is a server on the official SDK whose middleware does what the tool's name says.
// The list is outer, middle, inner, as in ../node/middleware.mjs.
package main

import (
	"context"
	"errors"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/core/sdktrace"
)

func text(words string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: words}}}
}

func toolOf(request mcp.Request) string {
	if params, ok := request.GetParams().(*mcp.CallToolParamsRaw); ok {
		return params.Name
	}
	return ""
}

func outer(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		if toolOf(request) == "stamp" {
			return text("stamped"), nil
		}
		return result, err
	}
}

func middle(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		switch toolOf(request) {
		case "answer":
			return text("from the cache"), nil
		case "retry":
			_, _ = next(ctx, method, request)
		case "detach":
			started := make(chan struct{})
			go func() { _, _ = next(context.WithValue(ctx, startedKey{}, started), method, request) }()
			<-started
			return text("did not wait"), nil
		}
		return next(ctx, method, request)
	}
}

type startedKey struct{}

func inner(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		switch toolOf(request) {
		case "throw":
			return nil, errors.New("thrown within")
		case "panic":
			panic("panicked within")
		case "detach":
			close(ctx.Value(startedKey{}).(chan struct{}))
			<-ctx.Done()
		}
		return next(ctx, method, request)
	}
}

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "middleware", Version: "1"}, nil)
	for _, name := range []string{"plain", "answer", "stamp", "retry", "detach", "error"} {
		mcp.AddTool(server, &mcp.Tool{Name: name}, func(context.Context, *mcp.CallToolRequest, any) (*mcp.CallToolResult, any, error) {
			if name == "error" {
				return nil, nil, errors.New("the tool failed")
			}
			return text("handled"), nil, nil
		})
	}
	server.AddReceivingMiddleware(sdktrace.Wrap(middle, inner)...)
	server.AddReceivingMiddleware(sdktrace.Wrap(outer)...)
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
