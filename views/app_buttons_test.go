package views

import (
	"bufio"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"mcploupe/app/target"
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

func TestAppFollowsRunsAndRestarts(t *testing.T) {
	u, page := withOpenApp(t, appmeta.MediaType)
	response := mcptest.Must(http.Get(page.String() + "events"))
	defer func() { _ = response.Body.Close() }()
	loads := make(chan struct{}, 8)
	go func() {
		for events := bufio.NewScanner(response.Body); events.Scan(); {
			if strings.Contains(events.Text(), "Loading the view") {
				loads <- struct{}{}
			}
		}
	}()
	u.ui.Until(t, "the view", func() bool { return len(loads) == 1 })

	body := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"open"}}`)
	request := mcptest.Must(http.NewRequest(http.MethodPost, page.String()+"message?view=1", body))
	request.Header.Set("Origin", "http://"+page.Host)
	_ = mcptest.Must(http.DefaultClient.Do(request)).Body.Close()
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
