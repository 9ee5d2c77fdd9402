package views

import (
	"bufio"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/internal/core/appmeta"
	"mcploupe/internal/dev/mcptest"
)

// withOpenApp presses Open app, and returns the host page's URL.
func withOpenApp(t *testing.T, mediaType string) (*user, *url.URL) {
	u := newUser(t)
	server := target.Default()
	server.URL = mcptest.AppServer(t, mcptest.View{HTML: "<p>hello", MediaType: mediaType}).URL
	u.app.Add(server)
	u.sees("3 tools")
	u.jump("show")
	u.press("Open app")
	u.sees("Close app", "show ran")
	client := u.app.Entries[0].Client
	return u, mcptest.Must(url.Parse(client.Apps.URL(client.Catalogs.Tools.Selected)))
}

func (u *user) waitUntilFree(page *url.URL) {
	u.ui.Until(u.t, "the port to be free", func() bool {
		listener, err := net.Listen("tcp", page.Host)
		return err == nil && listener.Close() == nil
	})
}

// openPage stands in for the browser's tab. The channel gets a value each time the view is loaded.
func (u *user) openPage(page *url.URL) chan struct{} {
	response := mcptest.Must(http.Get(page.String() + "events"))
	u.t.Cleanup(func() { _ = response.Body.Close() })
	loads := make(chan struct{}, 8)
	go func() {
		for events := bufio.NewScanner(response.Body); events.Scan(); {
			if strings.Contains(events.Text(), "Loading the view") {
				loads <- struct{}{}
			}
		}
	}()
	u.ui.Until(u.t, "the view", func() bool { return len(loads) == 1 })
	return loads
}

func callFromView(page *url.URL, params string) {
	body := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":` + params + `}`)
	request := mcptest.Must(http.NewRequest(http.MethodPost, page.String()+"message?view=1", body))
	request.Header.Set("Origin", "http://"+page.Host)
	_ = mcptest.Must(http.DefaultClient.Do(request)).Body.Close()
}

const serverWithApp = `
from fastmcp import FastMCP
from fastmcp.server.middleware import Middleware

class Gate(Middleware):
    async def on_call_tool(self, context, call_next):
        return await call_next(context)

server = FastMCP("app", middleware=[Gate()])

@server.resource("ui://test/view.html", mime_type="text/html;profile=mcp-app")
def view() -> str:
    return "<!doctype html><p>hello"

@server.tool(meta={"ui": {"resourceUri": "ui://test/view.html"}})
def greet(name: str = "nobody") -> str:
    return "Hello " + name

server.run(show_banner=False)
`

func TestAViewsCallPausesAtABreakpoint(t *testing.T) {
	server := target.Default()
	server.Command = mcptest.Tool(t, "fastmcp3/bin/python")
	server.Args = []string{mcptest.WriteFile(t, filepath.Join(t.TempDir(), "server.py"), serverWithApp)}
	server.Trace = true
	u := newUser(t)
	u.app.Add(server)
	u.press("Open app")
	u.sees("Hello nobody")
	client := u.app.Current.Client
	page := mcptest.Must(url.Parse(client.Apps.URL(client.Catalogs.Tools.Selected)))
	u.openPage(page)

	u.jump("Add breakpoint at Gate")
	callFromView(page, `{"name":"greet","arguments":{"name":"Ada"}}`)
	u.ctrl(fyne.Key5)
	u.continueWithEdit("Ada", "Grace")
	u.ui.Until(t, "the view's answer", func() bool {
		u.continueAll() // the middleware also pauses on its way out
		return slices.ContainsFunc(mcptest.Records(t, u.app.Current.Store, capture.KindApp), func(record capture.Record) bool {
			return strings.Contains(string(record.Raw), "Hello Grace")
		})
	})
}

func TestAppFollowsRunsAndRestarts(t *testing.T) {
	u, page := withOpenApp(t, appmeta.MediaType)
	loads := u.openPage(page)
	callFromView(page, `{"name":"open"}`)
	u.sees("app tools/call open ✓", "tools/call open ✓ open ran")

	u.runTool("show")
	u.ui.Until(t, "the view of the second run", func() bool { return len(loads) == 2 })
	u.app.Entries[0].Client.Connection.Connect()
	u.ui.Until(t, "the view after a restart", func() bool { return len(loads) == 3 })
	u.app.CloseEntry(u.app.Entries[0])
	u.waitUntilFree(page)
}

func TestBlankAppIsExplainedInProblems(t *testing.T) {
	u, page := withOpenApp(t, "text/html")
	u.sees("app problem")
	u.press("Close app")
	u.waitUntilFree(page)
	u.jump("Problems")
	u.sees("view of show", "view-media-type")
}
