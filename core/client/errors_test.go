package client_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
)

func TestConnectionErrorListsEveryAttempt(t *testing.T) {
	s := build(t, mcptest.Stdio(mcptest.Behaviour{Stderr: "no config\n", ExitStatus: new(3)}), client.WithRetries(client.DefaultRetries))
	failure := wantKind(t, s.Connect(t.Context()), client.ErrConnection)
	mcptest.Equal(t, "attempts", len(failure.Attempts), 4)
	mcptest.Equal(t, "exit status", *failure.ExitStatus, 3)
	mcptest.Equal(t, "stderr", strings.Join(failure.Stderr, "|"), "no config")
}

func TestConnectingIsRetriedWithAFreshProcess(t *testing.T) {
	starts := filepath.Join(t.TempDir(), "starts")
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{StartsFile: starts, FailStarts: 3}), client.WithRetries(3))
	mcptest.Equal(t, "starts", string(mcptest.Must(os.ReadFile(starts))), "....")
	mcptest.Equal(t, "echo", s.text("echo", `{}`), `{}`)
}

func TestConnectTimeoutIsAConnectionError(t *testing.T) {
	s := build(t, mcptest.Stdio(mcptest.Behaviour{OnProbe: "silence", Replies: map[string]string{"initialize": "silence"}}), client.WithConnectTimeout(200*time.Millisecond))
	failure := wantKind(t, s.Connect(t.Context()), client.ErrConnection)
	wantKind(t, failure.Cause, client.ErrTimeout)
}

func TestConnectingCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	target := mcptest.HTTP(t, mcptest.Behaviour{}, func(_ http.ResponseWriter, r *http.Request, _ jsonrpc.Message) bool {
		cancel()
		<-r.Context().Done()
		return true
	})
	wantKind(t, build(t, target, client.WithRetries(3)).Connect(ctx), client.ErrCancelled)
}

func TestMethodWhileNotConnected(t *testing.T) {
	s := build(t, mcptest.Stdio(mcptest.Behaviour{}))
	s.fails(client.ErrConnection, "echo", `{}`)
	mcptest.Equal(t, "connect", s.Connect(t.Context()), nil)
	_, outcome := s.hang()
	s.Close()
	wantKind(t, <-outcome, client.ErrConnection)
	s.fails(client.ErrConnection, "echo", `{}`)
}

func TestNetworkFailureOfARequest(t *testing.T) {
	s := connect(t, mcptest.HTTP(t, mcptest.Behaviour{}, func(_ http.ResponseWriter, _ *http.Request, message jsonrpc.Message) bool {
		if message.Method == schema.MethodCallTool {
			panic(http.ErrAbortHandler)
		}
		return false
	}))
	mcptest.Contains(t, s.fails(client.ErrConnection, "echo", `{}`).Summary, "closed the connection")
}

func TestExpiredSessionFailsOnceAndIsReplaced(t *testing.T) {
	s := connect(t, mcptest.HTTP(t, mcptest.Behaviour{}, func(w http.ResponseWriter, r *http.Request, message jsonrpc.Message) bool {
		session := r.Header.Get("Mcp-Session-Id")
		if message.Method == schema.MethodInitialize && session != "" {
			t.Error("initialize carried the old session")
		}
		return session == "session-1" && mcptest.Respond(schema.MethodCallTool, 404, "")(w, r, message)
	}))
	mcptest.Equal(t, "subscribe", s.Subscribe(t.Context(), "test://note"), nil)
	mcptest.Equal(t, "code", *s.fails(client.ErrConnection, "echo", `{}`).Code, 404)
	mcptest.Equal(t, "echo", s.text("echo", `{}`), `{}`)
	mcptest.Contains(t, strings.Join(s.sentMethods(), " "), "tools/call initialize notifications/initialized resources/subscribe tools/call")
}

func TestServerErrorKeepsCodeDataAndRecords(t *testing.T) {
	eachTransport(t, mcptest.Behaviour{}, func(t *testing.T, target transport.Transport, _ bool) {
		s := connect(t, target)
		failure := s.fails(client.ErrRequest, "nothing", `{}`)
		mcptest.Equal(t, "code", *failure.Code, -32602)
		mcptest.Equal(t, "data", string(failure.Data), `{"limit":1.10}`)
		mcptest.Contains(t, failure.Error(), "Unknown tool: nothing")
		mcptest.Contains(t, string(mcptest.Must(s.store.Record(failure.Records[0])).Raw), `"name":"nothing"`)
		mcptest.Contains(t, string(mcptest.Must(s.store.Record(failure.Records[1])).Raw), `-32602`)
	})
}

