package check

import (
	"fmt"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/dev/mcptest"
)

const (
	viewMeta = `{"ui":{"resourceUri":"ui://a"}}`
	viewType = `"mimeType":"text/html;profile=mcp-app"`
	viewHTML = viewType + `,"text":"<!doctype html><p>hi"`
)

func appTool(name, meta string) string {
	return `{"name":"` + name + `","description":"d","inputSchema":{"type":"object"},"_meta":` + meta + `}`
}

func toolMeta(meta string) scenario { return lists("tools/list", appTool("a", meta)) }

func viewResult(result string) scenario {
	return played(func(s *script) {
		s.call("tools/list", `{}`, `"result":{"tools":[`+appTool("a", viewMeta)+`]}`)
		s.call("resources/read", `{"uri":"ui://a"}`, `"result":`+result)
	})
}

func viewContent(members string) scenario {
	return viewResult(`{"contents":[{"uri":"ui://a",` + members + `}]}`)
}

func viewUI(ui string) scenario { return viewContent(viewHTML + `,"_meta":{"ui":` + ui + `}`) }

func appServer(tools, readReply string) mcptest.Behaviour {
	return mcptest.Behaviour{Replies: map[string]string{
		"tools/list": `"result":{"tools":[` + tools + `]}`, "resources/list": `"result":{"resources":[]}`, "resources/read": readReply,
	}}
}

func probedView(reply string) scenario {
	return func(t *testing.T) []Finding {
		return probe(t, Checker{}, mcptest.HTTP(t, appServer(appTool("a", viewMeta), reply), nil))
	}
}

const viewReply = `"result":{"contents":[{"uri":"ui://a",` + viewHTML + `}]}`

func TestOnlySoManyViewsAreRead(t *testing.T) {
	var tools []string
	for i := range maxViews + 1 {
		tools = append(tools, appTool(fmt.Sprint("a", i), fmt.Sprintf(`{"ui":{"resourceUri":"ui://%d"}}`, i)))
	}
	server, store := connect(t, mcptest.Stdio(appServer(strings.Join(tools, ","), viewReply)))
	var checker Checker
	checker.Probe(t.Context(), server)
	checker.Read(t.Context(), store)
	mcptest.Equal(t, "the findings", ruleIDs(checker.Findings()), cannotCheck.id)
	mcptest.Equal(t, "the views read", viewsRead(t, store), maxViews)
}

func viewsRead(t *testing.T, store *capture.Store) (count int) {
	for _, message := range mcptest.Messages(t, store, capture.ToServer) {
		if message.Method == schema.MethodReadResource && strings.Contains(string(message.Params), "ui://") {
			count++
		}
	}
	return count
}

func TestOfficialExampleAppsHaveNoFindings(t *testing.T) {
	for _, name := range []string{"mcp-server-basic-vanillajs", "mcp-server-basic-react", "mcp-budget-allocator-server"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, store := connect(t, mcptest.NPM(t, name, "--stdio"))
			var checker Checker
			checker.Probe(t.Context(), server)
			checker.Read(t.Context(), store)
			mcptest.DeepEqual(t, "the findings", checker.Findings(), nil)
			if viewsRead(t, store) == 0 {
				t.Error("no view was read")
			}
		})
	}
}
