package widget

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"mcploupe/internal/dev/mcptest"
)

func TestADragThatEndsOutsideAControlLeavesItFocused(t *testing.T) {
	test.NewTempApp(t)
	editor := NewEditor("", JSON, 1, 3)
	viewer := NewViewer(Code)
	text := NewText("a paragraph", Style{})
	entry := NewEntry("", nil)
	list := NewList(20, func() int { return 1 }, func(*Painter, int) {})
	window := show(t, Column(0, editor.View, viewer.View, text, entry, list))
	for _, control := range []fyne.Draggable{editor, viewer, text, entry, list} {
		window.Unfocus() // as the driver does at the release
		control.DragEnd()
		mcptest.Equal(t, "has the focus", window.Focused() == control.(fyne.Focusable), true)
	}
}
