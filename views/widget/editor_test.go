package widget

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"mcploupe/internal/dev/mcptest"
)

func showEditor(t *testing.T, syntax Syntax) (*Editor, fyne.Canvas) {
	test.NewTempApp(t)
	editor := NewEditor("", syntax, 1, 3)
	window := show(t, Column(0, editor.View))
	window.Focus(editor)
	return editor, window
}

func withShift(editor *Editor, keys ...fyne.KeyName) {
	shift := &fyne.KeyEvent{Name: desktop.KeyShiftLeft}
	editor.KeyDown(shift)
	press(editor, keys...)
	editor.KeyUp(shift)
}

func TestEnterSubmitsUntilTheTextHasSeveralLines(t *testing.T) {
	editor, window := showEditor(t, Prose)
	submits := 0
	editor.OnEnter = func() { submits++ }
	forwarded := forwardedKeys(window)
	press(editor, fyne.KeyReturn, fyne.KeyEscape, fyne.KeyF8, fyne.KeyF)
	withShift(editor, fyne.KeyReturn)
	press(editor, fyne.KeyReturn, fyne.KeyReturn, fyne.KeyReturn)
	mcptest.Equal(t, "submits", submits, 1)
	mcptest.Equal(t, "text", editor.Content(), "\n\n\n\n")
	mcptest.Equal(t, "height", editor.MinSize().Height, 3*editor.scroll.rowHeight)
	mcptest.Equal(t, "keys for the window", forwarded.String(), "Escape F8 ")
}

func TestKeysAndMouseSelectWhatTypingReplaces(t *testing.T) {
	editor, _ := showEditor(t, JSON)
	test.Type(editor, "one two three")
	editor.TypedShortcut(&desktop.CustomShortcut{KeyName: fyne.KeyLeft, Modifier: fyne.KeyModifierControl})
	withShift(editor, fyne.KeyLeft, fyne.KeyLeft, fyne.KeyLeft, fyne.KeyLeft)
	editor.TypedShortcut(&fyne.ShortcutCut{})
	mcptest.Equal(t, "cut", fyne.CurrentApp().Clipboard().Content(), "two ")

	editor.MouseDown(clickAt(editor.left(), 5))
	editor.Dragged(&fyne.DragEvent{PointEvent: clickAt(editor.left()+Code.Width("one"), 5).PointEvent})
	test.Type(editor, "1")
	mcptest.Equal(t, "drawn, with its line number", drawn(editor), "1| |three|1")
}

func TestFindSeesEditsAndKeepsTheCaretWithoutAMatch(t *testing.T) {
	editor, _ := showEditor(t, Prose)
	test.Type(editor, "owl")
	editor.Find()
	test.Type(editor.query, "hen")
	mcptest.Equal(t, "caret", editor.caret, 3)
	test.Type(editor, " HEN")
	editor.findNext()
	mcptest.Equal(t, "found", editor.SelectedText(), "HEN")
}

func TestTheWheelScrollsThePageOverFieldsWithNothingToScroll(t *testing.T) {
	test.NewTempApp(t)
	short := NewEditor("", Prose, 1, 2)
	long := NewEditor("", Prose, 1, 2)
	long.SetTextSilently(strings.Repeat("line\n", 9))
	page := Scroll(Column(0, NewEntry("", nil), short.View, long.View, blank(0, 900)))
	window := show(t, page)
	for y, want := range map[float32]float32{10: 5, ControlHeight + 14: 5, 2*ControlHeight + 20: 0} {
		page.ScrollToTop()
		test.Scroll(window, fyne.NewPos(50, y), 0, -5)
		mcptest.Equal(t, "the page's offset", page.Offset.Y, want)
	}
	mcptest.Equal(t, "the long editor has scrolled", long.scroll.offset > 0, true)
}
