package proxy

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/event/rule"
	"mcploupe/core/transport"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/dev/mcptest"
)

const roleVariable = "PROXY_TEST_ROLE"

func TestMain(m *testing.M) {
	if role := os.Getenv(roleVariable); role != "" {
		_ = os.Unsetenv(roleVariable)
		os.Exit(playServer(role))
	}
	mcptest.Main(m)
}

// rig is a tap with a capture of its own.
type rig struct {
	*Tap
	t     *testing.T
	store *capture.Store
}

func newRig(t *testing.T, listeners ...string) rig {
	store := mcptest.NewCapture(t)
	tap := New(Config{
		Capture:       store,
		MaxMessage:    1 << 20,
		Stderr:        io.Discard,
		CaptureFailed: func(err error) { t.Error(err) },
	})
	r := rig{tap, t, store}
	t.Cleanup(r.Close)
	install(r.config.Listeners, listeners...)
	return r
}

func install(table *dispatch.Table, listeners ...string) {
	rule.Install(table, mcptest.Must(rule.Parse("rules.json", []byte(`{"listeners":[`+strings.Join(listeners, ",")+`]}`))), func(_, _ string) {})
}

// idle are listeners that change nothing.
var idle = []string{
	`{"name":"a","on":"request","set":"."}`,
	`{"name":"b","on":"response","set":"."}`,
	`{"name":"c","on":"error","set":"."}`,
	`{"name":"d","on":"notification","set":"."}`,
}

// overStdio runs the tap until the test ends, and returns the client's ends.
func (r rig) overStdio(server transport.Transport) (io.WriteCloser, io.ReadCloser) {
	input, toTap := io.Pipe()
	fromTap, output := io.Pipe()
	var running sync.WaitGroup
	running.Go(func() {
		var err error
		if command, ok := server.(transport.Stdio); ok {
			_, err = r.Relay(context.Background(), command, input, output, nil)
		} else {
			err = r.Bridge(context.Background(), server.(transport.HTTP), input, output)
		}
		mcptest.Equal(r.t, "the tap's error", err, nil)
		_ = output.Close()
	})
	r.t.Cleanup(func() {
		_, _ = toTap.Close(), fromTap.Close()
		running.Wait()
	})
	return toTap, fromTap
}

func (r rig) overHTTP(server transport.Transport) string {
	port := httptest.NewServer(r.Handler(server))
	r.t.Cleanup(func() { r.Close(); port.Close() })
	return port.URL + mcpPath
}

// steps returns the trace, a word for each event, listener and handler.
func (r rig) steps() string {
	r.recorder.flush()
	var steps []string
	for _, record := range mcptest.Records(r.t, r.store, "") {
		if record.Event != "" || record.Kind == capture.KindHandler {
			steps = append(steps, strings.TrimSuffix(cmp.Or(record.Listener, string(record.Event), "handler")+":"+string(record.Outcome), ":"))
		}
	}
	return strings.Join(steps, " ")
}

// talk is a client on stdio. Its server is cat, so it writes the server's lines too.
type talk struct {
	rig
	to   io.Writer
	from *bufio.Reader
}

func newTalk(t *testing.T, listeners ...string) talk {
	r := newRig(t, listeners...)
	to, from := r.overStdio(mcptest.Cat())
	return talk{r, to, bufio.NewReader(from)}
}

func (k talk) say(lines ...string) {
	mcptest.Must(io.WriteString(k.to, strings.Join(lines, "\n")+"\n"))
}

func (k talk) hears(lines ...string) {
	k.t.Helper()
	for _, line := range lines {
		mcptest.Equal(k.t, "the line", mcptest.Must(k.from.ReadString('\n')), line+"\n")
	}
}

func rpc(members string) string { return `{"jsonrpc":"2.0",` + members + `}` }
