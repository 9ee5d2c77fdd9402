package server_test

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/event"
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

func TestWaitingNotificationsAreLimited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := unrecorded(t)
		var heard atomic.Int32
		(*event.Dispatcher)(s.Listeners).OnNotification("stuck", func(ctx context.Context, _ *event.Notification) error {
			heard.Add(1)
			<-ctx.Done()
			return nil
		})
		p := s.pipe()
		p.ask(initialize(schema.Revision20251125))
		for range 10_001 {
			p.write(`{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}`)
		}
		mcptest.Equal(t, "the reply to a later request", p.ask(echo(1, "a")), echoed(1, "a"))
		mcptest.Equal(t, "notifications handled", heard.Load(), 10_000)
	})
}

func TestTheBytesOfTasksAreLimited(t *testing.T) {
	const refusal = "limit of 1 MiB for tasks"
	text := strings.Repeat("x", 600<<10)
	large := `{"name":"gate","task":{},"arguments":{"text":"` + text + `"}}`
	eachEra(t, func(t *testing.T, modern bool) {
		mcptest.WithinBudget(t, 64<<20, func() {
			synctest.Test(t, func(t *testing.T) {
				s := subject{Demo: demo.New(server.WithTaskBytes(1 << 20)), t: t}
				defer s.Close()
				gate := s.addGate()
				s.addTool("long", schema.TaskRequired, func(context.Context, *server.Call) (schema.ToolResult, error) {
					return schema.ToolResult{Content: []schema.Content{schema.Text(text)}}, nil
				})
				c := s.talker(modern, offersAll)
				c.result(schema.MethodCallTool, large)
				c.refused(schema.MethodCallTool, large, -32603, refusal)
				mcptest.Contains(t, c.outcome(c.start("long"), schema.TaskFailed), refusal)

				// A task that ends gives up its request, and one that expires its result.
				close(gate.release)
				synctest.Wait()
				c.start("long")
				synctest.Wait()
				c.refused(schema.MethodCallTool, large, -32603, refusal)
				time.Sleep(2 * time.Hour)
				mcptest.Contains(t, c.result(schema.MethodCallTool, large), "working")
			})
		})
	})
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
		mcptest.Equal(t, "the cookie recorded", response.HTTP.Header.Get("Set-Cookie"), "[masked]")
		mcptest.Equal(t, "marked as masked", response.Masked, true)
	}
}
