package replay_test

import (
	"context"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"

	"mcploupe/core/capture"
	"mcploupe/core/server"
	"mcploupe/core/server/demo"
	"mcploupe/core/server/replay"
)

// A call to the local server is recorded, and then answered from the capture.
func Example() {
	const request = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"add","arguments":{"a":1,"b":2}}}`
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "replay")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	store, err := capture.Create(filepath.Join(folder, "capture.jsonl"))
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = store.Close() }()

	original := demo.New(server.WithCapture(store))
	original.ServeStdio(ctx, strings.NewReader(request), io.Discard)
	original.Close()

	replayed, err := replay.New(ctx, store)
	if err != nil {
		log.Fatal(err)
	}
	defer replayed.Close()
	replayed.ServeStdio(ctx, strings.NewReader(request), os.Stdout)
	// Output: {"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"3"}]}}
}
