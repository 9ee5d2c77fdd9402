package profile

import (
	"fmt"
	"strings"
	"testing"

	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/internal/core/adapters"
	"mcploupe/internal/dev/mcptest"
)

func send(store *capture.Store, connection, method, params string) {
	raw := `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":` + params + `}`
	store.Append(capture.Record{Kind: capture.KindMessage, Dir: capture.ToServer, Connection: connection, Raw: []byte(raw)})
}

func stateless(name string) string {
	return `{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientInfo":{"name":"` + name + `"},"io.modelcontextprotocol/clientCapabilities":{}}}`
}

func TestClientsOfBothEras(t *testing.T) {
	store := mcptest.NewCapture(t)
	_, err := Clients(t.Context(), store)
	mcptest.Contains(t, fmt.Sprint(err), "no client has introduced itself")

	store.Append(capture.Record{Kind: capture.KindConnect, Connection: "a", Raw: []byte("server --token '[masked]'")})
	process := &capture.Process{Env: adapters.Dir("/adapters").Env([]string{"A=1"}), Dir: "/srv"}
	store.Append(capture.Record{Kind: capture.KindProcess, Connection: "a", Process: process})
	send(store, "a", "server/discover", stateless("old"))
	send(store, "a", "initialize", `{"protocolVersion":"2025-06-18","capabilities":{"roots": {}},"clientInfo":{"name":"old"}}`)
	send(store, "a", "tools/list", `{"_meta":{"tenant":"x","call":1,"progressToken":1}}`)
	send(store, "a", "ping", `{}`)
	send(store, "a", "tools/call", `{"_meta":{"tenant":"x","call":2,"progressToken":1}}`)
	store.Append(capture.Record{Kind: capture.KindConnect, Connection: "b", Raw: []byte("stdio")})
	send(store, "b", "tools/list", stateless("new"))
	send(store, "b", "tools/list", stateless("new"))

	clients := mcptest.Must(Clients(t.Context(), store))
	mcptest.Equal(t, "the clients", len(clients), 2)
	mcptest.Equal(t, "the first", clients[0].Profile, target.Profile{
		Info: `{"name":"old"}`, Capabilities: `{"roots": {}}`, Exact: true, Meta: `{"tenant":"x"}`, Revision: "2025-06-18",
	})
	mcptest.Equal(t, "its folder", clients[0].Server.Dir, "/srv")
	mcptest.DeepEqual(t, "its environment, without tracing", clients[0].Server.Env, []string{"A=1"})
	_, err = clients[0].Server.Resolve(nil)
	mcptest.Contains(t, fmt.Sprint(err), "token")
	mcptest.Equal(t, "the second", clients[1].Describe(), "2026-07-28 · 2 requests · no capabilities")
	mcptest.Equal(t, "its server", clients[1].Server, nil)
}

func TestClientsPastTheLimitsAreLeftOut(t *testing.T) {
	store := mcptest.NewCapture(t)
	send(store, "a", "tools/list", stateless(strings.Repeat("x", maxProfile)))
	for i := range maxClients + 1 {
		send(store, "a", "tools/list", stateless(fmt.Sprint(i)))
	}
	clients := mcptest.Must(Clients(t.Context(), store))
	mcptest.Equal(t, "the clients", len(clients), maxClients)
	mcptest.Equal(t, "the first", clients[0].Profile.Name(), "0")
}
