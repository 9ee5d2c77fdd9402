package client_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
)

func TestHTTPWithSSEIsDetectedOrPinned(t *testing.T) {
	for _, style := range []transport.Style{"", transport.SSE} {
		target := mcptest.EverythingSSE(t)
		target.Style = style
		s := connect(t, target)
		mcptest.Equal(t, "SSE", s.Server().SSE, true)
		mcptest.Equal(t, "the answer", s.text("echo", `{"message":"old"}`), "Echo: old")
		mcptest.Equal(t, "faults", mcptest.Faults(t, s.store), "")
		if style == "" {
			target.Style = transport.Streamable
			mcptest.Equal(t, "the status without detection", wantKind(t, build(t, target).Connect(t.Context()), client.ErrConnection).HTTPStatus, 404)
		}
	}
}

func TestAnSSEEndpointOnAnotherOriginIsRefused(t *testing.T) {
	target := mcptest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		mcptest.Stream(w, "event: endpoint\ndata: http://"+mcptest.FreeAddress(t)+"/messages\n\n")
	}))
	target.Style = transport.SSE
	mcptest.Contains(t, wantKind(t, build(t, target).Connect(t.Context()), client.ErrConnection).Detail, "Nothing is sent there")
}

func TestTheEndOfAnSSEStreamEndsTheConnection(t *testing.T) {
	server := httptest.NewServer(mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return mcptest.SDKServer() }, nil))
	defer server.Close()
	ended := make(chan *client.Error, 1)
	s := connect(t, transport.HTTP{URL: server.URL}, client.OnDisconnect(func(reason *client.Error) { ended <- reason }))
	mcptest.Equal(t, "the answer", s.text("echo", `{"a":1}`), `{"a":1}`)
	server.CloseClientConnections()
	mcptest.Contains(t, (<-ended).Detail, "event stream ended")
}

func TestCompletionOfTheReferenceServer(t *testing.T) {
	s := connect(t, mcptest.NPM(t, "mcp-server-everything"))
	got := mcptest.Must(s.Complete(t.Context(), client.Completing{Prompt: "completable-prompt", Argument: "department", Typed: "E"}))
	mcptest.Equal(t, "departments", strings.Join(got.Values, ","), "Engineering")
	got = mcptest.Must(s.Complete(t.Context(), client.Completing{Prompt: "completable-prompt", Argument: "name", Others: map[string]string{"department": "Sales"}}))
	mcptest.Equal(t, "names for a department", len(got.Values), 3)
}

func TestTasksOfTheReferenceServer(t *testing.T) {
	sample := func(context.Context, client.Sampling) (json.RawMessage, error) {
		return []byte(`{"role":"assistant","model":"test","content":{"type":"text","text":"sampled in a task"}}`), nil
	}
	s := connect(t, mcptest.NPM(t, "mcp-server-everything"), client.WithSampling(sample), answering(schema.ElicitResult{Action: schema.ElicitDecline}))
	mcptest.Equal(t, "tasks are offered", s.Server().OffersTasks(), true)
	mcptest.Eventually(t, "the tools that depend on our capabilities", func() bool {
		return slices.ContainsFunc(mcptest.Must(s.ListTools(t.Context())).Entries, func(tool client.Entry[schema.Tool]) bool { return tool.Key == "trigger-sampling-request-async" })
	})
	var statuses []schema.TaskStatus
	result := mcptest.Must(s.CallTool(t.Context(), "simulate-research-query", []byte(`{"topic":"loupes"}`), client.OnTask(func(task schema.Task) { statuses = append(statuses, task.Status) })))
	mcptest.Contains(t, *result.Content[0].Text, "loupes")
	mcptest.Equal(t, "statuses", fmt.Sprint(slices.Compact(statuses)), "[working completed]")

	ctx, cancel := context.WithCancel(t.Context())
	_, err := s.CallTool(ctx, "simulate-research-query", []byte(`{"topic":"x"}`), client.OnTask(func(schema.Task) { cancel() }))
	wantKind(t, err, client.ErrCancelled)
	mcptest.Contains(t, fmt.Sprint(s.sentMethods()), "tasks/get tasks/result", "tasks/cancel")

	mcptest.Contains(t, s.text("trigger-sampling-request-async", `{"prompt":"hi"}`), "sampled in a task")
}
