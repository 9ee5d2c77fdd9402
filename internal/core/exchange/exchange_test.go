package exchange_test

import (
	"fmt"
	"strings"
	"testing"

	"mcploupe/internal/core/exchange"
	"mcploupe/internal/dev/mcptest"
)

func TestRepliesFindTheirRequests(t *testing.T) {
	read := mcptest.Must(exchange.Read(t.Context(), mcptest.Conversation(t,
		`>[{"id":1,"method":"a","params":{"_meta":{"progressToken":7}}},{"id":2,"method":"b"}]`,
		`<{"id":1,"method":"roots/list"}`,
		`>{"id":1,"result":"roots"}`,
		`<{"method":"notifications/progress","params":{"progressToken":7}}`,
		`<[{"id":2,"result":"for b"},{"id":1,"result":"for a"}]`,
		`>{"id":1,"method":"c"}`,
		`<{"method":"notifications/message"}`,
		`<not JSON`,
	)))
	var got []string
	for _, e := range read.Exchanges {
		got = append(got, fmt.Sprint(e.Method, " ", len(e.During), string(mcptest.Must(read.Message(e.Reply)).Result)))
	}
	mcptest.Equal(t, "the exchanges", strings.Join(got, ", "), `a 1"for a", b 0"for b", roots/list 0"roots", c 1, notifications/message 0`)
}

func TestKeysTellOnlyWhatWasAsked(t *testing.T) {
	key := func(params string) exchange.Key { return exchange.KeyOf("tools/call", []byte(params)) }
	for _, same := range [][2]string{
		{`{"name":"a","arguments":{"x":1.0,"y":"\u00e9"}}`, `{ "arguments":{"y":"é","x":1}, "name":"a" }`},
		{`{"name":"a"}`, `{"name":"a","arguments":{},"_meta":{"progressToken":1,"traceparent":"t","io.modelcontextprotocol/protocolVersion":"2026-07-28"}}`},
		{``, `{}`},
	} {
		mcptest.Equal(t, same[1], key(same[0]), key(same[1]))
	}
	for _, different := range [][2]string{{`{"n":9007199254740993}`, `{"n":9007199254740992}`}, {`{"n":[1,2]}`, `{"n":[2,1]}`}, {`{}`, `{"_meta":{"tenant":"a"}}`}} {
		if key(different[0]) == key(different[1]) {
			t.Errorf("%s have one key", different)
		}
	}
}
