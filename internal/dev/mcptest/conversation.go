package mcptest

import (
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/internal/core/wire"
)

// Conversation returns a capture of messages. Each starts with > if it goes to the server, and else with <.
// "jsonrpc" is added to each.
func Conversation(t testing.TB, messages ...string) *capture.Store {
	t.Helper()
	store := NewCapture(t)
	link := wire.NewLink(store, wire.DefaultMaxMessage)
	envelope := strings.NewReplacer(`{"id":`, `{"jsonrpc":"2.0","id":`, `{"method":`, `{"jsonrpc":"2.0","method":`)
	for _, message := range messages {
		dir := capture.ToClient
		if message[0] == '>' {
			dir = capture.ToServer
		}
		link.Observe(dir, wire.Packet{Raw: []byte(envelope.Replace(message[1:])), EOL: "\n"})
	}
	return store
}
