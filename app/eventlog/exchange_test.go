package eventlog

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"mcploupe/core/capture"
	"mcploupe/internal/dev/mcptest"
)

func rowsOf(t *testing.T, store *capture.Store) (rows []Row) {
	mcptest.Equal(t, "error", EachRow(t.Context(), store, Filter{}, func(row Row) { rows = append(rows, row) }), nil)
	return rows
}

func requestOn(connection, method, params string) capture.Record {
	return capture.Record{
		Kind: capture.KindMessage, Dir: capture.ToServer, Exchange: capture.NewExchange, Connection: connection,
		Raw: fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params),
	}
}

func TestARequestNamesItsClient(t *testing.T) {
	store := mcptest.NewCapture(t)
	const hello = `{"clientInfo":{"name":"editor"}}`
	store.Append(requestOn("a", "initialize", hello))
	store.Append(requestOn("b", "initialize", hello))
	store.Append(requestOn("a", "ping", `{}`))
	store.Append(requestOn("c", "tools/list", `{"_meta":{"io.modelcontextprotocol/clientInfo":{"name":"agent"}}}`))
	store.Append(capture.Record{Kind: capture.KindDisconnect, Connection: "a"})
	store.Append(requestOn("d", "initialize", hello))
	var clients []string
	for _, row := range rowsOf(t, store) {
		clients = append(clients, row.Client)
	}
	mcptest.Equal(t, "the clients", fmt.Sprintf("%q", clients), `["editor" "editor #2" "editor" "agent" "" "editor"]`)
}

func TestHTTPPhasesLieWithinTheirRequest(t *testing.T) {
	store := mcptest.NewCapture(t)
	request := requestOn("a", "ping", `{}`)
	request.Time = time.Now()
	exchange := store.Append(request)
	store.Append(capture.Record{
		Kind: capture.KindHTTPResponse, Exchange: exchange, Time: request.Time.Add(40),
		HTTP: &capture.HTTP{Status: 200, Timing: &capture.Timing{ConnectNS: 10, WaitNS: 25}},
	})
	store.Append(capture.Record{
		Kind: capture.KindMessage, Dir: capture.ToClient, Exchange: exchange, Time: request.Time.Add(100),
		Raw: []byte(`{"jsonrpc":"2.0","id":1,"result":{}}`),
	})
	phases := rowsOf(t, store)[0].Phases()
	mcptest.Equal(t, "the phases", fmt.Sprint(phases), "[{Connect 5ns 10ns} {Waiting 15ns 25ns} {Download 40ns 60ns}]")
}

func TestCountCommonAgreesWithALoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.IntRange(0, 3*groupSize)
		var a, b bitset
		for i, member := range rapid.SliceOf(number).Draw(t, "members") {
			a.set(member, true)
			b.set(member, i%3 > 0)
		}
		from := number.Draw(t, "from")
		to := number.Draw(t, "to")
		want := 0
		for member := from; member < to; member++ {
			if a.has(member) && b.has(member) {
				want++
			}
		}
		if got := a.countCommon(b, from, to); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}
