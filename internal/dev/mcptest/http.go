package mcptest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/core/mcpheader"
)

// Intercept may answer an HTTP request in the server's place, and reports whether it did.
type Intercept func(w http.ResponseWriter, r *http.Request, message jsonrpc.Message) bool

// HTTP serves the server by Streamable HTTP on loopback. Intercept may be nil.
func HTTP(t testing.TB, behaviour Behaviour, intercept Intercept) transport.HTTP {
	server := &server{Behaviour: behaviour}
	var sessions atomic.Int64
	return Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var message jsonrpc.Message
		if messages, _, err := jsonrpc.Parse(body); err == nil {
			message = messages[0]
		}
		if intercept != nil && intercept(w, r, message) {
			return
		}
		if message.Method == schema.MethodInitialize && !behaviour.Modern {
			w.Header().Set(mcpheader.Session, fmt.Sprint("session-", sessions.Add(1)))
		}
		switch {
		case r.Method != http.MethodPost:
			w.WriteHeader(http.StatusMethodNotAllowed)
		case message.Kind != jsonrpc.Request:
			server.handle(exchange{Message: message})
			w.WriteHeader(http.StatusAccepted)
		default:
			Stream(w, "")
			server.handle(exchange{message, r.Context(), func(line string) { Stream(w, "data: "+line+"\n\n") }})
		}
	}))
}

// Serve serves a handler on loopback until the test ends.
func Serve(t testing.TB, handler http.Handler) transport.HTTP {
	listening := httptest.NewServer(handler)
	t.Cleanup(func() {
		listening.CloseClientConnections()
		listening.Close()
	})
	return transport.HTTP{URL: listening.URL + "/mcp"}
}

// Stream sends text at once as part of an event stream.
func Stream(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(w, text)
	_ = http.NewResponseController(w).Flush()
}

// Respond returns an Intercept that gives a fixed response to one JSON-RPC
// method, or to everything if method is "". Header alternates names and values.
func Respond(method string, status int, body string, header ...string) Intercept {
	return func(w http.ResponseWriter, _ *http.Request, message jsonrpc.Message) bool {
		if method != "" && message.Method != method {
			return false
		}
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, strings.ReplaceAll(body, "$ID", string(message.ID)))
		return true
	}
}
