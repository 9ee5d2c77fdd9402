package server_test

import (
	"bytes"
	"context"
	"io"
	"log"
	"net/http"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/event"
	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/internal/dev/mcptest"
)

func TestListenerReadsHeadersAndWritesToItsTrace(t *testing.T) {
	for _, revision := range []schema.Revision{schema.Revision20251125, schema.Revision20260728} {
		s := newSubject(t)
		s.events.OnRequest("meddle", func(_ context.Context, e *event.Request) error {
			e.Header().Del("X-Tenant") // it has a copy
			return nil
		})
		s.events.OnResponse("tenant", func(_ context.Context, e *event.Response) error {
			e.Log("tenant")
			e.Log("[" + e.Header().Get("X-Tenant") + "]")
			return nil
		})
		lastNote := func() string {
			records := mcptest.Records(t, s.store, capture.KindListener)
			return records[len(records)-1].Note
		}
		s.pipe().ask(echo(1, "a"))
		mcptest.Equal(t, "the note on stdio", lastNote(), "tenant\n[]")

		way := mcptest.Serve(t, s.Handler())
		way.Header = http.Header{"X-Tenant": {"acme"}}
		mcptest.Must(s.connect(way, revision).CallTool(t.Context(), "fail", nil))
		mcptest.Equal(t, "the note over HTTP", lastNote(), "tenant\n[acme]")
	}
}

func TestRequestKeyLastsForOneRequest(t *testing.T) {
	var trail event.RequestKey[string]
	add := func(scope *event.Scope, step string) string {
		before, _ := trail.Get(scope)
		trail.Set(scope, before+step)
		return before + step
	}
	s := newSubject(t)
	s.events.OnRequest("first", func(_ context.Context, e *event.Request) error {
		add(e.Scope(), "request ")
		return nil
	})
	s.events.OnResponse("last", func(_ context.Context, e *event.Response) error {
		return e.SetResponse(e.Response().WithText(add(e.Scope(), "response"), "result", "content", "0", "text"))
	})
	err := s.AddTool(schema.Tool{Name: "walk"}, func(_ context.Context, call *server.Call) (schema.ToolResult, error) {
		add(call.Scope(), "handler ")
		return schema.ToolResult{Content: []schema.Content{schema.Text("replaced")}}, nil
	})
	mcptest.Equal(t, "adding the tool", err, nil)
	p := s.pipe()
	for id := range 2 {
		mcptest.Equal(t, "reply", p.ask(call(id, "walk", "{}")), echoed(id, "request handler response"))
	}
}

func TestPanicIsLoggedOnlyWithoutACapture(t *testing.T) {
	var logged bytes.Buffer
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	events := event.NewDispatcher()
	events.OnRequest("bad", func(context.Context, *event.Request) error { panic("boom") })
	serve := func(options ...server.Option) {
		s := server.New(schema.Implementation{Name: "s"}, append(options, server.WithDispatcher(events))...)
		defer s.Close()
		s.ServeStdio(t.Context(), strings.NewReader(echo(1, "a")+"\n"), io.Discard)
	}
	serve(server.WithCapture(mcptest.NewCapture(t)))
	mcptest.Equal(t, "the log with a capture", logged.String(), "")
	serve()
	mcptest.Contains(t, logged.String(), `the listener "bad" failed on request: panic: boom`, "scope_test.go:")
}
