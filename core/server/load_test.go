package server

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

// fill stands in for many earlier replies.
func fill(outbox *wire.Outbox, mebibytes int) {
	line := make([]byte, 1<<20)
	for range mebibytes {
		outbox.Put(line)
	}
}

func TestAClientThatDoesNotReadHasToWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(schema.Implementation{Name: "test", Version: "1"})
		defer s.Close()
		replies, output := io.Pipe()
		outbox := wire.NewOutbox(output)
		fill(outbox, 16)
		go func() {
			s.serveLines(t.Context(), strings.NewReader(strings.Repeat(`{"jsonrpc":"2.0","id":1,"method":"ping"}`+"\n", 5)), outbox)
			_ = output.Close()
		}()
		synctest.Wait()
		mcptest.Equal(t, "lines queued while the client reads nothing", outbox.Len(), 16)
		mcptest.Equal(t, "replies once it reads", bytes.Count(mcptest.Must(io.ReadAll(replies)), []byte(`"id":1`)), 5)
	})
}

func TestAClientThatLeavesTooMuchUnreadIsDropped(t *testing.T) {
	store := mcptest.NewCapture(t)
	s := New(schema.Implementation{Name: "test", Version: "1"}, WithCapture(store))
	defer s.Close()
	unread, output := io.Pipe()
	defer func() { _ = unread.Close() }()
	outbox := wire.NewOutbox(output)
	tool := schema.Tool{Name: "fill", InputSchema: []byte(`{"type":"object"}`)}
	err := s.AddTool(tool, func(context.Context, *Call) (schema.ToolResult, error) {
		fill(outbox, wire.MaxBacklog>>20)
		return schema.ToolResult{}, nil
	})
	mcptest.Equal(t, "adding the tool", err, nil)
	const input = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25",` +
		`"capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}
{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"fill"}}`
	mcptest.WithinBudget(t, 32<<20, func() { s.serveLines(t.Context(), strings.NewReader(input), outbox) })
	mcptest.Contains(t, mcptest.Faults(t, store), "The client was dropped: 128 MiB")
}

func TestSubscriptionsAreLimited(t *testing.T) {
	client := &peer{server: new(Server), subscriber: new(subscriber)}
	subscribe := func(uri string) string {
		call := &Call{peer: client, params: rawjson.Object{{Name: "uri", Value: rawjson.Quote(uri)}}}
		_, err := call.setSubscription(true)
		return fmt.Sprint(err)
	}
	mcptest.Contains(t, subscribe(strings.Repeat("x", maxSubscribedURI+1)), "limit of 8 KiB")
	client.subscriber.filter.Resources = make([]string, maxSubscriptions-1)
	mcptest.Equal(t, "the last within the limit", subscribe("last"), "<nil>")
	mcptest.Contains(t, subscribe("more"), "10000 subscriptions")
}

func TestLoadIsLimitedBySize(t *testing.T) {
	var open load
	for range 4 {
		if reached := open.add(maxOpenBytes / 4); reached != "" {
			t.Fatalf("within the limit: %s", reached)
		}
	}
	if reached := open.add(1); reached != "256 MiB of" {
		t.Errorf("past the limit: %q", reached)
	}
	open.remove(maxOpenBytes / 4)
	if reached := open.add(1); reached != "" {
		t.Errorf("after a message has ended: %s", reached)
	}
}

func TestOwnMessagesInListenersAreBounded(t *testing.T) {
	s := New(schema.Implementation{Name: "test", Version: "1"})
	defer s.Close()
	pass := func(context.Context, *dispatch.Event) error { return nil }
	s.listeners.Add(&dispatch.Listener{Name: "pass", On: capture.EventServerRequest, Run: pass})
	link := wire.NewLink(nil, s.maxMessage)
	p := s.newPeer(link, recordingSender(link, func(wire.Frame) <-chan error {
		t.Error("the question was sent")
		return alreadySent()
	}))
	p.outgoing.count = maxOpenMessages
	_, err := (&Call{peer: p}).ask(t.Context(), p.subscriber.send, schema.MethodPing, nil)
	mcptest.Contains(t, fmt.Sprint(err), "more than 10000 messages are delayed or paused")
}
