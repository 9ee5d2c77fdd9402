package server_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/internal/dev/mcptest"
)

// post hands the handler a request, with no network. The header has names and values by turns.
func post(handler http.Handler, body io.Reader, header ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodPost, "http://127.0.0.1:7391/mcp", body)
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
		if header[i] == "Host" {
			request.Host = header[i+1]
		}
	}
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	return response
}

type endless struct{}

func (endless) Read(buffer []byte) (int, error) { return len(buffer), nil }

func TestHTTPRefusals(t *testing.T) {
	s := newSubject(t, server.WithMaxMessage(8<<10), server.WithAllowedHosts("dev.example"))
	hello := initialize(schema.Revision20251125)
	stateless := func(method, revision, more string) string {
		meta := `"_meta":{"` + schema.MetaRevision + `":"` + revision + `","` + schema.MetaCapabilities + `":{}}`
		return `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":{` + more + meta + `}}`
	}
	modern := func(method string, more ...string) []string {
		return append([]string{"Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", method}, more...)
	}
	for _, c := range []struct {
		body   string
		header []string
		status int
		says   string
	}{
		{hello, []string{"Host", "evil.example:7391"}, 403, `The Host \"evil.example:7391\"`},
		{hello, []string{"Host", "localhost.evil.example"}, 403, "The Host"},
		{hello, []string{"Origin", "https://evil.example"}, 403, "The Origin"},
		{hello, []string{"Origin", "null"}, 403, "The Origin"},
		{hello, []string{"Host", "[::1]:7391", "Origin", "http://localhost:6274"}, 200, "mcploupe-demo"},
		{hello, []string{"Host", "DEV.example"}, 200, "mcploupe-demo"},
		{hello, []string{"Content-Type", "text/plain"}, 415, "application/json"},
		{echo(1, strings.Repeat("x", 9<<10)), nil, 413, "limit of 8 KB"},
		{call(1, "echo", strings.Repeat("[", 1001)), nil, 400, "1000 levels"},
		{"{", nil, 400, "-32700"},
		{echo(1, "a"), nil, 400, "send initialize first"},
		{echo(1, "a"), []string{"Mcp-Session-Id", "old"}, 404, "expired"},
		{echo(1, "a"), modern("tools/call"), 400, "-32602"},
		{stateless("tools/list", "2026-07-28", ""), modern("tools/call"), 400, "-32020"},
		{stateless("tools/call", "2026-07-28", `"name":"echo",`), modern("tools/call", "Mcp-Name", "add"), 400, "-32020"},
		{stateless("tools/call", "2026-07-28", `"name":"ask_name",`), modern("tools/call", "Mcp-Name", "ask_name"), 400, "-32021"},
		{stateless("tools/list", "2099-01-01", ""), modern("tools/list", "Mcp-Protocol-Version", "2099-01-01"), 400, `"supported":["2026-07-28"`},
		{stateless("ping", "2026-07-28", ""), modern("ping"), 404, "-32601"},
	} {
		response := post(s.Handler(), strings.NewReader(c.body), c.header...)
		if response.Code != c.status || !strings.Contains(response.Body.String(), c.says) {
			t.Errorf("%.80s with %v: %d %s", c.body, c.header, response.Code, response.Body)
		}
	}
	mcptest.Equal(t, "status for a body with no end", post(s.Handler(), endless{}).Code, 413)
}

func TestIdleSessionsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := newSubject(t).Handler()
		session := post(handler, strings.NewReader(initialize(schema.Revision20251125))).Header().Get("Mcp-Session-Id")
		use := func(body string) int { return post(handler, strings.NewReader(body), "Mcp-Session-Id", session).Code }
		time.Sleep(server.DefaultSessionTimeout - time.Second)
		mcptest.Equal(t, "status of a call that takes an hour", use(call(1, "sleep", `{"seconds":3600}`)), 200)
		time.Sleep(server.DefaultSessionTimeout - time.Second)
		mcptest.Equal(t, "status just in time", use(echo(2, "a")), 200)
		time.Sleep(server.DefaultSessionTimeout + time.Second)
		mcptest.Equal(t, "status too late", use(echo(3, "a")), 404)
	})
}

func TestMirroredArgumentsAreChecked(t *testing.T) {
	s := newSubject(t)
	regional := schema.Tool{Name: "regional", InputSchema: []byte(`{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}}}`)}
	mcptest.Equal(t, "adding", s.AddTool(regional, func(context.Context, *server.Call) (schema.ToolResult, error) { return schema.ToolResult{}, nil }), nil)
	mcptest.Must(s.connect(mcptest.Serve(t, s.Handler()), "").CallTool(t.Context(), "regional", []byte(`{"region":"Zürich"}`)))
	// Our client has not listed the tool, so its first try lacks the header.
	mcptest.Contains(t, string(mcptest.Must(os.ReadFile(s.store.Path()))), "needs one Mcp-Param-Region header")
}
