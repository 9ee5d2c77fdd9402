package widget

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"mcploupe/internal/dev/mcptest"
)

func TestACutColumnTakesTheSpareWidthUntilTheUserResizesOne(t *testing.T) {
	test.NewTempApp(t)
	cells := []string{"1", strings.Repeat("long ", 100)}
	table := NewTable(func() int { return 1 }, func(_, column int) Cell { return Cell{Span: Styled(cells[column], Code)} })
	table.Mark = func(int) string { return "" }
	show(t, table.View)
	table.SetColumns([]string{"id", "text"})
	table.Resize(fyne.NewSize(900, 100))
	mcptest.Equal(t, "fills the width", table.left(2) >= 899 && table.maxOffset() == 0, true)

	table.header.MouseMoved(clickAt(table.left(1), 5))
	mcptest.Equal[desktop.Cursor](t, "the pointer at an edge", table.header.Cursor(), desktop.HResizeCursor)
	table.resizeColumn(table.left(2), -100)
	chosen := table.widths[1]
	table.Resize(fyne.NewSize(1200, 100))
	mcptest.Equal(t, "the width that the user chose", table.widths[1], chosen)
}

func TestTheFindFieldHasRoomInANarrowEditor(t *testing.T) {
	editor, window := showEditor(t, JSON)
	editor.Find()
	test.Type(editor.query, "owl")
	window.Content().Resize(fyne.NewSize(270, 200))
	mcptest.Equal(t, "room for a word", editor.query.Size().Width >= 100, true)
}

func TestALongLineFollowsTheCaretWithoutAScrollBar(t *testing.T) {
	test.NewTempApp(t)
	entry := NewEntry("", nil)
	show(t, Column(0, entry))
	test.Type(entry, strings.Repeat("word ", 20))
	var scroll *container.Scroll
	for _, object := range test.WidgetRenderer(entry).Objects() {
		if found, ok := object.(*container.Scroll); ok {
			scroll = found
		}
	}
	mcptest.Equal(t, "scrolled", scroll.Offset.X > 0, true)
	for _, object := range test.WidgetRenderer(scroll).Objects() {
		_, isBar := object.(fyne.Tappable)
		mcptest.Equal(t, "a bar is shown", isBar && object.Visible(), false)
	}
}
