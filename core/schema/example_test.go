package schema_test

import (
	"fmt"
	"log"

	"mcploupe/core/schema"
)

// Validate a call's arguments against a tool's input schema.
func Example() {
	tool := schema.Tool{Name: "search", InputSchema: []byte(`{
		"type": "object",
		"properties": {"query": {"type": "string"}, "limit": {"type": "integer", "maximum": 100}},
		"required": ["query"]
	}`)}
	validator, err := schema.Compile(tool.InputSchema)
	if err != nil {
		log.Fatal(err)
	}
	for _, violation := range validator.Validate([]byte(`{"limit": 250}`)) {
		fmt.Println(violation)
	}
	// Output:
	// /limit: above the maximum of 100
	// /query: required, but missing
}
