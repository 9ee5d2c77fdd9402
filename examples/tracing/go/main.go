// Command go is a server on core/server with three listeners.
//
//	go run ./examples/tracing/go        serves stdio
//	go run ./examples/tracing/go 8000   serves http://127.0.0.1:8000/mcp
package main

import (
	"context"
	"errors"
	"log"
	"net/http"
	"os"
	"strings"
	"time"

	"mcploupe/core/event"
	"mcploupe/core/schema"
	"mcploupe/core/server"
)

func isEcho(e *event.Request) bool {
	return e.Method() == schema.MethodCallTool && e.Request().Text("params", "name") == "echo"
}

func shout(_ context.Context, e *event.Request) error {
	if !isEcho(e) {
		return event.ErrSkip
	}
	message := e.Request().Text("params", "arguments", "message")
	return e.SetRequest(e.Request().WithText(strings.ToUpper(message), "params", "arguments", "message"))
}

func slow(_ context.Context, e *event.Request) error {
	if !isEcho(e) {
		return event.ErrSkip
	}
	time.Sleep(50 * time.Millisecond)
	return nil
}

func guard(_ context.Context, e *event.Request) error {
	if isEcho(e) && e.Request().Text("params", "arguments", "message") == "BOOM" {
		panic("forbidden word")
	}
	return nil
}

func echo(_ context.Context, call *server.Call) (schema.ToolResult, error) {
	return schema.ToolResult{Content: []schema.Content{schema.Text(call.Text("message"))}}, nil
}

func crash(context.Context, *server.Call) (schema.ToolResult, error) {
	panic("the ledger is locked")
}

func main() {
	listeners := event.NewDispatcher()
	listeners.OnRequest("shout", shout)
	listeners.OnRequest("slow", slow)
	listeners.OnRequest("guard", guard)

	srv := server.New(schema.Implementation{Name: "go-example", Version: "1.0.0"}, server.WithDispatcher(listeners))
	const echoSchema = `{"type":"object","properties":{"message":{"type":"string"}},"required":["message"]}`
	err := errors.Join(
		srv.AddTool(schema.Tool{Name: "echo", InputSchema: []byte(echoSchema)}, echo),
		srv.AddTool(schema.Tool{Name: "crash"}, crash),
	)
	if err != nil {
		log.Fatal(err)
	}

	if len(os.Args) > 1 {
		log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Args[1], srv.Handler()))
	}
	srv.ServeStdio(context.Background(), os.Stdin, os.Stdout)
}
