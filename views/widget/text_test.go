package widget

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"mcploupe/app/document"
	"mcploupe/internal/dev/mcptest"
)

func TestTextIsHiddenWhileEmptyAndShowsControlCharacters(t *testing.T) {
	text := NewText("", Code)
	show(t, Column(0, text))
	mcptest.Equal(t, "visible", text.Visible(), false)
	text.Set("a\x1bb\tc", Danger)
	text.Resize(fyne.NewSize(400, 18))
	mcptest.Equal(t, "visible", text.Visible(), true)
	mcptest.Equal(t, "drawn", drawn(text), "a␛b    c")
}

func TestDoubleClickSelectsAWord(t *testing.T) {
	text := NewText("call get_order now", Code)
	show(t, text)
	click := clickAt(8*Code.Width("0"), 5)
	text.MouseDown(click)
	text.pointer.lastDown = text.pointer.lastDown.AddDate(1, 0, 0) // however slow the machine
	text.MouseDown(click)
	mcptest.Equal(t, "selected", text.SelectedText(), "get_order")
	text.TypedShortcut(&fyne.ShortcutSelectAll{})
	mcptest.Equal(t, "selected", text.SelectedText(), "call get_order now")
}

func TestViewerFoldsJSONAndASearchUnfoldsIt(t *testing.T) {
	viewer := NewViewer(Code)
	window := show(t, viewer.View)
	viewer.SetDocument(document.JSON([]byte(`[1,"owl"]`)))
	viewer.MouseDown(clickAt(viewer.margin+2, 5))
	mcptest.Equal(t, "folded", drawn(viewer), "[|2 items|]|▸")

	viewer.Find()
	test.Type(window.Focused(), "owl")
	mcptest.Contains(t, drawn(viewer), `"owl"`, "▾")
}

func TestSearchStepsThroughMatchesAndWrapsAround(t *testing.T) {
	viewer := NewViewer(Code)
	window := show(t, viewer.View)
	viewer.SetDocument(document.Plain("owl Owl OWL"))
	viewer.Find()
	test.Type(viewer.query, "owl")
	count := func() string { return viewer.count.spans[0].Text }
	press(viewer.query, fyne.KeyReturn)
	mcptest.Equal(t, "next", count()+" "+viewer.SelectedText(), "2 of 3 Owl")
	press(viewer.query, fyne.KeyUp, fyne.KeyUp)
	mcptest.Equal(t, "before the first", count()+" "+viewer.SelectedText(), "3 of 3 OWL")
	test.Type(viewer.query, "s")
	mcptest.Equal(t, "no match", count(), "No results")

	press(viewer.query, fyne.KeyEscape)
	if viewer.bar.Visible() || window.Focused() != viewer {
		t.Errorf("after Esc the bar is visible: %v, and a %T has the focus", viewer.bar.Visible(), window.Focused())
	}
}

func TestExcerptScrollsOnlyALongDocument(t *testing.T) {
	show(t, blank(0, 0))
	_, isText := Excerpt(document.Plain("short"), Code).(*Text)
	mcptest.Equal(t, "a short one is a Text", isText, true)
	long := Excerpt(document.Plain(strings.Repeat("x\n", 500)), Code)
	mcptest.Equal(t, "a long one's height", long.MinSize().Height, 14*Code.lineHeight())
}
