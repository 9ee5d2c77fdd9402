package proxy_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"mcploupe/core/client"
	"mcploupe/core/event/rule"
	"mcploupe/core/proxy"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/dev/mcptest"
)

func TestTransportRunsListenersForAClientInThisProcess(t *testing.T) {
	const listeners = `{"listeners": [
		{"name": "mock", "on": "request", "when": ".params.name == \"fail\"", "respond": "{content: []}"},
		{"name": "edit", "on": "request", "when": ".params.name == \"echo\"", "set": ".params.arguments.n = 2"},
		{"name": "look", "on": "response", "when": "$method == \"tools/call\"", "break": true},
		{"name": "form", "on": "client-response", "set": ".result.action = \"cancel\""}]}`
	for name, server := range map[string]transport.Transport{
		"stdio":          mcptest.Stdio(mcptest.Behaviour{}),
		"HTTP":           mcptest.HTTP(t, mcptest.Behaviour{}, nil),
		"stateless HTTP": mcptest.HTTP(t, mcptest.Behaviour{Modern: true}, nil),
	} {
		t.Run(name, func(t *testing.T) {
			var table proxy.Listeners
			rule.Install(&table, mcptest.Must(rule.Parse("listeners.json", []byte(listeners))), nil)
			var pauses atomic.Int32
			table.Attach(func(context.Context, dispatch.Pause) dispatch.Decision {
				pauses.Add(1)
				time.Sleep(10 * time.Millisecond) // so that an HTTP response could end meanwhile
				return dispatch.Decision{}
			})
			decline := client.WithElicitation(func(context.Context, client.Question) (schema.ElicitResult, error) {
				return schema.ElicitResult{Action: schema.ElicitDecline}, nil
			})
			connected := mcptest.Must(client.New(schema.Implementation{Name: "test"}, proxy.Transport(server, &table), decline))
			defer connected.Close()
			mcptest.Equal(t, "connecting", connected.Connect(t.Context()), nil)
			call := func(tool string) string {
				return string(mcptest.Must(connected.CallTool(t.Context(), tool, []byte(`{"n":1}`))).Raw)
			}

			mcptest.Contains(t, call("echo"), `{\"n\":2}`)
			mcptest.Contains(t, call("fail"), `"content":[]`)
			mcptest.Equal(t, "pauses", pauses.Load(), 2)
			if !connected.Server().Revision.Stateless() {
				mcptest.Contains(t, call("ask"), "cancel")
			}
		})
	}
}
