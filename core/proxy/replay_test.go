package proxy

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
)

// recordedMessages returns the capture's messages, one on each line.
func (r rig) recordedMessages() string {
	r.recorder.flush()
	var lines []string
	for _, record := range mcptest.Records(r.t, r.store, capture.KindMessage) {
		lines = append(lines, string(record.Raw))
	}
	return strings.Join(lines, "\n")
}

func TestReplayIsRecordedAndHiddenFromTheClient(t *testing.T) {
	// Both servers answer with the request's params.
	answer := strings.NewReplacer(`"method":"ping","params"`, `"result"`)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		w.Header().Set("Content-Type", "application/json")
		_, _ = answer.WriteString(w, string(body))
	}))
	t.Cleanup(web.Close)
	script := selfAs("pong")
	for _, server := range []transport.Transport{script, transport.HTTP{URL: web.URL}} {
		r := newRig(t)
		to, from := r.overStdio(server)
		k := talk{r, to, bufio.NewReader(from)}
		ping := func() {
			k.say(rpc(`"id":1,"method":"ping","params":{}`))
			k.hears(rpc(`"id":1,"result":{}`))
		}
		replay := func(want string) {
			request := rpc(`"id":1,"method":"ping","params":{"_meta":{"progressToken":1,"a":2}}`)
			mcptest.Equal(t, "the replay's error", r.Replay([]byte(request)), nil)
			mcptest.Eventually(t, want, func() bool { return strings.Contains(r.recordedMessages(), want) })
			ping()
		}
		ping()
		replay(`"id":"mcploupe-replay-1","result":{"_meta":{"a":2}}`)
		install(r.config.Listeners, `{"name":"no","on":"request","when":".params._meta","fail":{"code":4001}}`)
		replay(`"id":"mcploupe-replay-2","error":{"code":4001`)
	}
}

func TestReplayRefusals(t *testing.T) {
	refusal := func(r rig, members string) string { return fmt.Sprint(r.Replay([]byte(rpc(members)))) }
	r := newRig(t)
	const ping = `"id":1,"method":"ping"`
	mcptest.Contains(t, refusal(r, ping), "no client on stdio")
	mcptest.Contains(t, refusal(r, `"method":"ping"`), "only a single request")
	mcptest.Contains(t, refusal(r, `"id":1,"method":"initialize"`), "would disturb")
	r.overStdio(mcptest.Shell(t, "exec cat >/dev/null"))
	mcptest.Eventually(t, "the client", func() bool { return r.Replay([]byte(rpc(ping))) == nil })
	for range maxReplays - 1 {
		mcptest.Equal(t, "a replay within the limit", r.Replay([]byte(rpc(ping))), nil)
	}
	mcptest.Contains(t, refusal(r, ping), "100 earlier replays")
}
