package client_test

import (
	"encoding/json"
	"io"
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
	"mcploupe/internal/core/process"
	"mcploupe/internal/dev/mcptest"
)

func answersJSON(body string) mcptest.Intercept {
	return mcptest.Respond(schema.MethodCallTool, 200, body, "Content-Type", "application/json")
}

func notes(t *testing.T, store *capture.Store) (all string) {
	for _, record := range mcptest.Records(t, store, capture.KindNote) {
		all += record.Note + "\n"
	}
	return all
}

func TestARealStarletteMount(t *testing.T) {
	address := mcptest.FreeAddress(t)
	mcptest.Background(t, process.Spec{
		Command: mcptest.Tool(t, "fastmcp3/bin/python"),
		Args:    []string{"testdata/mounted.py", address},
		Env:     []string{"FASTMCP_CHECK_FOR_UPDATES=off", "PYTHONDONTWRITEBYTECODE=1"},
	})
	for deadline := time.Now().Add(time.Minute); !listens(address); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the server did not start")
		}
	}
	for _, path := range []string{"/mcp", "/sse"} {
		target := transport.HTTP{URL: "http://" + address + path}
		refusal := wantKind(t, build(t, target).Connect(t.Context()), client.ErrConnection)
		mcptest.Contains(t, refusal.Detail, "307", path+"/")

		target.FollowRedirects = true
		s := connect(t, target)
		mcptest.Equal(t, "the sum", s.text("add", `{"a":2,"b":3}`), "5")
		mcptest.Equal(t, "SSE", s.Server().SSE, path == "/sse")
		mcptest.Equal(t, "the redirect", s.Server().Redirect, target.URL+"/")
		mcptest.Equal(t, "notes", strings.Count(notes(t, s.store), "Followed a redirect"), 1)
	}
}

func listens(address string) bool {
	conn, err := net.Dial("tcp", address)
	return err == nil && conn.Close() == nil
}

func TestRedirectsAreFollowedUpToTheLimit(t *testing.T) {
	for hops, works := range map[int]bool{5: true, 6: false} {
		target := mcptest.HTTP(t, mcptest.Behaviour{}, func(w http.ResponseWriter, r *http.Request, message jsonrpc.Message) bool {
			user, _, _ := r.BasicAuth()
			mcptest.Equal(t, "the user", user, "ada")
			more := len(r.URL.Path) < len("/mcp")+hops
			return more && mcptest.Respond("", 308, "", "Location", "http://"+r.Host+r.URL.Path+"x")(w, r, message)
		})
		target.URL = strings.Replace(target.URL, "//", "//ada:sesame@", 1)
		target.FollowRedirects = true
		s := build(t, target)
		err := s.Connect(t.Context())
		if works {
			mcptest.Equal(t, "echo", s.text("echo", `{}`), `{}`)
			mcptest.Equal(t, "the password is shown", strings.Contains(notes(t, s.store), "sesame"), false)
		} else {
			mcptest.Contains(t, explained(wantKind(t, err, client.ErrConnection)), "Location", "/mcpxxxxxx", "5 times", "loop")
		}
	}
}

func TestCredentialsNeverFollowToAnotherOrigin(t *testing.T) {
	other := mcptest.Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another origin was reached") }))
	namesEndpoint := func(w http.ResponseWriter, r *http.Request, _ jsonrpc.Message) bool {
		if r.Method == http.MethodGet {
			mcptest.Stream(w, "event: endpoint\ndata: "+other.URL+"\n\n")
		} else {
			w.WriteHeader(http.StatusMethodNotAllowed)
		}
		return true
	}
	for says, respond := range map[string]mcptest.Intercept{
		"Location " + other.URL:                       mcptest.Respond("", 307, "", "Location", other.URL),
		"Only a 307 or 308":                           mcptest.Respond("", 302, "", "Location", "/login"),
		"at " + strings.TrimSuffix(other.URL, "/mcp"): namesEndpoint,
	} {
		target := mcptest.HTTP(t, mcptest.Behaviour{}, respond)
		target.FollowRedirects = true
		mcptest.Contains(t, wantKind(t, build(t, target).Connect(t.Context()), client.ErrConnection).Detail, says)
	}
}

func TestAForbiddenProbe(t *testing.T) {
	firewall := mcptest.Respond(schema.MethodDiscover, 403, "<html>Blocked")
	mcptest.Equal(t, "echo", connect(t, mcptest.HTTP(t, mcptest.Behaviour{}, firewall)).text("echo", `{}`), `{}`)

	for sent, respond := range map[string]mcptest.Intercept{
		"server/discover":            mcptest.Respond(schema.MethodDiscover, 403, "", "WWW-Authenticate", `Bearer scope="a"`),
		"server/discover initialize": mcptest.Respond("", 403, ""),
	} {
		s := build(t, mcptest.HTTP(t, mcptest.Behaviour{}, respond))
		wantKind(t, wantKind(t, s.Connect(t.Context()), client.ErrConnection).Cause, client.ErrAuthorization)
		mcptest.Equal(t, "sent", strings.Join(s.sentMethods(), " "), sent)
	}
}

