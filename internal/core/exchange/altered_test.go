package exchange_test

import (
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/event/rule"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/exchange"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

const serversReply = `{"jsonrpc":"2.0","id":1,"result":{"n":1}}`

// tapped records a request as a tap with these listeners does.
func tapped(t *testing.T, listeners string) *capture.Store {
	table := new(dispatch.Table)
	rule.Install(table, mcptest.Must(rule.Parse("f.json", []byte(`{"listeners":[`+listeners+`]}`))), func(string, string) {})
	store := mcptest.NewCapture(t)
	link := wire.NewLink(store, wire.DefaultMaxMessage)
	request := link.Observe(capture.ToServer, wire.Packet{Raw: []byte(`{"jsonrpc":"2.0","id":1,"method":"a"}`)}).Messages[0]
	flow := dispatch.Flow{Table: table, Record: store.Append, Exchange: request.Exchange, Yield: func() {}}
	relayed, _, reply := flow.Relay(t.Context(), request.Message)
	if relayed != nil {
		messages, _, _ := jsonrpc.Parse([]byte(serversReply))
		reply = relayed.Reply(t.Context(), messages[0], func() {})
	}
	link.Observe(capture.ToClient, wire.Packet{Raw: reply})
	return store
}

func TestTheServerSideHasOnlyTheServersOwnReply(t *testing.T) {
	const twice = `"on":"response","set":".result.n = 2"},{"name":"m","on":"response","set":".result.n = 3"`
	for members, want := range map[string]string{
		`"on":"request","set":".method = \"b\""`: "b " + serversReply,
		`"on":"request","log":"error"`:           "a " + serversReply,
		`"on":"request","respond":"{}"`:          "a ",
		`"on":"request","fail":{}`:               "a ",
		`"on":"response","fail":{}`:              "a " + serversReply,
		twice:                                    "a " + serversReply,
	} {
		read := mcptest.Must(exchange.ReadServerSide(t.Context(), tapped(t, `{"name":"l",`+members+`}`)))
		own := read.Exchanges[0]
		mcptest.Equal(t, members, own.Method+" "+string(mcptest.Must(read.Message(own.Reply)).Raw), want)
	}
}

func TestAServersOwnListenersArePartOfIt(t *testing.T) {
	record := capture.Record{Kind: capture.KindListener, Event: capture.EventResponse, After: "{}", Source: "main.go:7"}
	mcptest.Equal(t, "a Go listener", exchange.EffectOf(record), exchange.NoEffect)
	record.Source = ""
	record.Language = "python"
	mcptest.Equal(t, "a traced listener", exchange.EffectOf(record), exchange.NoEffect)
	record.ByUser = true
	mcptest.Equal(t, "the user in a traced server", exchange.EffectOf(record), exchange.ChangedReply)
}

func TestNoReplyOfAnAlteredBatchIsTheServers(t *testing.T) {
	read := mcptest.Must(exchange.ReadServerSide(t.Context(), mcptest.Conversation(t,
		`>[{"id":1,"method":"a"},{"id":2,"method":"b"}]`,
		`=l response changed {"id":2,"result":{}} {"id":2,"result":{"n":1}}`,
		`<[{"id":1,"result":{}},{"id":2,"result":{"n":1}}]`,
	)))
	mcptest.Equal(t, "answered", [2]bool{read.Exchanges[0].Answered(), read.Exchanges[1].Answered()}, [2]bool{})
}
