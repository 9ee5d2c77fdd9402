package client_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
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

func streams(text string) mcptest.Intercept {
	return mcptest.Respond(schema.MethodCallTool, 200, text, "Content-Type", "text/event-stream; charset=utf-8")
}

func TestEventStreamsAreParsedToTheStandard(t *testing.T) {
	stream := ": hello\n\nid: 1\ndata:\n\nevent: message\ndata: " + strings.Replace(done, ",", ",\ndata: ", 1) + "\n\n"
	for _, ending := range []string{"\n", "\r", "\r\n"} {
		s := connect(t, mcptest.HTTP(t, mcptest.Behaviour{}, streams(strings.ReplaceAll(stream, "\n", ending))))
		mcptest.Equal(t, "text", s.text("echo", `{}`), "done")
		parts := mcptest.Records(t, s.store, capture.KindStream)
		mcptest.Equal(t, "comment", parts[0].SSE.Comments[0], "hello")
		mcptest.Equal(t, "priming id", *parts[1].SSE.ID, "1")
	}
}

func TestLaxStatusesAreTolerated(t *testing.T) {
	for notified, listened := range map[int]int{200: 400, 204: 404, 202: 405} {
		s := connect(t, mcptest.HTTP(t, mcptest.Behaviour{}, func(w http.ResponseWriter, r *http.Request, message jsonrpc.Message) bool {
			if r.Method == http.MethodGet {
				w.WriteHeader(listened)
				return true
			}
			return mcptest.Respond(schema.NotifyInitialized, notified, "")(w, r, message)
		}))
		mcptest.Equal(t, "echo", s.text("echo", `{}`), `{}`)
		mcptest.Equal(t, "sent", strings.Join(s.sentMethods(), " "), "server/discover initialize notifications/initialized tools/call")
	}
}

// dropsStream cuts the stream of a call after one event, and lets resume answer the GET that follows.
func dropsStream(firstEvent string, resume mcptest.Intercept) mcptest.Intercept {
	var call atomic.Pointer[jsonrpc.Message]
	return func(w http.ResponseWriter, r *http.Request, message jsonrpc.Message) bool {
		if message.Method == schema.MethodCallTool {
			call.Store(&message)
			mcptest.Stream(w, firstEvent)
			panic(http.ErrAbortHandler)
		}
		return r.Header.Get("Last-Event-ID") == "e1" && r.Header.Get("Mcp-Session-Id") == "session-1" && resume(w, r, *call.Load())
	}
}

func TestDroppedStream(t *testing.T) {
	const primed = "id: e1\nretry: 10\ndata:\n\n"
	answer := streams("data: " + done + "\n\n")
	old, modern := mcptest.Behaviour{}, mcptest.Behaviour{Modern: true}
	mcptest.Equal(t, "resumed", connect(t, mcptest.HTTP(t, old, dropsStream(primed, answer))).text("echo", `{}`), "done")

	for says, c := range map[string]struct {
		behaviour mcptest.Behaviour
		intercept mcptest.Intercept
		kind      client.Kind
	}{
		"no id":          {old, dropsStream(": hi\n\n", answer), client.ErrRequest},
		"cannot resume":  {modern, dropsStream(primed, answer), client.ErrRequest},
		"405":            {old, dropsStream(primed, mcptest.Respond("", 405, "")), client.ErrRequest},
		"nothing new":    {old, dropsStream("id: e1\n\n", streams("")), client.ErrRequest},
		"error=\"late\"": {old, dropsStream(primed, mcptest.Respond("", 401, "", "WWW-Authenticate", `Bearer error="late"`)), client.ErrAuthorization},
	} {
		s := connect(t, mcptest.HTTP(t, c.behaviour, c.intercept))
		mcptest.Contains(t, s.fails(c.kind, "echo", `{}`).Error(), says)
		mcptest.Equal(t, "calls sent", strings.Count(strings.Join(s.sentMethods(), " "), "tools/call"), 1)
	}
}