func TestHTTPErrorStatuses(t *testing.T) {
	call := schema.MethodCallTool
	cases := map[string]struct {
		respond mcptest.Intercept
		kind    client.Kind
		status  int
		says    []string
	}{
		"gateway HTML":      {mcptest.Respond(call, 502, "<html>Bad\ngateway</html>", "Content-Type", "text/html"), client.ErrRequest, 502, []string{"502", "text/html", "<html>Bad gateway"}},
		"HTML with 200":     {mcptest.Respond(call, 200, "<html>Sign in", "Content-Type", "text/html"), client.ErrRequest, 200, []string{"text/html", "Sign in"}},
		"accepted, no body": {mcptest.Respond(call, 202, ""), client.ErrRequest, 202, []string{"no body"}},
		"other JSON":        {mcptest.Respond(call, 200, `{"ok":true}`, "Content-Type", "application/json"), client.ErrRequest, 200, []string{`{"ok":true}`}},
		"JSON-RPC in body":  {mcptest.Respond(call, 400, `{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":"nope"}}`), client.ErrRequest, 400, []string{"-32000", "nope"}},
		"404, no session":   {mcptest.Respond(call, 404, "not here"), client.ErrRequest, 404, []string{"not here"}},
		"redirect":          {mcptest.Respond(call, 307, "", "Location", "/elsewhere"), client.ErrRequest, 307, []string{"/elsewhere"}},
		"401":               {mcptest.Respond(call, 401, "", "WWW-Authenticate", `Bearer realm="x"`), client.ErrAuthorization, 401, []string{`Bearer realm="x"`}},
		"403":               {mcptest.Respond(call, 403, "", "WWW-Authenticate", `Bearer scope="write"`), client.ErrAuthorization, 403, []string{`scope="write"`}},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			s := connect(t, mcptest.HTTP(t, mcptest.Behaviour{Modern: true}, c.respond))
			failure := s.fails(c.kind, "echo", `{}`)
			mcptest.Equal(t, "status", failure.HTTPStatus, c.status)
			mcptest.Contains(t, failure.Error(), c.says...)
			mcptest.Equal(t, "HTTP requests", len(mcptest.Records(t, s.store, capture.KindHTTPRequest)), 2)
		})
	}
}

func TestRefusedNotification(t *testing.T) {
	s := connect(t, mcptest.HTTP(t, mcptest.Behaviour{}, mcptest.Respond("notifications/x", 401, "", "WWW-Authenticate", "Basic")))
	mcptest.Contains(t, wantKind(t, s.Notify(t.Context(), "notifications/x", nil), client.ErrAuthorization).Error(), "Basic")
}

func TestRefusalWhileConnectingIsNotRetried(t *testing.T) {
	var requests atomic.Int64
	target := mcptest.HTTP(t, mcptest.Behaviour{}, func(w http.ResponseWriter, r *http.Request, message jsonrpc.Message) bool {
		requests.Add(1)
		return mcptest.Respond("", 401, "", "WWW-Authenticate", "Bearer")(w, r, message)
	})
	target.Header = http.Header{"Authorization": {"Bearer sesame-open"}}
	s := build(t, target, client.WithRetries(3))
	failure := wantKind(t, s.Connect(t.Context()), client.ErrConnection)
	wantKind(t, failure.Cause, client.ErrAuthorization)
	mcptest.Equal(t, "status", failure.HTTPStatus, 401)
	mcptest.Equal(t, "requests", requests.Load(), 1)
	mcptest.Contains(t, failure.Summary, "refused the credential")

	file := string(mcptest.Must(os.ReadFile(s.store.Path())))
	mcptest.Contains(t, file, `"Bearer [masked]"`, `"masked":true`)
	mcptest.Equal(t, "the token is in the capture", strings.Contains(file, "sesame"), false)
}

