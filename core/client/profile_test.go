package client_test

import (
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func TestProfileIsDeclaredAndObeyed(t *testing.T) {
	eachTransport(t, mcptest.Behaviour{}, func(t *testing.T, target transport.Transport, modern bool) {
		s := connect(t, target, answering(schema.ElicitResult{Action: schema.ElicitAccept}), client.WithProfile(client.Profile{
			Info:         []byte(`{"version": "2","name":"other"}`),
			Capabilities: []byte("{\n\"elicitation\":null,\"experimental\":{\"x\":{}}}"),
			Meta:         []byte(`{"tenant":1.0,"own":"profile"}`),
		}))
		params := []byte(`{"name":"echo","arguments":{},"_meta":{"own":"call"}}`)
		mcptest.Must(s.Send(t.Context(), schema.MethodCallTool, params, client.OnProgress(func(schema.Progress) {})))
		sent := mcptest.Messages(t, s.store, capture.ToServer)
		var all string
		for _, message := range sent {
			all += string(message.Params)
		}
		mcptest.Contains(t, all, `lientInfo":{"version": "2","name":"other"}`, `"experimental":{"x":{}}`)
		mcptest.Contains(t, string(sent[len(sent)-1].Params), `"own":"call"`, `"tenant":1.0`, `"progressToken":`)
		_, capabilities := s.Declared(s.Server().Revision)
		mcptest.Equal(t, "elicitation", string(rawjson.Get(capabilities, "elicitation")), "")

		const refusal = "did not declare the elicitation capability"
		if modern {
			mcptest.Contains(t, s.fails(client.ErrRuntime, "ask", `{}`).Detail, refusal)
			return
		}
		mcptest.Contains(t, s.text("ask", `{}`), refusal)
		mcptest.Contains(t, mcptest.Faults(t, s.store), refusal)
	})
}

func TestExactProfileSendsNothingOfOurs(t *testing.T) {
	const urlOnly = `{"elicitation":{"url":{}}}`
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{}), client.WithProfile(client.Profile{
		Exact: true, Capabilities: []byte(urlOnly), Revision: schema.Revision20250618,
	}))
	first := mcptest.Messages(t, s.store, capture.ToServer)[0]
	mcptest.Equal(t, "the first request", string(first.Params), `{"protocolVersion":"2025-06-18","capabilities":`+urlOnly+`}`)
	mcptest.Contains(t, s.text("ask", `{}`), "did not declare the elicitation.form capability")
}

func TestExactProfileMayBeAsWrongAsItsClient(t *testing.T) {
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{}), client.WithProfile(client.Profile{Exact: true, Capabilities: []byte(`[]`)}))
	mcptest.Contains(t, string(mcptest.Messages(t, s.store, capture.ToServer)[0].Params), `apabilities":[]`)
}

func TestDeclaredCapabilityIsAnsweredWithoutAHandler(t *testing.T) {
	profile := client.Profile{Capabilities: []byte(`{"elicitation":{}}`)}
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{}), client.WithProfile(profile))
	mcptest.Equal(t, "the answer", s.text("ask", `{}`), `{"action":"cancel"}`)
}
