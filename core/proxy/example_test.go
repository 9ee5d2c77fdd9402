package proxy_test

import (
	"context"
	"log"
	"net/http/httptest"
	"os"
	"strings"

	"mcploupe/core/event"
	"mcploupe/core/proxy"
	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/core/transport"
)

// A tap between a client on stdio and a server over HTTP, with a listener that changes the response.
func ExampleTap_Bridge() {
	srv := server.New(schema.Implementation{Name: "example", Version: "1.0.0"})
	defer srv.Close()
	web := httptest.NewServer(srv.Handler())
	defer web.Close()

	events := event.NewDispatcher()
	events.OnResponse("shorten", func(_ context.Context, e *event.Response) error {
		info := e.Response().Get("result", "serverInfo")
		return e.SetResponse(e.Response().With(info, "result"))
	})
	tap := proxy.New(proxy.Config{Listeners: (*proxy.Listeners)(events), MaxMessage: 1 << 20})
	defer tap.Close()

	const request = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`
	err := tap.Bridge(context.Background(), transport.HTTP{URL: web.URL}, strings.NewReader(request), os.Stdout)
	if err != nil {
		log.Fatal(err)
	}
	// Output: {"jsonrpc":"2.0","id":1,"result":{"name":"example","version":"1.0.0"}}
}
