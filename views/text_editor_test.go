package views

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/app/form"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
	"mcploupe/views/widget"
)

func (u *user) focusedEditor() *widget.Editor { return u.native.Canvas().Focused().(*widget.Editor) }

func (u *user) paste(text string) {
	u.toolkit.Clipboard().SetContent(text)
	u.focusedEditor().TypedShortcut(&fyne.ShortcutPaste{Clipboard: u.toolkit.Clipboard()})
}

func TestALargeTextIsEditedAndSentExactly(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.jump("echo")
	pasted := strings.Repeat("an owl \"é\" مرحبا\t\\\r\n", 300<<10/26+1)
	u.paste(pasted + "end")
	u.key(fyne.KeyBackspace)
	u.write("ding oops")
	editor := u.focusedEditor()
	editor.TypedShortcut(&fyne.ShortcutUndo{})
	editor.TypedShortcut(&fyne.ShortcutUndo{})
	mcptest.Equal(t, "after undoing", editor.Content() == pasted+"en", true)
	editor.TypedShortcut(&fyne.ShortcutRedo{})
	mcptest.Equal(t, "little is painted", len(u.screen()) < 20<<10, true)

	u.ctrl(fyne.KeyReturn)
	u.sees("✓ OK")
	// The tool answers with the arguments that it got.
	echoed := rawjson.Text(rawjson.Get(u.page().shownRuns().Shown.Result.Raw.Whole().Text, "content", "0", "text"))
	mcptest.Equal(t, "the server got the text", rawjson.Text(rawjson.Get([]byte(echoed), "message")) == pasted+"ending ", true)
}

func TestErrorsAreMarkedWhereTheyAre(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.jump("echo")
	u.page().pane().(*catalogPane).item.tabs.Choose(tabJSON)
	u.jump("echo")
	u.focusedEditor().SetText(`{"message":"hi" "count":250}`)
	u.sees("Invalid JSON: line 1, column 17")
	u.press("Go to error")
	u.write(`,"`)
	u.press("Format")
	u.sees("Line 3, /count: Above the maximum of 100.")
	mcptest.Equal(t, "selected", u.focusedEditor().SelectedText(), "250")

	u.focusedEditor().SetText(`{"message":"` + strings.Repeat("x", largeText) + `",` + "\n" + `"count":251}`)
	u.sees("Line 2, /count: Above the maximum of 100.")
}

func TestAJSONFieldMarksTheSchemasComplaint(t *testing.T) {
	view := newFormView(newUser(t).window, func() {}, func() {})
	view.show(form.New([]byte(`{"properties":{"pair":{"prefixItems":[{"type":"string"},{"type":"integer"}]}}}`)))
	editor := view.editors[view.form.Root.Children[0]]
	editor.SetText(`["a", "b"]`)
	mark := editor.Marks()[0]
	mcptest.Equal(t, "marked", editor.Content()[mark.Start:mark.End], `"b"`)
}

func TestDownThenEnterChoosesTheFirstCompletion(t *testing.T) {
	u := newUser(t)
	view := newFormView(u.window, func() {}, func() {})
	view.complete = func(_ *form.Field, show func([]string)) { show([]string{"owl", "hen"}) }
	u.replace(u.main, view.view)
	view.show(form.New([]byte(`{"properties":{"bird":{"type":"string"}}}`)))
	u.focus(view.firstControl)
	u.key(fyne.KeyDown)
	u.key(fyne.KeyReturn)
	mcptest.Equal(t, "value", string(mcptest.Must(view.form.Value())), `{"bird":"owl"}`)
}

func TestALongPasswordIsKeptWholeAndNotShownInPart(t *testing.T) {
	view := newFormView(newUser(t).window, func() {}, func() {})
	arguments := form.New([]byte(`{"properties":{"key":{"type":"string","format":"password"}}}`))
	key := arguments.Root.Children[0]
	key.SetText(strings.Repeat("k", widget.MaxEntryBytes+1))
	view.show(arguments)
	entry := view.controls[key].(*widget.Entry)
	mcptest.Equal(t, "shown", entry.Text, "")
	mcptest.Contains(t, entry.PlaceHolder, "4 KB is sent")
	mcptest.Equal(t, "bytes kept", len(key.Text()), widget.MaxEntryBytes+1)
}
