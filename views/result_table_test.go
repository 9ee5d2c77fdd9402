package views

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
	"mcploupe/views/widget"
)

// callWith runs a tool of the test server, and returns the view of its result.
func (u *user) callWith(tool, arguments string) *resultView {
	u.jump(tool)
	item := u.app.Current.Client.Catalogs.Tools.Selected
	item.Form().SetJSON(arguments)
	u.ctrl(fyne.KeyReturn)
	u.ui.Until(u.t, "the result", func() bool { return item.Runs.Running() == nil })
	return u.page().panes[paneTools].(*catalogPane).result
}

const twoArrays = `{"people":[{"name":"Ada","id":10},{"name":"=Bob","id":9},{"name":"Cy"}],"places":[{"city":"Oslo"}]}`

func TestATableIsSortedFilteredCopiedAndSavedByKeyboard(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	result := u.callWith("echo", twoArrays)
	u.ctrl(fyne.KeyG)
	u.ctrl(fyne.KeyG)
	u.key(fyne.KeyRight)
	u.sees("3 rows", "people")
	u.ctrl(fyne.KeyG)
	u.key(fyne.KeyRight)
	u.key(fyne.KeyReturn)
	u.sees("▲")
	grid := result.table.grid
	u.ui.Until(t, "the lowest id to be first", func() bool {
		grid.TypedShortcut(&fyne.ShortcutCopy{})
		return fyne.CurrentApp().Clipboard().Content() == "9"
	})

	u.ctrl(fyne.KeyF)
	u.write("bob")
	u.sees("1 of 3")
	u.file = filepath.Join(t.TempDir(), "rows.csv")
	for _, item := range result.table.exportItems() {
		item.Action()
	}
	u.ui.Until(t, "the file and the clipboard", func() bool {
		saved, _ := os.ReadFile(u.file)
		return string(saved) == "name,id\n'=Bob,9\n" && fyne.CurrentApp().Clipboard().Content() == "name\tid\n'=Bob\t9\n"
	})

	result.table.filter.SetText("")
	result.table.sourceMenu()[1].Action()
	u.ui.Until(t, "the other array", func() bool {
		return result.table.rows() == 1 && result.table.shown.Table.Columns[0] == "city"
	})

	result.table.cellMenu(0)[2].Action()
	u.sees("Keep as variable", "city")
}

func TestTheJQBoxKeepsItsLastOutputAndOffersATable(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	result := u.callWith("echo", twoArrays)
	u.ctrl(fyne.KeyU)
	u.write(".content[0].text | fromjson | .people[:2][] | {loud: .name | ascii_upcase}")
	u.sees("ADA", "2 values")
	u.write(" |")
	u.sees("is not valid jq", "ADA")
	result.tabs.Choose(tabTable)
	u.sees("2 rows", "ADA")
	u.key(fyne.KeyEscape)
	u.sees("3 rows")
}

func TestKeysScrollAListOfBlocks(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	blocks := strings.Repeat(`{"type":"text","text":"a"},`, 19) + `{"type":"text","text":"z"}`
	reply := rawjson.Quote(`{"jsonrpc":"2.0","id":$ID,"result":{"content":[` + blocks + `]}}`)
	result := u.callWith("write", `{"lines":[`+string(reply)+`]}`)
	u.sees("Content")
	u.ctrl(fyne.KeyG)
	u.key(fyne.KeyPageDown)
	scrolled := widget.Walk(result.slot, func(object fyne.CanvasObject) bool {
		scroll, ok := object.(*container.Scroll)
		return ok && scroll.Offset.Y > 0
	})
	mcptest.Equal(t, "scrolled", scrolled, true)
}

func TestKeysScrollRenderedMarkdown(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	text := rawjson.Quote("# Title\n\n" + strings.Repeat("- **item**\n", 60) + "\nThe end.")
	reply := rawjson.Quote(`{"jsonrpc":"2.0","id":$ID,"result":{"content":[{"type":"text","text":` + string(text) + `}]}}`)
	u.callWith("write", `{"lines":[`+string(reply)+`]}`)
	u.sees("Content")
	u.ctrl(fyne.KeyG)
	u.key(fyne.KeyEnd)
	u.sees("The end.")
}

func TestCompareAlwaysSaysSomething(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.callWith("echo", `{}`).tabs.Choose(tabCompare)
	u.sees("no earlier run")
	u.callWith("echo", `{}`)
	u.sees("No differences.")
}