func TestWrongPathWhileConnecting(t *testing.T) {
	failure := wantKind(t, build(t, mcptest.Serve(t, http.NotFoundHandler())).Connect(t.Context()), client.ErrConnection)
	mcptest.Equal(t, "status", failure.HTTPStatus, 404)
	mcptest.Contains(t, failure.Error()+failure.Hint, "text/plain", "404 page not found", "Check the path")
}

func TestNetworkFailuresAreNamed(t *testing.T) {
	secure := httptest.NewUnstartedServer(http.NotFoundHandler())
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	trusted := x509.NewCertPool()
	trusted.AddCert(secure.Certificate())
	afterExpiry := func() time.Time { return secure.Certificate().NotAfter.Add(time.Hour) }
	noSuchHost := func(context.Context, string, string) (net.Conn, error) {
		return nil, &net.DNSError{Name: "nowhere.invalid", Err: "no such host", IsNotFound: true}
	}

	for says, target := range map[string]transport.HTTP{
		"was refused":                {URL: "http://" + mcptest.FreeAddress(t)},
		"nowhere.invalid is unknown": {URL: "http://nowhere.invalid", RoundTripper: &http.Transport{DialContext: noSuchHost}},
		"is not trusted":             {URL: secure.URL},
		"has expired":                {URL: secure.URL, RoundTripper: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted, Time: afterExpiry}}},
		"does not speak TLS":         {URL: strings.Replace(mcptest.HTTP(t, mcptest.Behaviour{}, nil).URL, "http:", "https:", 1)},
	} {
		mcptest.Contains(t, wantKind(t, build(t, target).Connect(t.Context()), client.ErrConnection).Summary, says)
	}
}

func TestNamesUnderLocalhostAreLoopback(t *testing.T) {
	target := mcptest.HTTP(t, mcptest.Behaviour{}, nil)
	target.URL = strings.Replace(target.URL, "127.0.0.1", "app.localhost", 1)
	mcptest.Equal(t, "echo", connect(t, target).text("echo", `{}`), `{}`)
}

func TestSessionIsNamedInEachRequestAndEnded(t *testing.T) {
	s := connect(t, mcptest.HTTP(t, mcptest.Behaviour{}, nil))
	s.text("echo", `{}`)
	s.Close()
	var got []string
	for _, record := range mcptest.Records(t, s.store, capture.KindHTTPRequest) {
		got = append(got, strings.TrimSpace(record.HTTP.Method+" "+record.HTTP.Header.Get("Mcp-Protocol-Version")+" "+record.HTTP.Header.Get("Mcp-Session-Id")))
	}
	const session = " 2025-11-25 session-1"
	mcptest.Equal(t, "requests", strings.Join(got, "|"), "POST 2026-07-28|POST|POST"+session+"|GET"+session+"|POST"+session+"|DELETE"+session)
}

func TestArgumentsAreMirroredIntoHeaders(t *testing.T) {
	s := connect(t, mcptest.HTTP(t, mcptest.Behaviour{Modern: true, Pages: map[string]string{"": `{"tools":[
		{"name":"echo","inputSchema":{"properties":{"a":{"type":"string","x-mcp-header":"A"},"n":{"type":"integer","x-mcp-header":"N"},"absent":{"type":"string","x-mcp-header":"Z"}}}},
		{"name":"bad","inputSchema":{"properties":{"a":{"type":"number","x-mcp-header":"A"}}}}]}`}}, nil))
	mcptest.Equal(t, "dropped", mcptest.Must(s.ListTools(t.Context())).Entries[1].Dropped, true)
	mcptest.Contains(t, s.fails(client.ErrRuntime, "bad", `{}`).Detail, "x-mcp-header")

	s.text("echo", `{"a":"line1\nline2","n":42.0}`)
	requests := mcptest.Records(t, s.store, capture.KindHTTPRequest)
	header := requests[len(requests)-1].HTTP.Header
	for name, want := range map[string]string{"Mcp-Method": "tools/call", "Mcp-Name": "echo", "Mcp-Param-A": "=?base64?bGluZTEKbGluZTI=?=", "Mcp-Param-N": "42", "Mcp-Param-Z": ""} {
		mcptest.Equal(t, name, header.Get(name), want)
	}
}
