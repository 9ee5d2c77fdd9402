package client_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

const done = `{"jsonrpc":"2.0","id":$ID,"result":{"content":[{"type":"text","text":"done"}]}}`

func TestStrayMessagesAreMarkedAndDisturbNothing(t *testing.T) {
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{}))
	mcptest.Equal(t, "text", s.text("write", string(mcptest.WriteLines(
		`{"jsonrpc":"2.0","id":999,"result":{}}`,
		`{"jsonrpc":"2.0","id":"x$ID","result":{}}`,
		`{"jsonrpc":"2.0","ID":$ID,"result":{}}`,
		`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"x"}}`,
		`{"jsonrpc":"2.0","method":"notifications/odd"}`,
		`[{"jsonrpc":"2.0","method":"notifications/message"},`+done+`]`,
	))), "done")
	mcptest.Contains(t, mcptest.Faults(t, s.store), "id 999", "has no id", "no notification of this name")
	records := mcptest.Records(t, s.store, capture.KindMessage)
	mcptest.Contains(t, records[len(records)-1].Note, "batch of 2")
}

func TestBytesAreKeptInBothDirections(t *testing.T) {
	const value = `{"z":9007199254740993,"a":1.10,"e":"\u00e9<","z":1E3}`
	eachTransport(t, mcptest.Behaviour{}, func(t *testing.T, target transport.Transport, _ bool) {
		s := connect(t, target)
		mcptest.Equal(t, "arguments", s.text("echo", strings.ReplaceAll(value, ",", ",\n ")), value)
		const sent = `{"odd": ` + value + `, "content":[]}`
		result := mcptest.Must(s.CallTool(t.Context(), "write", mcptest.WriteLines(`{"jsonrpc":"2.0","id":$ID,"result":`+sent+`}`)))
		mcptest.Equal(t, "result", string(result.Raw), sent)
	})
}

func TestFaultyEntriesLeaveTheRestUsable(t *testing.T) {
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{Pages: map[string]string{
		"":  `{"tools":[{"name":"a","inputSchema":{}},7,{"name":"b"}],"nextCursor":"2"}`,
		"2": `{"tools":[{"name":"a","inputSchema":{}},{"name":"c","description":1,"inputSchema":{}},{"name":"d","inputSchema":{}}],"nextCursor":""}`,
	}}))
	list := mcptest.Must(s.ListTools(t.Context()))
	var got []string
	for _, entry := range list.Entries {
		got = append(got, entry.Key+":"+entry.Fault)
	}
	mcptest.Equal(t, "entries", strings.Join(got, "\n"), `a:
:The value cannot be a number.
b:Its inputSchema is missing, not an object.
a:An earlier entry has the same name.
c:"description" cannot be a number.
d:`)
	mcptest.Contains(t, mcptest.Faults(t, s.store), "Entry 3 of tools (b)")
}

func TestCursorLoopStops(t *testing.T) {
	list := mcptest.Must(connect(t, mcptest.Stdio(mcptest.Behaviour{Pages: map[string]string{
		"":  `{"tools":[{"name":"a","inputSchema":{}}],"nextCursor":"x"}`,
		"x": `{"tools":[{"name":"b","inputSchema":{}}],"nextCursor":"x"}`,
	}})).ListTools(t.Context()))
	mcptest.Equal(t, "entries", len(list.Entries), 2)
	mcptest.Contains(t, list.Fault, `"x"`, "loop")
}

func TestStructuredContentIsCheckedAgainstTheOutputSchema(t *testing.T) {
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{}))
	mcptest.Must(s.ListTools(t.Context()))
	good := mcptest.Must(s.CallTool(t.Context(), "typed", []byte(`{"total":2}`)))
	mcptest.Equal(t, "checked, no warning", good.Checked && good.Warnings == nil, true)
	bad := mcptest.Must(s.CallTool(t.Context(), "typed", []byte(`{"total":"2"}`)))
	mcptest.Contains(t, strings.Join(bad.Warnings, " "), "server's", "/total", "expected integer")
}

func TestTimeoutIsPausedWhileTheUserAnswers(t *testing.T) {
	const limit = time.Second
	eachTransport(t, mcptest.Behaviour{}, func(t *testing.T, target transport.Transport, _ bool) {
		t.Parallel()
		s := connect(t, target, client.WithRequestTimeout(limit), client.WithElicitation(func(_ context.Context, question client.Question) (schema.ElicitResult, error) {
			mcptest.Equal(t, "question", question.During+": "+question.Message, "tools/call ask: Who are you?")
			time.Sleep(limit + 100*time.Millisecond)
			return acceptGrace, nil
		}))
		mcptest.Equal(t, "answer", s.text("ask", `{}`), `{"action":"accept","content":{"name":"Grace"}}`)
	})
}

func TestAcknowledgedSubscriptionHasNoTimeout(t *testing.T) {
	t.Parallel()
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{Modern: true}), client.WithRequestTimeout(time.Second))
	mcptest.Equal(t, "subscribe", s.Subscribe(t.Context(), "test://note"), nil)
	s.fails(client.ErrTimeout, "hang", `{}`)
	mcptest.Equal(t, "requests given up", len(mcptest.Records(t, s.store, capture.KindAbandoned)), 1)
}

func TestQuestionEndsWithItsCall(t *testing.T) {
	eachTransport(t, mcptest.Behaviour{}, func(t *testing.T, target transport.Transport, _ bool) {
		ctx, cancel := context.WithCancel(t.Context())
		withdrawn := make(chan struct{})
		s := connect(t, target, client.WithElicitation(func(asking context.Context, _ client.Question) (schema.ElicitResult, error) {
			cancel()
			<-asking.Done()
			close(withdrawn)
			return schema.ElicitResult{}, asking.Err()
		}))
		_, err := s.CallTool(ctx, "ask", nil)
		wantKind(t, err, client.ErrCancelled)
		<-withdrawn
	})
}

func TestWhatWeSendValidatesAgainstTheOfficialSchema(t *testing.T) {
	for _, revision := range schema.Revisions() {
		t.Run(string(revision), func(t *testing.T) {
			envelope := mcptest.Official(t, revision, "JSONRPCMessage")
			s := connect(t, mcptest.Stdio(mcptest.Behaviour{SDK: true}), client.WithRevision(revision), answering(acceptGrace),
				client.WithRoots(func(context.Context) ([]schema.Root, error) { return nil, nil }))
			mcptest.Equal(t, "log level", s.SetLogLevel(t.Context(), "info"), nil)
			useEverything(t, s, revision >= schema.Revision20250618)

			definitions := map[jsonrpc.Kind]string{jsonrpc.Request: "ClientRequest", jsonrpc.Notification: "ClientNotification", jsonrpc.Response: "ClientResult"}
			sent := mcptest.Messages(t, s.store, capture.ToServer)
			mcptest.Equal(t, "at least 14 messages", len(sent) >= 14, true)
			for _, message := range sent {
				part := message.Raw
				if message.Kind == jsonrpc.Response {
					part = message.Result
				}
				violations := append(envelope.Validate(message.Raw), mcptest.Official(t, revision, definitions[message.Kind]).Validate(part)...)
				if len(violations) > 0 {
					t.Errorf("%s: %v", message.Raw, violations)
				}
			}
			if len(mcptest.Official(t, revision, "ClientRequest").Validate(rawjson.Value(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{}}`))) == 0 {
				t.Error("the schema accepts a call with no name, so this test checks nothing")
			}
		})
	}
}
