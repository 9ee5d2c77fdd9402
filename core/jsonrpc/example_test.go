package jsonrpc_test

import (
	"fmt"
	"log"

	"mcploupe/core/jsonrpc"
)

// Parse keeps the params as they were written, and NewResult echoes the id exactly.
func Example() {
	messages, _, err := jsonrpc.Parse([]byte(`{"jsonrpc":"2.0","id":"a","method":"quote","params":{"price":1.10}}`))
	if err != nil {
		log.Fatal(err)
	}
	request := messages[0]
	fmt.Println(request.Method, string(request.Params))
	fmt.Println(string(jsonrpc.NewResult(request.ID, []byte(`{}`))))
	// Output:
	// quote {"price":1.10}
	// {"jsonrpc":"2.0","id":"a","result":{}}
}
