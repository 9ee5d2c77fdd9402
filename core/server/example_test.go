package server_test

import (
	"context"
	"fmt"
	"log"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/server"
)

// A server with one tool, called by a client in the same process.
// A real program would call ServeStdio, or serve Handler over HTTP.
func Example() {
	srv := server.New(schema.Implementation{Name: "greeter", Version: "1.0.0"})
	defer srv.Close()
	greet := schema.Tool{
		Name:        "greet",
		InputSchema: []byte(`{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}`),
	}
	err := srv.AddTool(greet, func(_ context.Context, call *server.Call) (schema.ToolResult, error) {
		return schema.ToolResult{Content: []schema.Content{schema.Text("Hello, " + call.Text("name") + "!")}}, nil
	})
	if err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	c, err := client.New(schema.Implementation{Name: "example", Version: "1.0.0"}, srv.Transport())
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()
	if err := c.Connect(ctx); err != nil {
		log.Fatal(err)
	}
	result, err := c.CallTool(ctx, "greet", []byte(`{"name":"Ada"}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(*result.Content[0].Text)
	// Output: Hello, Ada!
}
