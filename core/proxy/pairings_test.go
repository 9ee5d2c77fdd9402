package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	sdkrpc "github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
)

func sdkClient(t *testing.T, clientTransport mcp.Transport, revision string, options mcp.ClientOptions) *mcp.ClientSession {
	options.ElicitationHandler = func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"name": "Ada"}}, nil
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "sdk", Version: "1"}, &options)
	session, err := client.Connect(t.Context(), clientTransport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func describe[T any](result T, err error) string {
	if refusal, ok := errors.AsType[*sdkrpc.Error](err); ok {
		return fmt.Sprintln(refusal.Code, refusal.Message) // without the words of the client's transport
	}
	return fmt.Sprintln(string(mcptest.Must(json.Marshal(result))), err)
}

// answers has the official client use a server, up to a call that it cancels.
func answers(t *testing.T, clientTransport mcp.Transport, revision string) (all string) {
	ctx := t.Context()
	hanging, cancel := context.WithCancel(ctx)
	defer cancel()
	changed := make(chan struct{}, 1)
	session := sdkClient(t, clientTransport, revision, mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, progress *mcp.ProgressNotificationClientRequest) {
			mcptest.Equal(t, "the token", progress.Params.ProgressToken, "mine")
			cancel()
		},
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
	})
	all = describe(session.InitializeResult(), nil)
	for tool, err := range session.Tools(ctx, nil) {
		all += describe(tool, err)
	}
	for _, tool := range []string{"regional", "ask", "absent"} {
		all += describe(session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: map[string]any{"region": "é"}}))
	}
	all += describe(session.ReadResource(ctx, &mcp.ReadResourceParams{URI: "test://users/7"}))
	all += describe(session.CallTool(hanging, &mcp.CallToolParams{Name: "hang", Meta: mcp.Meta{"progressToken": "mine"}}))
	select {
	case <-changed:
	case <-time.After(10 * time.Second):
		t.Error("the cancellation did not reach the server, or its announcement the client")
	}
	return all
}

// eachPairing gives a test the official client's transport to the official server, through a tap.
func eachPairing(t *testing.T, listeners []string, test pairingTest) {
	eachPairingOn(t, []string{"2025-11-25", "2026-07-28"}, listeners, test)
}

type pairingTest func(r rig, revision string, tapped mcp.Transport, direct func() mcp.Transport)

func eachPairingOn(t *testing.T, revisions, listeners []string, test pairingTest) {
	for _, revision := range revisions {
		for _, pairing := range []string{"stdio to stdio", "stdio to HTTP", "HTTP to stdio", "HTTP to HTTP"} {
			t.Run(revision+"/"+pairing, func(t *testing.T) {
				command := mcptest.Stdio(mcptest.Behaviour{SDK: true})
				var server transport.Transport = command
				direct := func() mcp.Transport {
					process := exec.Command(command.Command)
					process.Env = command.Env
					return &mcp.CommandTransport{Command: process}
				}
				if stateless := revision == "2026-07-28"; strings.HasSuffix(pairing, "HTTP") {
					server = mcptest.SDKHTTP(t, stateless)
					direct = func() mcp.Transport {
						return &mcp.StreamableClientTransport{Endpoint: mcptest.SDKHTTP(t, stateless).URL}
					}
				}
				r := newRig(t, listeners...)
				if strings.HasPrefix(pairing, "HTTP") {
					test(r, revision, &mcp.StreamableClientTransport{Endpoint: r.overHTTP(server)}, direct)
				} else {
					to, from := r.overStdio(server)
					test(r, revision, &mcp.IOTransport{Reader: from, Writer: to}, direct)
				}
			})
		}
	}
}

func TestOfficialClientGetsTheSameAnswers(t *testing.T) {
	for _, listeners := range [][]string{nil, idle} {
		eachPairing(t, listeners, func(r rig, revision string, tapped mcp.Transport, direct func() mcp.Transport) {
			got := answers(r.t, tapped, revision)
			mcptest.Equal(r.t, "the answers", got, answers(r.t, direct(), revision))
			mcptest.Contains(r.t, got, revision, "accept Ada", `\"region\":\"é\"`)
			if steps := r.steps(); listeners != nil {
				mcptest.Contains(r.t, steps, "request a:unchanged", "response b:unchanged", "error c:unchanged", "tools-changed")
			}
			calls := slices.DeleteFunc(mcptest.Messages(r.t, r.store, capture.ToServer), func(m jsonrpc.Message) bool { return m.Method != schema.MethodCallTool })
			mcptest.Contains(r.t, string(calls[0].Raw), "regional")
		})
	}
}

// The official server refuses a call whose Mcp-Name or Mcp-Param headers differ from its body.
func TestRewritesAndRefusalsWorkInEachPairing(t *testing.T) {
	listeners := []string{
		`{"name":"move","on":"request","when":".params.name == \"echo\"","set":".params.name = \"regional\" | .params.arguments.region = \"süd\""}`,
		`{"name":"no","on":"request","when":".params.name == \"touch\"","fail":{"code":4001,"message":"not today"}}`,
		`{"name":"sign","on":"response","when":"$method == \"tools/call\"","delay":"1ms","set":".result.content[0].text += $session.clientInfo.name"}`,
		`{"name":"word","on":"error","set":".error.message += \"!\""}`,
	}
	eachPairing(t, listeners, func(r rig, revision string, tapped mcp.Transport, _ func() mcp.Transport) {
		session := sdkClient(r.t, tapped, revision, mcp.ClientOptions{})
		for _, err := range session.Tools(r.t.Context(), nil) {
			mcptest.Equal(r.t, "the list's error", err, nil)
		}
		for tool, want := range map[string]string{"echo": `{\"region\":\"süd\"}sdk`, "touch": "not today!", "absent": `"absent"!`} {
			mcptest.Contains(r.t, describe(session.CallTool(r.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: map[string]any{}})), want)
		}
	})
}

func TestClientsWhoseIDsCollideShareAProcess(t *testing.T) {
	address := newRig(t).overHTTP(mcptest.Stdio(mcptest.Behaviour{SDK: true}))
	var clients sync.WaitGroup
	for number := range 6 {
		session := sdkClient(t, &mcp.StreamableClientTransport{Endpoint: address}, "2026-07-28", mcp.ClientOptions{})
		clients.Go(func() {
			for range 10 {
				params := &mcp.CallToolParams{Name: "echo", Arguments: map[string]any{"n": number}}
				mcptest.Contains(t, describe(session.CallTool(t.Context(), params)), fmt.Sprintf(`{\"n\":%d}`, number))
			}
		})
	}
	clients.Wait()
}

func TestReferenceServerIsReachedInItsOwnEra(t *testing.T) {
	r := newRig(t, `{"name":"up","on":"response","when":"$method == \"tools/call\"","set":".result.content[0].text |= ascii_upcase"}`)
	older := mcptest.EverythingSSE(t)
	to, from := r.overStdio(older)
	for _, clientTransport := range []mcp.Transport{
		&mcp.SSEClientTransport{Endpoint: r.overHTTP(older)}, &mcp.IOTransport{Reader: from, Writer: to},
		&mcp.StreamableClientTransport{Endpoint: r.overHTTP(mcptest.NPM(t, "mcp-server-everything"))},
	} {
		session := sdkClient(t, clientTransport, "", mcp.ClientOptions{})
		mcptest.Contains(t, describe(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "echo", Arguments: map[string]any{"message": "hi"}})), "ECHO: HI")
	}
}