func TestReplyOverALimitFailsAtOnce(t *testing.T) {
	deep := `{"jsonrpc":"2.0","id":$ID,"result":{"a":` + strings.Repeat("[", 1001) + strings.Repeat("]", 1001) + `}}`
	eachTransport(t, mcptest.Behaviour{}, func(t *testing.T, target transport.Transport, _ bool) {
		s := connect(t, target, client.WithMaxMessage(8<<10))
		cancel, bystander := s.hang()
		mcptest.Contains(t, s.fails(client.ErrRequest, "big", `{"bytes":300000}`).Error(), "limit of 8 KB")
		mcptest.Contains(t, s.fails(client.ErrRequest, "write", string(mcptest.WriteLines(deep))).Error(), "1000 levels")
		mcptest.Equal(t, "echo", s.text("echo", `{}`), `{}`)
		cancel()
		wantKind(t, <-bystander, client.ErrCancelled)
	})
}

func TestReplyOverTheLimitWithNoReadableIDFailsEveryCall(t *testing.T) {
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{}), client.WithMaxMessage(8<<10))
	_, bystander := s.hang()
	s.fails(client.ErrRequest, "big", `{"bytes":300000,"idLast":true}`)
	wantKind(t, <-bystander, client.ErrRequest)
	mcptest.Equal(t, "echo", s.text("echo", `{}`), `{}`)
}

func TestExitDuringACall(t *testing.T) {
	heard := make(chan *client.Error, 1)
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{}), client.OnDisconnect(func(reason *client.Error) { heard <- reason }))
	failure := s.fails(client.ErrRequest, "exit", `{}`)
	mcptest.Equal(t, "summary", failure.Summary, "The server exited during tools/call exit")
	mcptest.Equal(t, "exit status", *failure.ExitStatus, 23)
	mcptest.Equal(t, "stderr", strings.Join(failure.Stderr, "|"), "opening test.db|fatal: ledger is locked")
	mcptest.Equal(t, "status heard", *(<-heard).ExitStatus, 23)
	mcptest.Equal(t, "status of the next call", *s.fails(client.ErrConnection, "echo", `{}`).ExitStatus, 23)
}

func TestTimeouts(t *testing.T) {
	eachTransport(t, mcptest.Behaviour{}, func(t *testing.T, target transport.Transport, _ bool) {
		failure := connect(t, target, client.WithRequestTimeout(50*time.Millisecond)).fails(client.ErrTimeout, "hang", `{}`)
		mcptest.Equal(t, "matches request", errors.Is(failure, client.ErrRequest), true)
	})
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{}))
	mcptest.Contains(t, s.fails(client.ErrTimeout, "hang", `{}`, client.Timeout(20*time.Millisecond)).Detail, "20ms")
	mcptest.Equal(t, "server told", slices.Contains(s.sentMethods(), schema.NotifyCancelled), true)
}

func TestCancellingTellsTheServerAndSparesOtherCalls(t *testing.T) {
	eachTransport(t, mcptest.Behaviour{}, func(t *testing.T, target transport.Transport, modern bool) {
		s := connect(t, target)
		cancel, outcome := s.hang()
		cancel()
		mcptest.Equal(t, "wraps the context's error", errors.Is(wantKind(t, <-outcome, client.ErrCancelled), context.Canceled), true)
		mcptest.Equal(t, "echo", s.text("echo", `{}`), `{}`)

		_, overHTTP := target.(transport.HTTP)
		mcptest.Equal(t, "notification sent", slices.Contains(s.sentMethods(), schema.NotifyCancelled), !modern || !overHTTP)
		mcptest.Equal(t, "outcome", mcptest.Records(t, s.store, capture.KindAbandoned)[0].Outcome, capture.OutcomeCancelled)
		if !overHTTP {
			mcptest.Eventually(t, "the late reply to be marked", func() bool { return strings.Contains(mcptest.Faults(t, s.store), "came late") })
		}
	})
}

func TestInvalidSettings(t *testing.T) {
	for name, option := range map[string]client.Option{
		"request timeout": client.WithRequestTimeout(0), "connect timeout": client.WithConnectTimeout(-1),
		"retries": client.WithRetries(-1), "fallback protocol version": client.WithFallbackRevision(schema.Revision20260728),
		"protocol version": client.WithRevision("1999-01-01"), "message limit": client.WithMaxMessage(0),
	} {
		_, err := client.New(info, transport.Stdio{Command: "x"}, option)
		mcptest.Contains(t, wantKind(t, err, client.ErrInvalidArgument).Detail, name)
	}
	for says, target := range map[string]transport.Transport{
		"empty": transport.Stdio{}, "KEY=VALUE": transport.Stdio{Command: "x", Env: []string{"A"}}, "not an http": transport.HTTP{URL: "file:///x"},
		"line break": transport.HTTP{URL: "http://localhost", Header: http.Header{"A": {"b\r\nC: d"}}},
	} {
		_, err := client.New(info, target)
		mcptest.Contains(t, wantKind(t, err, client.ErrInvalidArgument).Detail, says)
	}
}

