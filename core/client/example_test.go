package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/server"
)

// This example calls a server in the same process. For another, pass a transport.Stdio or a transport.HTTP.
func Example() {
	greeter := server.New(schema.Implementation{Name: "greeter", Version: "1"})
	defer greeter.Close()
	tool := schema.Tool{Name: "greet", InputSchema: []byte(`{"type":"object"}`)}
	err := greeter.AddTool(tool, func(context.Context, *server.Call) (schema.ToolResult, error) {
		return schema.ToolResult{Content: []schema.Content{schema.Text("Hello")}}, nil
	})
	if err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	mcp, err := client.New(schema.Implementation{Name: "example", Version: "1"}, greeter.Transport())
	if err != nil {
		log.Fatal(err)
	}
	defer mcp.Close()
	if err := mcp.Connect(ctx); err != nil {
		log.Fatal(err)
	}

	result, err := mcp.CallTool(ctx, "greet", []byte(`{}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(*result.Content[0].Text)

	_, err = mcp.CallTool(ctx, "missing", nil)
	if failure, ok := errors.AsType[*client.Error](err); ok {
		fmt.Println(failure.Summary, *failure.Code == client.CodeInvalidParams)
	}
	// Output:
	// Hello
	// The server refused tools/call missing true
}
