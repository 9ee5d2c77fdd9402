package catalog

import (
	"fmt"
	"strings"
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/change"
	"mcploupe/app/connection"
	"mcploupe/app/listing"
	"mcploupe/app/runs"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

func toolsOf(f *apptest.Fixture, conn *connection.Connection) *Catalog {
	return NewSet(f.UI, conn, runs.NewRunner(f.UI, conn)).Tools
}

func connectedTools(f *apptest.Fixture) *Catalog {
	conn := f.Connection(mcptest.Stdio(mcptest.Behaviour{}))
	tools := toolsOf(f, conn)
	f.Connect(conn)
	f.Until("the tools", func() bool { return tools.Loaded })
	return tools
}

func refreshTo(tools *Catalog, definitions ...listing.Definition) {
	tools.update(definitions, change.Catalogs(tools.entries(), entriesOf(definitions)))
}

func tool(name, description string) listing.Definition {
	return listing.Parse(listing.Tool, fmt.Appendf(nil, `{"name":%q,"description":%q}`, name, description))
}

func TestRefreshMarksWhatChanged(t *testing.T) {
	tools := connectedTools(apptest.New(t, mcptest.NewUIThread()))
	refreshTo(tools, tools.Find("echo").Definition, tool("fail", "Another."), tool("fresh", ""))
	mcptest.Equal(t, "the summary", tools.ChangeSummary(), "Added: fresh. Changed: fail. Removed: 7 tools.")
	marks := fmt.Sprintf("%q %q %q", tools.Items[0].Mark, tools.Items[1].Mark, tools.Items[2].Mark)
	mcptest.Equal(t, "the marks", marks, `"" "changed" "new"`)

	tools.Select(tools.Items[2])
	mcptest.Equal(t, "the mark once selected", tools.Items[2].Mark, "")
}

func TestAToolThatComesBackKeepsItsArguments(t *testing.T) {
	tools := connectedTools(apptest.New(t, mcptest.NewUIThread()))
	echo := tools.Find("echo")
	echo.Form().SetJSON(`{"count":3}`)
	refreshTo(tools)
	mcptest.Equal(t, "the selection in an empty list", tools.Selected, nil)
	refreshTo(tools, echo.Definition)
	mcptest.Equal(t, "the summary", tools.ChangeSummary(), "The tool echo was added.")
	mcptest.Equal(t, "the arguments", string(mcptest.Must(tools.Selected.Form().Value())), `{"count":3}`)
}

func TestSearchPutsNamesBeforeDescriptions(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	tools := toolsOf(f, f.Connection(mcptest.Stdio(mcptest.Behaviour{})))
	refreshTo(tools, tool("open", "Reads a File."), tool("read_mail", ""), tool("file_read", ""))
	tools.SetSearch("READ file")
	var shown []string
	for _, item := range tools.Shown {
		shown = append(shown, item.Key)
	}
	mcptest.Equal(t, "the rows", strings.Join(shown, " "), "file_read open")
}

func TestSpacesInADefinitionAreNoChange(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	spaced := listing.Parse(listing.Tool, []byte(`{"name": "echo", "description": "caf\u00e9 \/ <b>", "inputSchema": {"type": "object"}}`))
	refreshTo(connectedTools(f), spaced)

	f = f.Reopen()
	tools := toolsOf(f, f.ConnectionTo(f.Store.Servers[0]))
	f.Until("the saved list", func() bool { return tools.Loaded })
	refreshTo(tools, spaced)
	mcptest.Equal(t, "the mark", tools.Items[0].Mark, "")
	mcptest.Equal(t, "the changes", len(tools.Changes), 0)
}

func TestToolsThatComeAndGoAreNotKept(t *testing.T) {
	tools := connectedTools(apptest.New(t, mcptest.NewUIThread()))
	for i := range 50 {
		tools.setItems([]listing.Definition{tool(fmt.Sprint("tool", i), "")})
	}
	mcptest.Equal(t, "the known tools", len(tools.known), 1)
}