func TestInvalidRequestsAreNotSent(t *testing.T) {
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{}))
	sent := len(s.sentMethods())
	s.fails(client.ErrInvalidArgument, "echo", `{}`, client.Timeout(0))
	s.fails(client.ErrInvalidArgument, "echo", "{\"a\":\"\xff\"}")
	s.fails(client.ErrInvalidArgument, "\xff", `{}`)
	s.fails(client.ErrInvalidArgument, "echo", `{"a":`)
	s.fails(client.ErrInvalidArgument, "echo", `[]`)
	_, err := s.ReadResource(t.Context(), "")
	wantKind(t, err, client.ErrInvalidArgument)
	mcptest.Equal(t, "messages sent", len(s.sentMethods()), sent)
}

func TestMalformedResults(t *testing.T) {
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{Modern: true}))
	for member, says := range map[string]string{
		`"result":7`: "a number", `"result":{}`: "no content", `"result":{"content":"x"}`: `"content" cannot be a string`,
		`"error":"bad"`: "its error", `"other":1`: "no method, result or error", `"result":{"resultType":"odd"}`: "odd",
	} {
		failure := s.fails(client.ErrInvalidArgument, "write", string(mcptest.WriteLines(`{"jsonrpc":"2.0","id":$ID,`+member+`}`)))
		mcptest.Contains(t, failure.Detail, says)
	}
}

func TestMalformedResultWhileConnecting(t *testing.T) {
	s := build(t, mcptest.Stdio(mcptest.Behaviour{Replies: map[string]string{"initialize": `"result":{"protocolVersion":5}`}}))
	wantKind(t, wantKind(t, s.Connect(t.Context()), client.ErrConnection).Cause, client.ErrInvalidArgument)
}

func TestRootsChangedNeedsTheCapability(t *testing.T) {
	target := mcptest.Stdio(mcptest.Behaviour{})
	wantKind(t, connect(t, target).NotifyRootsChanged(t.Context()), client.ErrRuntime)
	s := connect(t, target, client.WithRoots(func(context.Context) ([]schema.Root, error) { return nil, nil }))
	mcptest.Equal(t, "error", s.NotifyRootsChanged(t.Context()), nil)
	mcptest.Equal(t, "sent", slices.Contains(s.sentMethods(), schema.NotifyRootsChanged), true)
}

func TestUnansweredRequestForInput(t *testing.T) {
	target := mcptest.Stdio(mcptest.Behaviour{Modern: true})
	for says, option := range map[string]client.Option{
		"no handler": client.WithRetries(0),
		"no terminal": client.WithElicitation(func(context.Context, client.Question) (schema.ElicitResult, error) {
			return schema.ElicitResult{}, errors.New("no terminal")
		}),
		"panicked": client.WithElicitation(func(context.Context, client.Question) (schema.ElicitResult, error) { panic("oops") }),
	} {
		mcptest.Contains(t, connect(t, target, option).fails(client.ErrRuntime, "ask", `{}`).Detail, says)
	}
	s := connect(t, target, client.WithSampling(func(context.Context, client.Sampling) (json.RawMessage, error) { return nil, errors.New("no model") }))
	for method, says := range map[string]string{schema.MethodSample: "no model", schema.MethodListRoots: "no handler"} {
		reply := `{"jsonrpc":"2.0","id":$ID,"result":{"resultType":"input_required","inputRequests":{"a":{"method":"` + method + `"}}}}`
		mcptest.Contains(t, s.fails(client.ErrRuntime, "write", string(mcptest.WriteLines(reply))).Detail, says)
	}
}

func TestToolErrorIsAResult(t *testing.T) {
	result := mcptest.Must(connect(t, mcptest.Stdio(mcptest.Behaviour{})).CallTool(t.Context(), "fail", nil))
	mcptest.Equal(t, "isError", result.IsError, true)
}
