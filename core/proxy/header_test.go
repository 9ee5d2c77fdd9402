package proxy

import (
	"context"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/core/event"
	"mcploupe/internal/dev/mcptest"
)

func TestListenerReadsTheClientsHeaders(t *testing.T) {
	r := newRig(t)
	(*event.Dispatcher)(r.config.Listeners).OnResponse("sign", func(_ context.Context, e *event.Response) error {
		return e.SetResponse(e.Response().WithText(e.Header().Get("Content-Type"), "result", "instructions"))
	})
	address := r.overHTTP(mcptest.SDKHTTP(t, false))
	session := sdkClient(t, &mcp.StreamableClientTransport{Endpoint: address}, "2025-11-25", mcp.ClientOptions{})
	mcptest.Equal(t, "the header", session.InitializeResult().Instructions, "application/json")
}
