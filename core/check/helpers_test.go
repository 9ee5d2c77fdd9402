package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

// script records a connection by hand.
type script struct {
	*wire.Link
	store *capture.Store
	id    int
}

func newScript(store *capture.Store) *script {
	s := &script{Link: wire.NewLink(store, wire.DefaultMaxMessage), store: store}
	s.Record(capture.Record{Kind: capture.KindConnect})
	return s.call("initialize", `{}`, `"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{},"logging":{}},"serverInfo":{"name":"s","version":"1"}}`)
}

func (s *script) say(dir capture.Direction, line string) *script {
	s.Observe(dir, wire.Packet{Raw: []byte(line), EOL: "\n"})
	return s
}

func (s *script) call(method, params, reply string) *script {
	s.id++
	s.say(capture.ToServer, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, s.id, method, params))
	return s.say(capture.ToClient, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,%s}`, s.id, reply))
}

func (s *script) findings(t testing.TB) []Finding {
	var checker Checker
	checker.Read(t.Context(), s.store)
	return checker.Findings()
}

func connect(t *testing.T, via transport.Transport, options ...client.Option) (*client.Client, *capture.Store) {
	store := mcptest.NewCapture(t)
	server := mcptest.Must(client.New(schema.Implementation{Name: "test", Version: "1"}, via, append(options, client.WithCapture(store))...))
	t.Cleanup(server.Close)
	if err := server.Connect(t.Context()); err != nil {
		t.Fatal(err)
	}
	return server, store
}

// probe checks a live server, and fails the test if that calls a tool or sets a log level.
func probe(t *testing.T, checker Checker, via transport.Transport, options ...client.Option) []Finding {
	server, store := connect(t, via, options...)
	checker.Probe(t.Context(), server)
	checker.Read(t.Context(), store)
	for _, message := range mcptest.Messages(t, store, capture.ToServer) {
		if message.Method == schema.MethodCallTool || message.Method == schema.MethodSetLogLevel {
			t.Errorf("the probe sent %s", message.Raw)
		}
	}
	return checker.Findings()
}

func ruleIDs(findings []Finding) string {
	var ids []string
	for _, found := range findings {
		ids = append(ids, found.Rule)
	}
	return strings.Join(slices.Compact(ids), " ")
}
