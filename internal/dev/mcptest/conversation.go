package mcptest

import (
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/internal/core/wire"
)

// Conversation returns a capture of messages. Each starts with > if it goes to the server, and else with <.
// "jsonrpc" is added to each. A line "=LISTENER EVENT OUTCOME [BEFORE AFTER]" is a listener's record for the last request.
func Conversation(t testing.TB, messages ...string) *capture.Store {
	t.Helper()
	store := NewCapture(t)
	link := wire.NewLink(store, wire.DefaultMaxMessage)
	envelope := strings.NewReplacer(`{"id":`, `{"jsonrpc":"2.0","id":`, `{"method":`, `{"jsonrpc":"2.0","method":`)
	var request int64
	for _, message := range messages {
		if message[0] == '=' {
			link.Record(listenerRecord(request, envelope.Replace(message[1:])))
			continue
		}
		dir := capture.ToClient
		if message[0] == '>' {
			dir = capture.ToServer
		}
		link.Observe(dir, wire.Packet{Raw: []byte(envelope.Replace(message[1:])), EOL: "\n"})
		if dir == capture.ToServer {
			request = store.Len()
		}
	}
	return store
}

func listenerRecord(exchange int64, line string) capture.Record {
	words := append(strings.Fields(line), "", "")
	return capture.Record{
		Kind:     capture.KindListener,
		Exchange: exchange,
		Listener: words[0],
		ByUser:   words[0] == "you",
		Event:    capture.Event(words[1]),
		Outcome:  capture.Outcome(words[2]),
		Before:   words[3],
		After:    words[4],
	}
}

// AlteredConversation has three calls. The user edited the result of "edited", a listener changed a call of "asked"
// into one of "handled", and the user answered "stubbed". Each result names who made it.
func AlteredConversation(t testing.TB) *capture.Store {
	t.Helper()
	return Conversation(t,
		`>{"id":1,"method":"tools/call","params":{"name":"edited"}}`,
		`=you response changed {"id":1,"result":{"by":"server"}} {"id":1,"result":{"by":"user"}}`,
		`<{"id":1,"result":{"by":"user"}}`,
		`>{"id":2,"method":"tools/call","params":{"name":"asked"}}`,
		`=rename request changed {} {"id":2,"method":"tools/call","params":{"name":"handled"}}`,
		`<{"id":2,"result":{"by":"server"}}`,
		`>{"id":3,"method":"tools/call","params":{"name":"stubbed"}}`,
		`=you request answered`,
		`<{"id":3,"result":{"by":"user"}}`,
	)
}