func TestStatus400ForAForgottenSession(t *testing.T) {
	for failure, expired := range map[string]bool{
		`{"code":-32000,"message":"Bad Request: No valid session ID provided"}`: true,
		`{"code":-32000,"message":"Bad Request: Server not initialized"}`:       true,
		`{"code":-32602,"message":"invalid session name"}`:                      false,
		`{"code":-32000,"message":"Bad Request"}`:                               false,
	} {
		refuse := mcptest.Respond(schema.MethodCallTool, 400, `{"jsonrpc":"2.0","error":`+failure+`}`)
		s := connect(t, mcptest.HTTP(t, mcptest.Behaviour{}, func(w http.ResponseWriter, r *http.Request, message jsonrpc.Message) bool {
			return r.Header.Get("Mcp-Session-Id") == "session-1" && refuse(w, r, message)
		}))
		if !expired {
			s.fails(client.ErrRequest, "echo", `{}`)
			continue
		}
		mcptest.Equal(t, "code", *s.fails(client.ErrConnection, "echo", `{}`).Code, 404)
		mcptest.Equal(t, "echo in a new session", s.text("echo", `{}`), `{}`)
	}
}

func TestTheGETStreamIsReopenedAfterAPassingFailure(t *testing.T) {
	var gets atomic.Int64
	target := mcptest.HTTP(t, mcptest.Behaviour{}, func(w http.ResponseWriter, r *http.Request, _ jsonrpc.Message) bool {
		if r.Method != http.MethodGet {
			return false
		}
		if gets.Add(1)%2 == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			mcptest.Stream(w, "retry: 10\ndata: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/message\"}\n\n")
		}
		return true
	})
	var heard atomic.Int64
	connect(t, target, client.OnNotification(func(string, json.RawMessage) { heard.Add(1) }))
	mcptest.Eventually(t, "a notification after each of two failures", func() bool { return heard.Load() >= 2 })
}

func TestAMissingBlankLineIsNamed(t *testing.T) {
	for _, ending := range []string{"", "\n"} {
		closed := connect(t, mcptest.HTTP(t, mcptest.Behaviour{}, streams("data: "+done+ending)))
		mcptest.Contains(t, closed.fails(client.ErrRequest, "echo", `{}`).Detail, "without the blank line")

		open := connect(t, mcptest.HTTP(t, mcptest.Behaviour{}, func(w http.ResponseWriter, r *http.Request, message jsonrpc.Message) bool {
			if message.Method != schema.MethodCallTool {
				return false
			}
			mcptest.Stream(w, "data: "+strings.ReplaceAll(done, "$ID", string(message.ID))+ending)
			<-r.Context().Done()
			return true
		}))
		failure := open.fails(client.ErrTimeout, "echo", `{}`, client.Timeout(700*time.Millisecond))
		mcptest.Contains(t, failure.Detail, "without the blank line")
	}
}

func TestAnHTTPResponseThatIsNotTheReplySaysWhatCame(t *testing.T) {
	const others = `{"jsonrpc":"2.0","id":77,"result":{}}`
	hugeHeader := mcptest.Respond(schema.MethodCallTool, 200, "", "X-Big", strings.Repeat("h", 1<<20))
	for says, respond := range map[string]mcptest.Intercept{
		"a response with the id 77":        answersJSON(others),
		"with the id 77, while this":       streams("data: " + others + "\n\n"),
		"for a notification":               mcptest.Respond(schema.MethodCallTool, 202, ""),
		"limit of 64 KB for an event's id": streams("id: " + strings.Repeat("i", 66<<10) + "\ndata: " + done + "\n\n"),
		"1 MB for the response headers":    hugeHeader,
	} {
		s := connect(t, mcptest.HTTP(t, mcptest.Behaviour{}, respond), patience)
		text := explained(s.fails(client.ErrRequest, "echo", `{}`))
		mcptest.Contains(t, text, says)
		mcptest.Equal(t, "blames the URL", strings.Contains(text, "URL"), false)
	}
}

func TestTheHeaderLimitIsNamedOverHTTP2(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for range 1030 {
			w.Header().Add("X-Big", strings.Repeat("h", 1<<10))
		}
		_, _ = io.WriteString(w, "{}")
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	target := transport.HTTP{URL: server.URL, TLS: server.Client().Transport.(*http.Transport).TLSClientConfig}
	mcptest.Contains(t, wantKind(t, build(t, target).Connect(t.Context()), client.ErrConnection).Detail, "the response headers")
}
