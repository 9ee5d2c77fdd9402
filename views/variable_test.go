package views

import (
	"bytes"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	toolkit "fyne.io/fyne/v2/widget"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
	"mcploupe/views/widget"
)

// keepFrom right-clicks the lines of the JSON viewer that has a text, until one offers to keep that text.
func (u *user) keepFrom(text string) {
	u.t.Helper()
	var viewer *widget.Viewer
	u.ui.Until(u.t, "a viewer with "+text, func() bool {
		return widget.Walk(u.top(), func(object fyne.CanvasObject) bool {
			viewer, _ = object.(*widget.Viewer)
			return viewer != nil && viewer.Document().IsJSON && bytes.Contains(viewer.Document().Text, []byte(text))
		})
	})
	u.screen()
	defer func() { widget.OnKeep = u.showKeepVariable }()
	widget.OnKeep = func(value rawjson.Value, path string) {
		if string(value) == text {
			u.showKeepVariable(value, path)
		}
	}
	for y := float32(4); u.topDialog() == nil && y < viewer.Size().Height; y += 12 {
		test.TapSecondaryAt(viewer, fyne.NewPos(100, y))
		menu := u.native.Canvas().Focused().(*toolkit.PopUpMenu)
		for _, item := range menu.Items {
			if painted(item) == "Keep as variable… " {
				item.(fyne.Tappable).Tapped(nil)
			}
		}
	}
	u.sees("Keep as variable")
}

func TestAValueIsKeptFromAResultAndUsedInACustomRequest(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.ctrl(fyne.Key1)
	u.app.Current.Client.Custom.Send("tools/call", `{"name":"echo","arguments":{"message":"owl"}}`)
	u.sees("✓ OK")
	u.keepFrom(`"text"`)
	u.write("kind")
	u.key(fyne.KeyReturn)

	pane := u.page().pane().(*serverPane)
	pane.method.SetText("tools/call")
	pane.params.setText(`{"name":"echo","arguments":{"message":"a {{kind}} {{other}}"}}`)
	u.sees(`{{kind}} = "text"`, "{{other}} is not a variable")
	u.ctrl(fyne.KeyReturn)
	u.sees("Run 2", "✓ OK")
	mcptest.Contains(t, string(pane.runs().Shown.Result.Raw.Text), "a text {{other}}")
}

func TestVariablesAreAddedEditedAndRemoved(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.showKeepVariable(rawjson.Value(`9007199254740993`), ".order.id")
	u.press("Keep")
	u.jump("echo")
	u.write("{{id}}")
	u.sees("{{id}} = 9007199254740993")
	u.ctrl(fyne.KeyReturn)
	u.sees(`"message" : 9007199254740993`)

	u.jump("Variables")
	u.press("Edit…")
	u.write("order")
	u.press("Keep")
	u.sees("{{order}} 9007199254740993")
	u.press("Remove")
	u.sees("No variables")
	u.press("+ Add variable")
	u.press("Keep")
	u.sees("is not a variable name")
	u.press("Cancel")
	u.press("Close")
	u.sees("{{id}} is not a variable")
}

func TestSavedPromptsAndTemplatesFollowTheirVariables(t *testing.T) {
	u := onLocalServer(t)
	client := u.app.Current.Client
	u.sees("prompts/list ✓", "resources/templates/list ✓")
	u.showKeepVariable(rawjson.Value(`7`), ".id")
	u.press("Keep")
	for _, name := range []string{"demo://users/", "greet"} {
		u.jump(name)
		u.write("{{id}}")
		u.sees("{{id}} = 7")
		u.ctrl(fyne.KeyReturn)
		u.ui.Until(t, "the result", func() bool { return !u.page().shownRuns().Shown.Running() })
		u.ctrl(fyne.KeyD)
		u.sees("No earlier call binds $id")
		u.press("Save")
		u.ui.Until(t, "the disk", u.app.Saved.Idle)
	}
	u.showKeepVariable(rawjson.Value(`"a b"`), ".id")
	u.sees("Replaces id = 7")
	u.press("Keep")
	u.jump("Run saved calls")
	u.sees("2 passed, 0 failed")
	mcptest.Contains(t, string(client.Calls.Calls[0].Runs.Shown.Result.Raw.Text), "demo://users/a%20b")
	mcptest.Contains(t, string(client.Calls.Calls[1].Runs.Shown.Result.Raw.Text), "a b")
}
