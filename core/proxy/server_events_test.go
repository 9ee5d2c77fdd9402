package proxy

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/dev/mcptest"
)

func TestServerRequestsAndTheirRepliesChangeOrFailInEachPairing(t *testing.T) {
	listeners := []string{
		`{"name":"word","on":"server-request","set":".id = 999 | .params.message = \"Who?\""}`,
		`{"name":"sign","on":"client-response","set":".id = 998 | .result.content.name += \" \" + $method + \" \" + $request.method"}`,
	}
	eachPairingOn(t, []string{"2025-11-25"}, listeners, func(r rig, revision string, tapped mcp.Transport, _ func() mcp.Transport) {
		session := sdkClient(r.t, tapped, revision, mcp.ClientOptions{})
		ask := func() string { return describe(session.CallTool(r.t.Context(), &mcp.CallToolParams{Name: "ask"})) }
		mcptest.Contains(r.t, ask(), "Ada elicitation/create elicitation/create")
		mcptest.Contains(r.t, r.steps(), "server-request word:changed client-response sign:changed")

		install(r.config.Listeners, `{"name":"a","on":"server-request","respond":"{action: \"accept\", content: {name: \"Bo\"}}"}`)
		mcptest.Contains(r.t, ask(), "Bo")
		install(r.config.Listeners, `{"name":"a","on":"request","respond":"{content: [{type: \"text\", text: \"stubbed\"}]}"}`)
		mcptest.Contains(r.t, ask(), "stubbed")

		for _, event := range []string{"server-request", "client-response"} {
			install(r.config.Listeners, `{"name":"no","on":"`+event+`","fail":{"code":4001,"message":"no `+event+`"}}`)
			mcptest.Contains(r.t, ask(), "no "+event)
		}
	})
}

func TestServerNotificationsAreChangedOrDropped(t *testing.T) {
	k := newTalk(t,
		`{"name":"drop","on":"server-notification","when":"$method == \"a\"","fail":{}}`,
		`{"name":"mark","on":"server-notification","when":"$method == \"b\"","set":".params = {}"}`)
	k.say(rpc(`"method":"a"`), rpc(`"method":"b"`), rpc(` "method": "c"`))
	k.hears(rpc(`"method":"b","params":{}`), rpc(` "method": "c"`))
	k.say("[" + rpc(`"method":"a"`) + "," + rpc(`"method":"c"`) + "]")
	k.hears("[" + rpc(`"method":"c"`) + "]")
}

func TestServerEventsAreNotDispatchedUnasked(t *testing.T) {
	k := newTalk(t, idle...)
	lines := []string{rpc(`"method":"a"`), rpc(`"id":1,"method":"ping"`), rpc(`"id":1,"result":{}`)}
	k.say(lines...)
	k.hears(lines...)
	for _, event := range dispatch.ServerEvents() {
		mcptest.Equal(t, string(event), strings.Contains(k.steps(), string(event)), false)
	}
}

func TestPausedServerRequestIsOvertakenAndCanBeCancelled(t *testing.T) {
	k := newTalk(t, `{"name":"look","on":"server-request","break":true}`)
	released := make(chan struct{})
	k.config.Listeners.Attach(func(ctx context.Context, _ dispatch.Pause) dispatch.Decision {
		<-ctx.Done()
		close(released)
		return dispatch.Decision{}
	})
	cancellation := rpc(`"method":"notifications/cancelled","params":{"requestId":1}`)
	k.say(rpc(`"id":1,"method":"ping"`), cancellation)
	k.hears(cancellation)
	<-released
	k.say(rpc(`"method":"last"`))
	k.hears(rpc(`"method":"last"`))
}

func TestRefusalGoesToTheEndpointOfAnSSEServer(t *testing.T) {
	posted := make(chan string, 1)
	server := mcptest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			posted <- r.URL.RequestURI() + " " + string(mcptest.Must(io.ReadAll(r.Body)))
			return
		}
		mcptest.Stream(w, "event: endpoint\ndata: /messages?s=1\n\ndata: "+rpc(`"id":1,"method":"ping"`)+"\n\n")
	}))
	address := newRig(t, `{"name":"no","on":"server-request","fail":{"code":4001}}`).overHTTP(server)
	response := mcptest.Must(http.DefaultClient.Do(mcptest.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil))))
	defer func() { _ = response.Body.Close() }()
	mcptest.Equal(t, "the stream", string(mcptest.Must(io.ReadAll(response.Body))), "event: endpoint\ndata: /messages?s=1\n\n")
	mcptest.Contains(t, <-posted, "/messages?s=1 ", `"id":1`, "4001")
}

func TestOpenQuestionsAreBounded(t *testing.T) {
	for size, want := range map[int]int{1: maxCalls, maxQuestionBytes / 2: 2} {
		var kept questions
		raw := make([]byte, size)
		for id := range want + 1 {
			kept.add(question{request: jsonrpc.Message{ID: jsonrpc.NumberID(int64(id)), Raw: raw}, cancel: func() {}})
		}
		mcptest.Equal(t, fmt.Sprint("questions of size ", size), len(kept.open), want)
		kept.end("0")
		mcptest.Equal(t, "bytes after a reply", kept.bytes, (want-1)*size)
	}
}
