package views

import (
	"io"
	"net/http/httptest"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/app/taplink"
	"mcploupe/core/capture"
	"mcploupe/core/proxy"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/dev/mcptest"
)

// onTap shows a tap whose capture has one request.
func onTap(t *testing.T, store *capture.Store, info taplink.Info) *user {
	u := newUser(t)
	store.Append(capture.Record{
		Kind: capture.KindMessage, Dir: capture.ToServer, Exchange: capture.NewExchange,
		Raw: []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{"text":"again"}}}`),
	})
	info.Name = "tapped"
	info.Capture = store.Path()
	info.Listeners = u.app.Home.Join("tapped.json")
	host := mcptest.Must(taplink.Register(string(u.app.Home), info, new(dispatch.Table)))
	t.Cleanup(host.Close)
	u.app.WatchTaps()
	u.ui.Until(t, "the tap", func() bool { return len(u.app.Entries) == 1 })
	u.goTo(u.app.Entries[0])
	return u
}

func TestTapOnStdioPreviewsItsFirstListenerAndReplays(t *testing.T) {
	replayed := make(chan string, 1)
	u := onTap(t, mcptest.NewCapture(t), taplink.Info{Replay: func(request []byte) error {
		replayed <- string(request)
		return io.ErrClosedPipe
	}})
	u.sees("No listeners yet.", "There are none here yet.")
	u.press("+ Add listener")
	u.fill("jq, such as .params", ".params.name")
	u.sees(`logs "echo"`)
	u.press("Replay")
	u.sees("Could not replay the request", "closed pipe")
	mcptest.Contains(t, <-replayed, `"again"`)
}

func TestTapOnHTTPReplaysAsAnotherClient(t *testing.T) {
	store := mcptest.NewCapture(t)
	tap := proxy.New(proxy.Config{Capture: store, MaxMessage: 1 << 20, Stderr: io.Discard})
	port := httptest.NewServer(tap.Handler(mcptest.Stdio(mcptest.Behaviour{})))
	t.Cleanup(port.Close)
	t.Cleanup(tap.Close)
	u := onTap(t, store, taplink.Info{URL: port.URL + "/mcp"})
	u.press("Replay")
	mcptest.Equal(t, "the entry in view", u.app.Current.Name(), "tapped")
	u.ui.Until(t, "the replayed request", func() bool {
		calls := 0
		for _, record := range mcptest.Records(t, store, capture.KindMessage) {
			calls += strings.Count(string(record.Raw), `"tools/call"`)
		}
		return calls == 2
	})
}

func TestTapRestartsItsServer(t *testing.T) {
	u := onTap(t, mcptest.NewCapture(t), taplink.Info{Line: "my-server", Restart: func() error { return io.ErrClosedPipe }})
	u.press("Restart")
	u.sees("Could not restart the server", "closed pipe")
	u.ctrl(fyne.KeyR)
	u.sees("Could not restart the server")
	mcptest.Equal(t, "the entries", len(u.app.Entries), 1)
}

func TestTapSnippetOffersAFolderToWatch(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.app.Current.Client.Settings.Target.Dir = "/my/code"
	u.jump("Inspect client traffic")
	u.sees("/my/code")
	u.press("Restart when the code changes in")
	u.press("Copy")
	mcptest.Contains(t, fyne.CurrentApp().Clipboard().Content(), `"--watch"`, `"/my/code"`)
}
