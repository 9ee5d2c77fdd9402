package proxy

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestASessionOverHTTPWithAServerOnStdio(t *testing.T) {
	welcome := rpc(`"id":1,"result":{"protocolVersion":"2025-11-25"}`)
	changed := rpc(`"method":"notifications/tools/list_changed"`)
	progress := rpc(`"method":"notifications/progress","params":{"progressToken":"p"}`)
	script := fmt.Sprintf("read l; echo '%s'; echo '%s'; read l; echo '%s'; cat >/dev/null", welcome, changed, progress)
	url := newRig(t).overHTTP(mcptest.Shell(t, script))

	response := postTo(t, url, rpc(`"id":1,"method":"initialize"`), nil)
	mcptest.Equal(t, "the reply", bodyOf(response), welcome)
	session := http.Header{"Mcp-Session-Id": response.Header["Mcp-Session-Id"]}
	send := func(method string) *http.Response {
		request := mcptest.Must(http.NewRequestWithContext(t.Context(), method, url, nil))
		request.Header = session
		response := mcptest.Must((&http.Transport{DisableKeepAlives: true}).RoundTrip(request))
		t.Cleanup(func() { _ = response.Body.Close() })
		return response
	}

	// What the server sent before the GET stream was open is not lost.
	events := bufio.NewReader(send(http.MethodGet).Body)
	mcptest.Equal(t, "the event", mcptest.Must(events.ReadString('}')), "event: message\ndata: "+changed)

	call := postTo(t, url, rpc(`"id":2,"method":"slow","params":{"_meta":{"progressToken":"p"}}`), session)
	cancel := postTo(t, url, rpc(`"method":"notifications/cancelled","params":{"requestId":2}`), session)
	mcptest.Equal(t, "the cancellation's status", cancel.StatusCode, http.StatusAccepted)
	mcptest.Equal(t, "the cancelled call's stream", bodyOf(call), "event: message\ndata: "+progress+"\n\n")

	mcptest.Equal(t, "the status of PUT", send(http.MethodPut).StatusCode, http.StatusMethodNotAllowed)
	mcptest.Equal(t, "the status of DELETE", send(http.MethodDelete).StatusCode, http.StatusNoContent)
	mcptest.Equal(t, "the end of the GET stream", string(mcptest.Must(io.ReadAll(events))), "\n\n")
	mcptest.Equal(t, "the status afterwards", send(http.MethodGet).StatusCode, http.StatusNotFound)
}
