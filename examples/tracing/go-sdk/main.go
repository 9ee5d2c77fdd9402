// Command go-sdk is a server on the official Go SDK with middleware that rewrites, is slow and fails.
// The call of sdktrace.Wrap is all that tracing needs.
//
//	go run ./examples/tracing/go-sdk        serves stdio
//	go run ./examples/tracing/go-sdk 8000   serves http://127.0.0.1:8000/mcp
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/core/sdktrace"
)

type echoArguments struct {
	Message string `json:"message"`
}

// echoCall returns the params and arguments of a call of echo, or nil for any other request.
func echoCall(request mcp.Request) (*mcp.CallToolParamsRaw, echoArguments) {
	var arguments echoArguments
	params, _ := request.GetParams().(*mcp.CallToolParamsRaw)
	if params == nil || params.Name != "echo" || json.Unmarshal(params.Arguments, &arguments) != nil {
		return nil, arguments
	}
	return params, arguments
}

// recoverPanics keeps a panic from ending the process, as it otherwise would with this SDK.
func recoverPanics(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		defer func() {
			if recover() != nil {
				err = errors.New("internal error")
			}
		}()
		return next(ctx, method, request)
	}
}

func shout(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if params, arguments := echoCall(request); params != nil {
			shouted, err := json.Marshal(echoArguments{Message: strings.ToUpper(arguments.Message)})
			if err != nil {
				return nil, err
			}
			params.Arguments = shouted
		}
		return next(ctx, method, request)
	}
}

func slow(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if params, _ := echoCall(request); params != nil {
			time.Sleep(50 * time.Millisecond)
		}
		return next(ctx, method, request)
	}
}

func guard(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if _, arguments := echoCall(request); arguments.Message == "BOOM" {
			return nil, errors.New("forbidden word")
		}
		return next(ctx, method, request)
	}
}

func echo(_ context.Context, _ *mcp.CallToolRequest, arguments echoArguments) (*mcp.CallToolResult, any, error) {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: arguments.Message}}}, nil, nil
}

func crash(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
	panic("the ledger is locked")
}

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "go-sdk-example", Version: "1.0.0"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "echo"}, echo)
	mcp.AddTool(server, &mcp.Tool{Name: "crash"}, crash)
	server.AddReceivingMiddleware(sdktrace.Wrap(recoverPanics, shout, slow, guard)...)

	if len(os.Args) > 1 {
		handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
		log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Args[1], handler))
	}
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
