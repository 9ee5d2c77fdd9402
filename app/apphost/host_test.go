package apphost

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/about"
	"mcploupe/internal/core/appmeta"
	"mcploupe/internal/dev/mcptest"
)

var plainView = mcptest.View{HTML: "<p>hello", MediaType: appmeta.MediaType}

// hosted is a host that shows a tool's result.
type hosted struct {
	*Host
	t     *testing.T
	store *capture.Store
}

func host(t *testing.T, via transport.Transport, tool string) hosted {
	store := mcptest.NewCapture(t)
	server := mcptest.Must(client.New(about.Client(), via, client.WithApps(), client.WithCapture(store)))
	t.Cleanup(server.Close)
	if err := server.Connect(t.Context()); err != nil {
		t.Fatal(err)
	}
	h := mcptest.Must(Start(Config{Tool: tool, Capture: store}))
	t.Cleanup(h.Close)
	call := NewCall(nil)
	call.Finish(mcptest.Must(server.CallTool(t.Context(), tool, emptyObject)).Raw, "")
	h.Show(server, call)
	return hosted{h, t, store}
}

// recorded returns the raw of every record of a kind, each on a line.
func (h hosted) recorded(kind capture.Kind) string {
	var lines strings.Builder
	for _, record := range mcptest.Records(h.t, h.store, kind) {
		fmt.Fprintf(&lines, "%s\n", record.Raw)
	}
	return lines.String()
}

func (h hosted) waitFor(text string) {
	h.t.Helper()
	mcptest.Eventually(h.t, text, func() bool { return strings.Contains(h.recorded(capture.KindApp), text) })
}

func (h hosted) request(method, address, body string, edit func(*http.Request)) *http.Response {
	request := mcptest.Must(http.NewRequest(method, address, strings.NewReader(body)))
	request.Header.Set("Origin", "http://"+request.Host)
	request.Close = true
	edit(request)
	response := mcptest.Must(http.DefaultClient.Do(request))
	h.t.Cleanup(func() { _ = response.Body.Close() })
	return response
}

func (h hosted) post(path, body string) int {
	return h.request(http.MethodPost, h.URL+path, body, func(*http.Request) {}).StatusCode
}

func (h hosted) say(id jsonrpc.ID, method, params string) {
	h.post("message?view=1", string(jsonrpc.NewRequest(id, method, rawjson.Value(params))))
}

// openPage stands in for a browser, up to the point where the view's HTML is loaded.
func (h hosted) openPage() {
	events := bufio.NewScanner(h.request(http.MethodGet, h.URL+"events", "", func(*http.Request) {}).Body)
	for events.Scan() {
		if strings.Contains(events.Text(), `"view":1`) {
			break
		}
	}
	h.say("", notifyProxyReady, `{}`)
}

func TestOnlyTheHostPageIsServed(t *testing.T) {
	h := host(t, mcptest.AppServer(t, plainView), "show")
	for name, test := range map[string]struct {
		edit func(*http.Request)
		want int
	}{
		"the page":          {func(*http.Request) {}, http.StatusOK},
		"another host":      {func(r *http.Request) { r.Host = "rebound.example" }, http.StatusForbidden},
		"the view's origin": {func(r *http.Request) { r.Header.Set("Origin", originOf(h.sandboxPort)) }, http.StatusForbidden},
		"no origin":         {func(r *http.Request) { r.Header.Del("Origin") }, http.StatusForbidden},
		"the view's secret": {func(r *http.Request) { r.URL.Path = h.sandboxPath + "control" }, http.StatusNotFound},
	} {
		mcptest.Equal(t, name, h.request(http.MethodPost, h.URL+"control", "{}", test.edit).StatusCode, test.want)
	}
}

func TestTheViewGetsNothingBeforeItsHandshake(t *testing.T) {
	defer func(usual time.Duration) { handshakeTimeout = usual }(handshakeTimeout)
	handshakeTimeout = time.Millisecond
	h := host(t, mcptest.AppServer(t, plainView), "show")
	h.openPage()
	h.waitFor("The view has not sent ui/initialize")
	h.say("1", methodInitialize, `{"appCapabilities":{"availableDisplayModes":["inline","pip"]}}`)
	h.post("control", `{"display":{"theme":"dark"}}`)
	if sent := h.recorded(capture.KindApp); strings.Contains(sent, notifyInput) || strings.Contains(sent, notifyContextChanged) {
		t.Errorf("sent too early:\n%s", sent)
	}
	h.say("", notifyInitialized, `{}`)
	h.waitFor("show ran")
	h.say("2", methodDisplayMode, `{"mode":"fullscreen"}`)
	h.say("3", methodDisplayMode, `{"mode":"pip"}`)
	h.say("4", methodOpenLink, `{"url":"file:///notes.txt"}`)
	h.say("5", "prompts/list", `{}`)
	h.Close()
	mcptest.Contains(t, h.recorded(capture.KindApp), `"params":{"theme":"dark"}`, `"id":2,"result":{"mode":"inline"}`,
		`"id":3,"result":{"mode":"pip"}`, "Invalid URL", `"id":5,"error":{"code":-32601`, methodTeardown)
	for _, address := range []string{h.URL, h.sandboxPort.URL} {
		listener, err := net.Listen("tcp", mcptest.Must(url.Parse(address)).Host)
		if err != nil {
			t.Fatalf("the port is not free: %v", err)
		}
		_ = listener.Close()
	}
}

func TestLimits(t *testing.T) {
	h := host(t, mcptest.AppServer(t, plainView), "show")
	h.openPage()
	mcptest.Equal(t, "status", h.post("message?view=1", strings.Repeat(" ", maxBody+1)), http.StatusRequestEntityTooLarge)
	for number := range maxProblems {
		h.say("", notifyReport, fmt.Sprintf(`{"error":"%d"}`, number))
	}
	mcptest.Equal(t, "problems", strings.Count(h.recorded(capture.KindApp), `"rule"`), maxProblems)

	h.mu.Lock()
	for range maxForwarded + 1 {
		h.forward(request{Message: jsonrpc.Message{ID: "1"}, view: h.view}, func(request) (rawjson.Value, error) {
			return emptyObject, nil
		})
	}
	h.mu.Unlock()
	mcptest.Equal(t, "refusals", strings.Count(h.recorded(capture.KindApp), "requests are already waiting"), 1)
}

func TestAPageThatFallsBehindIsDropped(t *testing.T) {
	h := &Host{page: &page{events: make(chan []byte, maxQueuedEvents)}}
	for range maxQueuedEvents + 1 {
		h.emit(event{Height: 1})
	}
	mcptest.Equal(t, "page", h.page, nil)
}
