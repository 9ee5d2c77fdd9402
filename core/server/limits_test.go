package server_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/core/server/demo"
	"mcploupe/internal/dev/mcptest"
)

// unrecorded is a subject with no capture, which would take most of the time of a flood.
func unrecorded(t *testing.T) subject {
	s := subject{Demo: demo.New(), t: t}
	t.Cleanup(s.Close)
	return s
}

func TestAClientThatDoesNotReadHasToWait(t *testing.T) {
	const requests = 40
	message := strings.Repeat("x", 1<<20)
	synctest.Test(t, func(t *testing.T) {
		p := unrecorded(t).pipe()
		p.lines.Buffer(nil, 2<<20)
		p.ask(initialize(schema.Revision20251125))
		var written atomic.Int32
		go func() {
			for id := range requests {
				p.write(fmt.Sprintf(`{"jsonrpc":"2.0","id":"%d%s","method":"ping"}`, id, message))
				written.Add(1)
			}
		}()
		synctest.Wait()
		if count := written.Load(); count < 16 || count > 26 {
			t.Errorf("the server read %d MiB while the client read nothing", count)
		}
		for range requests {
			mcptest.Contains(t, p.read(), `"result":{}`)
		}
	})
}

func TestAClientThatLeavesTooMuchUnreadIsDropped(t *testing.T) {
	s := unrecorded(t)
	large := schema.ToolResult{Content: []schema.Content{schema.Text(strings.Repeat("x", 4<<20))}}
	release := make(chan struct{})
	s.addTool("large", "", func(context.Context, *server.Call) (schema.ToolResult, error) {
		<-release
		return large, nil
	})
	input, client := io.Pipe()
	unread, output := io.Pipe()
	defer func() { _, _ = client.Close(), unread.Close() }()
	go func() {
		defer close(release)
		_, _ = fmt.Fprintln(client, initialize(schema.Revision20251125))
		for id := range 33 {
			_, _ = fmt.Fprintln(client, call(id+1, "large", `{}`))
		}
	}()
	mcptest.WithinBudget(t, 512<<20, func() { s.ServeStdio(t.Context(), input, output) })
}

func TestOpenRequestsAreLimited(t *testing.T) {
	s := unrecorded(t)
	s.addTool("endless", "", func(ctx context.Context, _ *server.Call) (schema.ToolResult, error) {
		<-ctx.Done()
		return schema.ToolResult{}, ctx.Err()
	})
	p := s.pipe()
	p.ask(initialize(schema.Revision20251125))
	mcptest.WithinBudget(t, 128<<20, func() {
		for id := range 10_000 {
			p.write(call(id+1, "endless", `{}`))
		}
		mcptest.Contains(t, p.ask(echo(10_001, "a")), `"id":10001,"error"`, "More than 10000 requests are open")
	})
}

func TestSubscriptionsAreLimited(t *testing.T) {
	c := unrecorded(t).talker(false, `{}`)
	uri := func(id any) string { return fmt.Sprintf(`{"uri":"%v"}`, id) }
	c.refused(schema.MethodSubscribe, uri(strings.Repeat("x", 8<<10+1)), -32602, "limit of 8 KiB")
	for id := range 10_000 {
		c.result(schema.MethodSubscribe, uri(id))
	}
	c.refused(schema.MethodSubscribe, uri("more"), -32602, "10000 subscriptions")
	c.result(schema.MethodUnsubscribe, uri(0))
	c.result(schema.MethodSubscribe, uri("more"))
}

func TestSessionsAreLimited(t *testing.T) {
	handler := unrecorded(t).Handler()
	start := func() int { return post(handler, strings.NewReader(initialize(schema.Revision20251125))).Code }
	mcptest.WithinBudget(t, 32<<20, func() {
		for range 1000 {
			mcptest.Equal(t, "status within the limit", start(), http.StatusOK)
		}
		mcptest.Equal(t, "status past the limit", start(), http.StatusServiceUnavailable)
	})
}

func TestACookieSetByMiddlewareIsSentButNotRecorded(t *testing.T) {
	const cookie = "session=private-cookie; HttpOnly"
	s := newSubject(t)
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", cookie)
		s.Handler().ServeHTTP(w, r)
	})
	for _, body := range []string{initialize(schema.Revision20251125), "{"} {
		mcptest.Equal(t, "the cookie sent", post(handler, strings.NewReader(body)).Header().Get("Set-Cookie"), cookie)
	}
	responses := mcptest.Records(t, s.store, capture.KindHTTPResponse)
	mcptest.Equal(t, "responses", len(responses), 2)
	for _, response := range responses {
		mcptest.Equal(t, "the cookie recorded", http.Header(response.HTTP.Header).Get("Set-Cookie"), "[masked]")
		mcptest.Equal(t, "marked as masked", response.Masked, true)
	}
}
