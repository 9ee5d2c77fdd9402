// Command tenant is a small stdio server with two listeners. Give it a capture,
// and `mcploupe open` shows what they do while it runs:
//
//	mcploupe -- go run ./examples/tenant -capture tenant.jsonl
//	mcploupe open tenant.jsonl
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"strings"

	"mcploupe/core/capture"
	"mcploupe/core/event"
	"mcploupe/core/schema"
	"mcploupe/core/server"
)

// tenant is shared between the listener that finds it and the handler that needs it.
var tenant event.Key[string]

func listeners() *event.Dispatcher {
	events := event.NewDispatcher()
	events.OnRequest("normalize", func(_ context.Context, e *event.Request) error {
		name := e.Request().Text("params", "arguments", "tenant")
		if name == "" {
			return event.ErrSkip
		}
		return e.SetRequest(e.Request().WithText(strings.ToLower(name), "params", "arguments", "tenant"))
	}, event.Priority(10))

	events.OnRequest("admit", func(_ context.Context, e *event.Request) error {
		if e.Method() != schema.MethodCallTool {
			return event.ErrSkip
		}
		name := e.Request().Text("params", "arguments", "tenant")
		if name != "acme" {
			return &schema.Error{Code: 4003, Message: "unknown tenant"}
		}
		tenant.Set(e.Session(), name)
		return nil
	})
	return events
}

func whoami(_ context.Context, call *server.Call) (schema.ToolResult, error) {
	name, _ := tenant.Get(call.Session())
	return schema.ToolResult{Content: []schema.Content{schema.Text("You are " + name + ".")}}, nil
}

func main() {
	path := flag.String("capture", "tenant.jsonl", "the file to record to")
	flag.Parse()
	file, err := capture.Create(*path)
	if err != nil {
		log.Fatal(err)
	}

	info := schema.Implementation{Name: "tenant", Version: "1.0.0"}
	srv := server.New(info, server.WithDispatcher(listeners()), server.WithCapture(file))
	tool := schema.Tool{
		Name:        "whoami",
		InputSchema: []byte(`{"type":"object","properties":{"tenant":{"type":"string"}},"required":["tenant"]}`),
	}
	if err := srv.AddTool(tool, whoami); err != nil {
		log.Fatal(err)
	}
	srv.ServeStdio(context.Background(), os.Stdin, os.Stdout)
	if err := file.Close(); err != nil {
		log.Fatal(err)
	}
}
