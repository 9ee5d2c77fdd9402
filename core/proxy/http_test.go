package proxy

import (
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/transport"
	"mcploupe/internal/core/streamable"
	"mcploupe/internal/dev/mcptest"
)

func postTo(t *testing.T, address, body string, header http.Header) *http.Response {
	request := mcptest.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, address, strings.NewReader(body)))
	request.Header, request.Host = http.Header{"Content-Type": {streamable.MediaJSON}, "User-Agent": nil}, header.Get("Host")
	maps.Copy(request.Header, header)
	response := mcptest.Must((&http.Transport{DisableCompression: true, DisableKeepAlives: true}).RoundTrip(request))
	t.Cleanup(func() { _ = response.Body.Close() })
	return response
}

func bodyOf(response *http.Response) string { return string(mcptest.Must(io.ReadAll(response.Body))) }

func TestAnEventStreamPassesExactlyAndAtOnce(t *testing.T) {
	parts := []string{
		"\uFEFF: hello\n", "\n", "id: 1\r\nretry: 5\r\ndata:\r\n\r\n", "event: other\rdata: x\r\r",
		"id: 2\ndata: {\"jsonrpc\":\"2.0\",\ndata:\"id\":1,\"result\":{}}\n\n", "data: " + strings.Repeat("x", 2<<20) + "\n\n", "data: cut",
	}
	for _, listeners := range [][]string{nil, idle} {
		next := make(chan string, 1)
		server := mcptest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", streamable.MediaEvents)
			for part, open := "", true; open; part, open = <-next {
				_, _ = io.WriteString(w, part)
				w.(http.Flusher).Flush()
			}
		}))
		response := postTo(t, newRig(t, listeners...).overHTTP(server), rpc(`"id":1,"method":"a"`), nil)
		for _, part := range parts {
			next <- part
			got := make([]byte, len(part))
			if _, err := io.ReadFull(response.Body, got); err != nil || string(got) != part {
				t.Errorf("got %.80q and %v, want %.80q", got, err, part)
			}
		}
		close(next)
		mcptest.Equal(t, "the rest", bodyOf(response), "")
	}
}

func TestHeadersPassAsTheyAreAndAreRecordedMasked(t *testing.T) {
	server := mcptest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Date"], w.Header()["Content-Type"] = nil, nil
		w.Header().Set("WWW-Authenticate", `Bearer realm="r"`)
		w.WriteHeader(http.StatusUnauthorized)
		r.Header.Del("Connection")
		_, _ = fmt.Fprint(w, r.Host, r.URL, len(r.Header), r.Header.Get("Authorization") == "Bearer the-clients-token")
	}))
	server.Header = http.Header{"Authorization": {"Bearer the-users-token"}}
	r, own := newRig(t), http.Header{"Authorization": {"Bearer the-clients-token"}}
	address, request := r.overHTTP(server), rpc(`"id":1,"method":"a"`)
	direct, tapped := postTo(t, server.URL, request, own), postTo(t, address, request, own)
	mcptest.Equal(t, "the response", fmt.Sprint(tapped.Status, tapped.Header, bodyOf(tapped)), fmt.Sprint(direct.Status, direct.Header, bodyOf(direct)))
	mcptest.Contains(t, bodyOf(postTo(t, address, request, nil)), " 3 false")
	for _, foreign := range []http.Header{{"Host": {"other.test"}}, {"Origin": {"https://other.test"}}} {
		mcptest.Equal(t, "the status", postTo(t, address, request, foreign).StatusCode, http.StatusForbidden)
	}
	r.Close()
	mcptest.NoSecretsUnder(t, filepath.Dir(r.store.Path()), []string{"the-clients-token", "the-users-token"})
	mcptest.Equal(t, "the recorded responses", len(mcptest.Records(t, r.store, capture.KindHTTPResponse)), 4)
}

func TestACompressedReplyPassesAndIsRecorded(t *testing.T) {
	reply := rpc(`"id":1,"result":{}`)
	r := newRig(t)
	address := r.overHTTP(mcptest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"], w.Header()["Content-Encoding"] = []string{streamable.MediaJSON}, []string{"gzip"}
		packer := gzip.NewWriter(w)
		_, _ = io.WriteString(packer, reply)
		_ = packer.Close()
	})))
	response := postTo(t, address, rpc(`"id":1,"method":"a"`), http.Header{"Accept-Encoding": {"gzip"}})
	mcptest.Equal(t, "the body", string(mcptest.Must(io.ReadAll(mcptest.Must(gzip.NewReader(response.Body))))), reply)
	r.Close()
	mcptest.Equal(t, "the record", string(mcptest.Messages(t, r.store, capture.ToClient)[0].Raw), reply)
	mcptest.Equal(t, "abandoned requests", len(mcptest.Records(t, r.store, capture.KindAbandoned)), 0)
}

func TestAServerThatIsGoneGivesEachRequestAnError(t *testing.T) {
	request, want := rpc(`"id":7,"method":"initialize"`), `"id":7,"error":{"code":-32603,"message":"The tap got no answer from the server: `
	nowhere := transport.HTTP{URL: "http://" + mcptest.FreeAddress(t)}
	for _, server := range []transport.Transport{nowhere, selfAs("crash"), transport.Stdio{Command: "/no/such/server"}} {
		mcptest.Contains(t, bodyOf(postTo(t, newRig(t).overHTTP(server), request, nil)), want)
	}
	var output strings.Builder
	mcptest.Equal(t, "the error", newRig(t).Bridge(t.Context(), nowhere, strings.NewReader(request), &output), nil)
	mcptest.Contains(t, output.String(), want)
}
