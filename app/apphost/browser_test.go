package apphost

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/appmeta"
	"mcploupe/internal/dev/mcptest"
)

// countingServer is an origin for a view to fetch from.
func countingServer(t *testing.T) (origin string, requests *atomic.Int64) {
	requests = new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/favicon.ico" {
			requests.Add(1)
		}
		w.Header().Set("Access-Control-Allow-Origin", "*")
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

// TestInChromium has one browser for all its pages. testdata/drive.mjs says what it does in each.
func TestInChromium(t *testing.T) {
	chromium := mcptest.Need(t, "chromium")
	declared, declaredRequests := countingServer(t)
	undeclared, undeclaredRequests := countingServer(t)
	html := string(mcptest.Must(os.ReadFile("testdata/view.html")))
	ours := host(t, mcptest.AppServer(t, mcptest.View{
		HTML:      strings.NewReplacer("UNDECLARED", undeclared, "DECLARED", declared).Replace(html),
		MediaType: appmeta.MediaType,
		CSP:       appmeta.CSP{appmeta.ConnectDomains: {declared, "*"}},
	}), "show")
	vanilla := host(t, mcptest.NPM(t, "mcp-server-basic-vanillajs", "--stdio"), "get-time")
	react := host(t, mcptest.NPM(t, "mcp-server-basic-react", "--stdio"), "get-time")
	budget := host(t, mcptest.NPM(t, "mcp-budget-allocator-server", "--stdio"), "get-budget-data")

	pages := map[string]string{"ours": ours.URL, "vanilla": vanilla.URL, "react": react.URL, "budget": budget.URL}
	peers := filepath.Join(mcptest.Root(), "internal/dev/mcptest/testdata/npm/package.json")
	drive := exec.CommandContext(t.Context(), mcptest.Need(t, "node"),
		"testdata/drive.mjs", peers, chromium, string(rawjson.MustEncode(pages)))
	if output, err := drive.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	for _, official := range []hosted{vanilla, react, budget} {
		mcptest.Equal(t, "faults of "+official.config.Tool, mcptest.Faults(t, official.store), "")
	}
	for _, clicked := range []hosted{vanilla, react} {
		mcptest.Equal(t, "calls", strings.Count(clicked.recorded(capture.KindMessage), `"method":"tools/call"`), 2)
	}
	mcptest.Equal(t, "requests to the declared origin", declaredRequests.Load(), 2) // a fetch and a link
	mcptest.Equal(t, "requests to the undeclared origin", undeclaredRequests.Load(), 0)
	messages := ours.recorded(capture.KindApp)
	mcptest.Contains(t, messages, fmt.Sprintf("Add %s to _meta.ui.csp.connectDomains", undeclared),
		fmt.Sprintf("Add %s to _meta.ui.csp.resourceDomains", undeclared), `\"*\" in _meta.ui.csp.connectDomains was ignored`,
		"view-hidden-tool", "The view failed: Uncaught Error: on purpose")
	if strings.Contains(messages, strings.Trim(ours.pagePath, "/")) {
		t.Error("the view learned the host page's secret")
	}
	if strings.Contains(ours.recorded(capture.KindMessage), "hidden ran") {
		t.Error("the hidden tool was called")
	}
}
