// Command traced is the Go server of the benchmark's row "trace". Its argument is the number of listeners.
// The servers in the other languages are beside it.
package main

import (
	"context"
	"log"
	"os"
	"strconv"

	"mcploupe/core/event"
	"mcploupe/core/schema"
	"mcploupe/core/server"
)

func echo(_ context.Context, call *server.Call) (schema.ToolResult, error) {
	return schema.ToolResult{Content: []schema.Content{schema.Text("Echo: " + call.Text("message"))}}, nil
}

func main() {
	count, err := strconv.Atoi(os.Args[len(os.Args)-1])
	if err != nil {
		log.Fatal(err)
	}
	listeners := event.NewDispatcher()
	for number := range count {
		listeners.OnRequest("idle "+strconv.Itoa(number), func(context.Context, *event.Request) error { return nil })
	}
	s := server.New(schema.Implementation{Name: "bench", Version: "1"}, server.WithDispatcher(listeners))
	if err := s.AddTool(schema.Tool{Name: "echo", InputSchema: []byte(`{"type":"object"}`)}, echo); err != nil {
		log.Fatal(err)
	}
	s.ServeStdio(context.Background(), os.Stdin, os.Stdout)
}
