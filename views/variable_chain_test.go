package views

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/app/target"
	"mcploupe/internal/dev/mcptest"
)

func TestAChainBuiltByClickingPassesAnIDAlongOnTheMemoryServer(t *testing.T) {
	u := newUser(t)
	memory := filepath.Join(t.TempDir(), "memory.jsonl")
	server := target.Default()
	server.Command = mcptest.NPM(t, "mcp-server-memory").Command
	server.Env = []string{"MEMORY_FILE_PATH=" + memory}
	client := u.app.Add(server).Client
	u.sees("create_entities")
	runAndSave := func(tool, arguments, note string) {
		t.Helper()
		u.jump(tool)
		client.Catalogs.Tools.Selected.Form().SetJSON(arguments)
		u.ctrl(fyne.KeyReturn)
		u.ui.Until(t, "the result", func() bool { return !u.page().shownRuns().Shown.Running() })
		u.ctrl(fyne.KeyD)
		u.sees("All assertions pass", note)
		u.press("Save")
		u.ui.Until(t, "the disk", u.app.Saved.Idle)
	}
	runAndSave("create_entities", `{"entities":[{"name":"order-7","entityType":"order","observations":[]}]}`, "")
	u.keepFrom(`"order-7"`)
	u.sees("A saved call will bind it as", "[0].name")
	u.write("id")
	u.press("Keep")
	runAndSave("search_nodes", `{"query":"{{id}}"}`, `The call "create_entities" will bind $id.`)
	runAndSave("delete_entities", `{"entityNames":["{{id}}"]}`, "")
	file := string(mcptest.Must(os.ReadFile(client.Calls.File())))
	mcptest.Contains(t, file, `[0].name"`, `".query = $id"`, `".entityNames[0] = $id"`)

	u.app.Variables.Remove("id")
	u.page().showSavedCall("search_nodes")
	u.press("Run")
	u.sees("A variable is missing", "a value for $id")

	// Another id in the first call reaches the other two.
	u.page().showSavedCall("create_entities")
	u.press("Edit…")
	u.native.Canvas().FocusNext()
	arguments := u.native.Canvas().Focused().(fyne.Shortcutable)
	u.toolkit.Clipboard().SetContent(`{"entities":[{"name":"order-8","entityType":"order","observations":[]}]}`)
	arguments.TypedShortcut(&fyne.ShortcutSelectAll{})
	arguments.TypedShortcut(&fyne.ShortcutPaste{Clipboard: u.toolkit.Clipboard()})
	u.press("Save")
	u.press("Run all")
	u.sees("3 passed, 0 failed")
	mcptest.Contains(t, string(client.Calls.Calls[1].Runs.Shown.Result.Raw.Whole().Text), "order-8")
	mcptest.Equal(t, "an order is left", strings.Contains(string(mcptest.Must(os.ReadFile(memory))), "order"), false)

	u.page().showSavedCall("delete_entities")
	u.press("Run")
	u.sees("Run 2", "3 passed, 0 failed")
}
