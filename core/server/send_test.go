package server_test

import (
	"context"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/event/rule"
	"mcploupe/core/schema"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/dev/mcptest"
)

func (s subject) install(listeners ...string) {
	file := `{"listeners":[` + strings.Join(listeners, ",") + `]}`
	rule.Install(s.Listeners, mcptest.Must(rule.Parse("rules.json", []byte(file))), func(_, _ string) {})
}

func TestQuestionAndAnswerGoThroughTheirListeners(t *testing.T) {
	eachTransport(t, func(t *testing.T, s subject, connect func(...client.Option) *client.Client, modern bool) {
		s.install(
			`{"name":"word","on":"server-request","delay":"1ms","set":".id = 99 | .params.message = \"Who?\""}`,
			`{"name":"sign","on":"client-response","set":".result.content.name += \" \" + $method"}`)
		result := mcptest.Must(connect().CallTool(t.Context(), "ask_name", nil))
		if modern { // the question is part of a response
			mcptest.Contains(t, string(result.Raw), "Hello, Ada!")
			return
		}
		mcptest.Contains(t, string(result.Raw), "Hello, Ada elicitation/create!")
		mcptest.Contains(t, s.trace(), "server-request word:changed client-response sign:changed")
		var asked []capture.Record
		for _, record := range mcptest.Records(t, s.store, capture.KindMessage) {
			if strings.Contains(string(record.Raw), `"method":"elicitation/create"`) {
				asked = append(asked, record)
			}
		}
		mcptest.Equal(t, "records of the question", len(asked), 1)
		for _, listener := range mcptest.Records(t, s.store, capture.KindListener) {
			mcptest.Equal(t, "the listener's exchange", listener.Exchange, asked[0].Seq)
		}
	})
}

func TestAListenerRespondsToARequestFromEitherSide(t *testing.T) {
	eachTransport(t, func(t *testing.T, s subject, connect func(...client.Option) *client.Client, modern bool) {
		s.install(
			`{"name":"stub","on":"request","when":".params.name == \"echo\"","respond":"{content: [], stubbed: true}"}`,
			`{"name":"name","on":"server-request","respond":"{action: \"accept\", content: {name: \"Bo\"}}"}`)
		connected := connect()
		mcptest.Contains(t, string(mcptest.Must(connected.CallTool(t.Context(), "echo", nil)).Raw), `"stubbed":true`)
		if !modern { // there, the question is part of a response
			mcptest.Contains(t, string(mcptest.Must(connected.CallTool(t.Context(), "ask_name", nil)).Raw), "Hello, Bo!")
		}
	})
}

func TestFailedListenerAnswersTheServersQuestion(t *testing.T) {
	s := newSubject(t)
	p := s.pipe()
	p.ask(initialize(schema.Revision20251125))
	s.install(`{"name":"no","on":"server-request","fail":{"message":"not today"}}`, `{"name":"b","on":"client-response","log":"."}`)
	mcptest.Contains(t, p.ask(call(7, "ask_name", "{}")), `"id":7`, "not today")
	mcptest.Equal(t, "a client-response event", strings.Contains(s.trace(), "client-response"), false)

	s.install(`{"name":"word","on":"server-request","set":".params.message = \"Who?\""}`,
		`{"name":"no","on":"client-response","fail":{"message":"not now"}}`)
	mcptest.Contains(t, p.ask(call(8, "ask_name", "{}")), `"id":2`, "Who?")
	mcptest.Contains(t, p.ask(`{"jsonrpc":"2.0","id":2,"result":{"action":"decline"}}`), `"id":8`, "not now")
}

func TestServersNotificationsAreChangedOrDropped(t *testing.T) {
	s := newSubject(t)
	s.install(
		`{"name":"drop","on":"server-notification","when":"$method == \"notifications/resources/list_changed\"","fail":{}}`,
		`{"name":"mark","on":"server-notification","set":".params.seen = true"}`)
	p := s.pipe()
	p.ask(initialize(schema.Revision20251125))
	p.write(call(1, "toggle", `{"kind":"resource"}`))
	mcptest.Contains(t, p.read(), `"id":1,"result"`)
	mcptest.Contains(t, p.ask(call(2, "toggle", `{"kind":"tool"}`)), schema.NotifyToolsChanged, `"seen":true`)
}

func TestCancelledCallDropsItsPausedQuestion(t *testing.T) {
	s := newSubject(t)
	s.install(`{"name":"look","on":"server-request","break":true}`)
	paused := make(chan struct{})
	released := make(chan struct{})
	s.Listeners.Attach(func(ctx context.Context, _ dispatch.Pause) dispatch.Decision {
		close(paused)
		<-ctx.Done()
		close(released)
		return dispatch.Decision{}
	})
	p := s.pipe()
	p.ask(initialize(schema.Revision20251125))
	p.write(call(1, "ask_name", "{}"))
	<-paused
	mcptest.Equal(t, "a call meanwhile", p.ask(echo(2, "on")), echoed(2, "on"))
	p.write(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
	<-released
	mcptest.Contains(t, p.read(), schema.NotifyCancelled)
	mcptest.Equal(t, "further lines", len(p.rest()), 0)
}
