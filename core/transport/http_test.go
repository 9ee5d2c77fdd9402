package transport_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

func replyWithJSON(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Mcp-Session-Id", "s1")
	_, _ = io.WriteString(w, pong)
}

func TestValidate(t *testing.T) {
	const url = "http://localhost/mcp"
	for want, server := range map[string]transport.Transport{
		"the command is empty":     transport.Stdio{},
		`"=1" is not KEY=VALUE`:    transport.Stdio{Command: "x", Env: []string{"=1"}},
		"not an http or https URL": transport.HTTP{URL: "localhost/mcp"},
		"me:[masked]@localhost:x":  transport.HTTP{URL: "http://me:hunter2@localhost:x"},
		`"ws" is not http or sse`:  transport.HTTP{URL: url, Style: "ws"},
		"not a valid header name":  transport.HTTP{URL: url, Header: http.Header{"A B": {"c"}}},
		"has a line break":         transport.HTTP{URL: url, Header: http.Header{"A": {"b\nc"}}},
	} {
		if err := server.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	mcptest.Equal(t, "a valid URL", transport.HTTP{URL: url}.Validate(), nil)
}

func TestSessionIsSentAndThenDeleted(t *testing.T) {
	peer := dial(t, mcptest.Serve(t, http.HandlerFunc(replyWithJSON)))
	mcptest.Equal(t, "reply", peer.exchange(initialize, ""), pong)
	peer.exchange(ping, schema.Revision20251125)
	peer.conn.Close()

	var requests []string
	for _, record := range peer.records(capture.KindHTTPRequest) {
		header := record.HTTP.Header
		requests = append(requests, record.HTTP.Method+" "+header.Get("Mcp-Session-Id")+" "+header.Get("Mcp-Protocol-Version"))
	}
	mcptest.Equal(t, "requests", strings.Join(requests, "|"), "POST  |POST s1 2025-11-25|DELETE s1 2025-11-25")
	mcptest.Equal(t, "sending after Close", peer.send(ping, schema.Revision20251125), net.ErrClosed)
}

type fixedToken string

func (f fixedToken) Token(context.Context) string { return string(f) }

func (fixedToken) Renew(context.Context, *transport.StatusError, int) (bool, error) {
	return false, nil
}

func TestOwnAuthorizationHeaderOverridesTheAuthorizer(t *testing.T) {
	for want, header := range map[string]http.Header{"Bearer issued": nil, "Bearer own": {"authorization": {"Bearer own"}}} {
		server := mcptest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mcptest.Equal(t, "header sent", r.Header.Get("Authorization"), want)
			w.WriteHeader(http.StatusUnauthorized)
		}))
		server.Header = header
		server.Authorizer = fixedToken("issued")
		peer := dial(t, server)
		refusal, ok := errors.AsType[*transport.StatusError](peer.send(ping, schema.Revision20260728))
		if !ok || !refusal.Refused() || refusal.HadCredential != (header != nil) {
			t.Errorf("%s: got %+v", want, refusal)
		}
		recorded := peer.records(capture.KindHTTPRequest)[0].HTTP.Header
		mcptest.Equal(t, "header recorded", recorded.Get("Authorization"), "Bearer [masked]")
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	peer := dial(t, mcptest.Serve(t, http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect)))
	mcptest.Equal(t, "error", peer.send(ping, schema.Revision20260728).Error(), "HTTP 307 Temporary Redirect")
}

func TestBrokenStreamIsResumedFromItsLastEvent(t *testing.T) {
	peer := dial(t, mcptest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Last-Event-ID") == "e1" {
			mcptest.Stream(w, "data: "+pong+"\n\n")
		} else {
			mcptest.Stream(w, "id: e1\nretry: 1\n\n")
		}
	})))
	mcptest.Equal(t, "reply", peer.exchange(ping, schema.Revision20251125), pong)
	mcptest.Contains(t, peer.send(ping, schema.Revision20260728).Error(), "2026-07-28 cannot resume")
}

// sseServer is an HTTP+SSE server that names the endpoint, answers one message and then ends its stream.
func sseServer(t *testing.T, endpoint string) transport.HTTP {
	posted := make(chan struct{})
	return mcptest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/messages":
			w.WriteHeader(http.StatusAccepted)
			close(posted)
		case r.Method == http.MethodPost:
			w.WriteHeader(http.StatusMethodNotAllowed)
		default:
			mcptest.Stream(w, "event: endpoint\ndata: "+endpoint+"\n\n")
			select {
			case <-posted:
				_, _ = io.WriteString(w, "data: "+pong+"\n\n")
			case <-r.Context().Done():
			}
		}
	}))
}

func TestSSEIsDetected(t *testing.T) {
	peer := dial(t, sseServer(t, "/messages"))
	mcptest.Equal(t, "reply", peer.exchange(initialize, ""), pong)
	mcptest.Equal(t, "uses HTTP+SSE", wire.IsSSE(peer.conn), true)
	mcptest.Contains(t, (<-peer.ended).Error(), "the event stream ended")
}

func TestSSEEndpointMustBeOnTheSameServer(t *testing.T) {
	other := mcptest.Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the other server got a request")
	}))
	server := sseServer(t, other.URL)
	server.Style = transport.SSE
	mcptest.Contains(t, dial(t, server).send(initialize, "").Error(), "asks for messages at http://127.0.0.1:")
}
