package rule_test

import (
	"context"
	"fmt"
	"log"

	"mcploupe/core/capture"
	"mcploupe/core/event/rule"
)

func ExampleRule_Try() {
	shout, err := rule.Compile(rule.Spec{
		Name: "shout",
		On:   capture.EventRequest,
		When: `$method == "echo"`,
		Set:  `.params.text |= ascii_upcase`,
	})
	if err != nil {
		log.Fatal(err)
	}
	message := `{"jsonrpc":"2.0","id":1,"method":"echo","params":{"text":"hi"}}`
	trial, err := shout.Try(context.Background(), rule.Input{Method: "echo", Message: message})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(trial.After))
	// Output: {"jsonrpc":"2.0","id":1,"method":"echo","params":{"text":"HI"}}
}
