package event_test

import (
	"context"
	"os"
	"strings"

	"mcploupe/core/event"
	"mcploupe/core/schema"
	"mcploupe/core/server"
)

// One listener rewrites a request, and another adds to the response.
func Example() {
	events := event.NewDispatcher()
	events.OnRequest("alias", func(_ context.Context, e *event.Request) error {
		if e.Method() != "hello" {
			return event.ErrSkip
		}
		return e.SetRequest(e.Request().WithText("ping", "method"))
	})
	events.OnResponse("label", func(_ context.Context, e *event.Response) error {
		original := e.OriginalRequest().Text("method")
		return e.SetResponse(e.Response().WithText(original, "result", "askedAs"))
	})

	srv := server.New(schema.Implementation{Name: "example", Version: "1.0.0"}, server.WithDispatcher(events))
	defer srv.Close()
	input := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"hello"}` + "\n")
	srv.ServeStdio(context.Background(), input, os.Stdout)
	// Output: {"jsonrpc":"2.0","id":1,"result":{"askedAs":"hello"}}
}

// A listener chooses the client's error by returning a *schema.Error.
func ExampleDispatcher_OnRequest() {
	events := event.NewDispatcher()
	events.OnRequest("deny", func(context.Context, *event.Request) error {
		return &schema.Error{Code: 4003, Message: "not today"}
	})

	srv := server.New(schema.Implementation{Name: "example", Version: "1.0.0"}, server.WithDispatcher(events))
	defer srv.Close()
	input := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}` + "\n")
	srv.ServeStdio(context.Background(), input, os.Stdout)
	// Output: {"jsonrpc":"2.0","id":1,"error":{"code":4003,"message":"not today"}}
}
