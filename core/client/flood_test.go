//go:build unix

package client_test

import (
	"fmt"
	"testing"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
)

func TestAServerThatPingsAndNeverReadsIsStopped(t *testing.T) {
	server := transport.Stdio{Command: "yes", Args: []string{`{"jsonrpc":"2.0","id":"p","method":"ping"}`}}
	info := schema.Implementation{Name: "test", Version: "1"}
	flooded := mcptest.Must(client.New(info, server, client.WithRevision(schema.Revision20251125)))
	defer flooded.Close()
	mcptest.WithinBudget(t, 128<<20, func() {
		mcptest.Contains(t, fmt.Sprint(flooded.Connect(t.Context())), "sent requests without reading its stdin")
	})
}
