package replay

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/core/server/demo"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func newReplay(t *testing.T, store *capture.Store) *Replay {
	replay := mcptest.Must(New(t.Context(), store))
	t.Cleanup(replay.Close)
	return replay
}

func TestAnswersComeInOrderAndByteForByte(t *testing.T) {
	replay := newReplay(t, mcptest.Conversation(t,
		`>{"id":1,"method":"tools/call","params":{"name":"a","arguments":{"x":1,"y":2},"_meta":{"progressToken":5}}}`,
		`<{"method":"notifications/progress","params":{"progressToken":5,"progress":1.0}}`,
		`<{"method":"notifications/message","params":{"level":"info","data":{"n":1}}}`,
		`<{"id":1,"result":{"z": 1.10, "a":"\u00e9"}}`,
		`>{"id":2,"method":"tools/call","params":{"name":"a","arguments":{"x":1,"y":2}}}`, `<{"id":2,"error":{"code":7,"message":"no","data":[1.0]}}`,
		`>{"id":3,"method":"tools/call","params":{"name":"b"}}`, "<{\"id\":3,\"result\":{\n\"n\": 1\n}}",
	))
	ask := func(method, params string) string {
		var out strings.Builder
		replay.ServeStdio(t.Context(), bytes.NewReader(append(jsonrpc.NewRequest(`"i"`, method, []byte(params)), '\n')), &out)
		return strings.ReplaceAll(out.String(), `"jsonrpc":"2.0",`, "")
	}
	const again = `{"arguments":{"y":2,"x":1},"name":"a","_meta":{"progressToken":"p"}}`
	mcptest.Equal(t, "the first", ask("tools/call", again), `{"method":"notifications/progress","params":{"progressToken":"p","progress":1.0}}
{"method":"notifications/message","params":{"level":"info","data":{"n":1}}}
{"id":"i","result":{"z": 1.10, "a":"\u00e9"}}
`)
	for range 2 {
		mcptest.Equal(t, "the last", ask("tools/call", again), `{"id":"i","error":{"code":7,"message":"no","data":[1.0]}}`+"\n")
	}
	mcptest.Equal(t, "one that had lines", ask("tools/call", `{"name":"b"}`), `{"id":"i","result":{"n":1}}`+"\n")
	mcptest.Contains(t, ask("tools/call", `{"name":"a"}`), "-32602", `Not recorded: tools/call a. The capture has: tools/call a {\"x\":1,\"y\":2}"`)
	mcptest.Contains(t, ask("prompts/list", `{}`), "-32601", "Not recorded: prompts/list.", "It has: tools/call")
}

// survey is what the SDK's client learns of a server.
func survey(t *testing.T, address string, revision schema.Revision) string {
	options := &mcp.ClientOptions{ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"name": "Ada"}}, nil
	}}
	session := mcptest.Must(mcp.NewClient(&mcp.Implementation{Name: "sdk"}, options).
		Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: address}, &mcp.ClientSessionOptions{ProtocolVersion: string(revision)}))
	defer func() { _ = session.Close() }()
	introduced := session.InitializeResult()
	mcptest.Equal(t, "the revision", introduced.ProtocolVersion, string(revision))
	learnt := []string{introduced.ServerInfo.Name, introduced.Instructions, fmt.Sprint(introduced.Capabilities.Resources.Subscribe)}
	for tool, err := range session.Tools(t.Context(), nil) {
		learnt = append(learnt, mcptest.Must(tool, err).Name)
	}
	for _, call := range []*mcp.CallToolParams{{Name: "echo", Arguments: rawjson.Value(`{"message":"hi"}`)}, {Name: "ask_name"}} {
		learnt = append(learnt, mcptest.Must(session.CallTool(t.Context(), call)).Content[0].(*mcp.TextContent).Text)
	}
	_, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "crash"})
	return fmt.Sprint(learnt, err)
}

func TestTheSDKsClientOfEitherEraCannotTellAReplayOfEither(t *testing.T) {
	versions := []schema.Revision{schema.Revision20250618, schema.Revision20251125, schema.Revision20260728}
	for _, recorded := range versions {
		store := mcptest.NewCapture(t)
		local := demo.New(server.WithCapture(store))
		want := survey(t, mcptest.Serve(t, local.Handler()).URL, recorded)
		local.Close()
		mcptest.Contains(t, want, demo.Name, "hi Hello, Ada!", "Internal error")
		for _, asking := range versions {
			mcptest.Equal(t, fmt.Sprint(recorded, " replayed to ", asking), survey(t, mcptest.Serve(t, newReplay(t, store).Handler()).URL, asking), want)
		}
	}
}

func TestOnlyTheServersOwnAnswersAreReplayed(t *testing.T) {
	replay := newReplay(t, mcptest.AlteredConversation(t))
	for tool, want := range map[string]string{
		"edited": `"by":"server"`, "handled": `"by":"server"`, "asked": "Not recorded", "stubbed": "Not recorded",
	} {
		var out strings.Builder
		request := jsonrpc.NewRequest("1", "tools/call", []byte(`{"name":"`+tool+`"}`))
		replay.ServeStdio(t.Context(), bytes.NewReader(append(request, '\n')), &out)
		mcptest.Contains(t, out.String(), want)
	}
}
