package check_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"mcploupe/core/capture"
	"mcploupe/core/check"
)

// Check a capture. To check a live server, call Probe with its client first.
func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	store, err := capture.Create(filepath.Join(dir, "server.jsonl"))
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = store.Close() }()
	store.Append(capture.Record{Kind: capture.KindNoise, Dir: capture.ToClient, Raw: []byte("Listening...")})

	var checker check.Checker
	checker.Read(context.Background(), store)
	for _, finding := range checker.Findings() {
		fmt.Printf("%s %s: %s\n", finding.Severity, finding.Rule, finding.Message)
		fmt.Println(finding.Evidence)
	}
	// Output:
	// error noise: The server wrote something that is not a JSON-RPC message.
	// Listening...
}
