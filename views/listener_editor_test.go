package views

import (
	"os"
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/internal/dev/mcptest"
	"mcploupe/views/widget"
)

func (u *user) listenerEditor() *listenerEditor { return u.page().timeline().editor }

func (u *user) listenersFile() string { return u.app.Current.Debugger().File.Path }

// fill types into the field of the rule form that has a placeholder.
func (u *user) fill(placeholder, text string) {
	u.t.Helper()
	found := widget.Walk(u.listenerEditor().view, func(object fyne.CanvasObject) bool {
		if expression, ok := object.(*widget.Editor); ok && expression.Placeholder() == placeholder {
			expression.SetText(text)
			return true
		}
		entry, ok := object.(*widget.Entry)
		if !ok || entry.PlaceHolder != placeholder {
			return false
		}
		entry.SetText(text)
		return true
	})
	mcptest.Equal(u.t, "a field for "+placeholder, found, true)
}

func TestDraftsSurviveChoosingAndAddingListeners(t *testing.T) {
	u := onLocalServer(t)
	editor := u.listenerEditor()
	u.selectListener("shout")
	u.fill("250ms", "7s")
	u.press("+ Add listener")
	u.write("true")
	u.press("+ Add listener")
	u.selectListener("audit")
	u.sees("2 unapplied edits")

	u.selectListener("shout")
	mcptest.Equal(t, "the delay", editor.form.draft.Delay, "7s")
	u.press("Discard")
	mcptest.Equal(t, "the delay after Discard", editor.form.draft.Delay, "")
	editor.keptMenu()[0].Action()
	u.press("Apply")
	mcptest.Contains(t, string(mcptest.Must(os.ReadFile(u.listenersFile()))), `"when": "true"`)
	mcptest.Equal(t, "kept drafts", len(editor.kept), 0)
}

func TestDraftSurvivesAReloadOfTheFile(t *testing.T) {
	u := onLocalServer(t)
	u.selectListener("shout")
	u.fill("250ms", "7s")
	mcptest.WriteFile(t, u.listenersFile(), `{"listeners":[{"name":"shout","on":"error"}]}`)
	u.sees("This listener has changed in the file")

	u.selectListener("audit")
	mcptest.WriteFile(t, u.listenersFile(), `{"listeners":[]}`)
	u.ui.Until(t, "the reload", func() bool { return len(u.app.Current.Listeners()) == 1 })
	u.listenerEditor().keptMenu()[0].Action()
	u.press("Apply")
	mcptest.Contains(t, string(mcptest.Must(os.ReadFile(u.listenersFile()))), `"7s"`)
}

func TestUnfinishedBreakpointConditionIsKept(t *testing.T) {
	u := onLocalServer(t)
	condition := u.listenerEditor().breakpoint.condition
	u.selectListener("shout")
	condition.SetText(".id ==")
	u.selectListener("audit")
	mcptest.Equal(t, "another listener's condition", condition.Text, "")
	u.selectListener("shout")
	mcptest.Equal(t, "the condition", condition.Text, ".id ==")
	u.sees("It is not applied.")
}

func TestRuleFormOffersRespondAfterAndTimes(t *testing.T) {
	u := pausingRequests(t)
	u.selectListener("stop")
	u.press("Pause")
	u.fill("jq, such as {content: []}", `{content: [{type: "text", text: ("can" + "ned")}]}`)
	u.fill("none", "one")
	u.sees(`"after" must be an integer`)
	u.fill("none", "1")
	u.fill("all", "2")
	u.press("Apply")
	u.sees("respond, after 1, times 2")
	u.callEcho("first")
	u.sees("✓ first", "On the selected message: answers it without the server")
	u.callEcho("second")
	u.sees("canned")
}

func TestADraftSurvivesClosingItsServerAndQuittingAsks(t *testing.T) {
	u := onLocalServer(t)
	u.selectListener("shout")
	u.fill("250ms", "7s")
	u.app.CloseEntry(u.app.Current)
	u.refresh()
	u.app.ShowLocal()
	u.sees("tools/list ✓ 8 tools")
	u.selectListener("shout")
	mcptest.Equal(t, "the delay", u.listenerEditor().form.draft.Delay, "7s")
	u.quitUnlessDrafts()
	u.sees("Quitting discards 1 unapplied edit")
}
