package widget

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/app/document"
	"mcploupe/internal/dev/mcptest"
)

func bounds(object fyne.CanvasObject) string {
	return fmt.Sprintf("%v,%v %vx%v", object.Position().X, object.Position().Y, object.Size().Width, object.Size().Height)
}

func TestRowGivesTheRestToItsGrowerAndNoGapToHiddenObjects(t *testing.T) {
	first, hidden, growing, last := blank(50, 20), blank(30, 20), blank(0, 20), blank(40, 20)
	hidden.Hide()
	row := Row(10, first, hidden, Grow(growing), last)
	show(t, row)
	mcptest.Equal(t, "first", bounds(first), "0,90 50x20")
	mcptest.Equal(t, "last", bounds(last), "360,90 40x20")
	mcptest.Equal(t, "the grower's width", growing.Size().Width, 290)

	SetVisible(hidden, true)
	mcptest.Equal(t, "minimum size", row.MinSize(), fyne.NewSize(150, 20))
	mcptest.Equal(t, "the grower's width", growing.Size().Width, 250)
}

func TestColumnMakesSpaceForWrappedText(t *testing.T) {
	text := NewText(strings.Repeat("word ", 30), Code)
	below := blank(0, 10)
	show(t, Column(4, text, below))
	mcptest.Equal(t, "text", bounds(text), "0,0 400x54")
	mcptest.Equal(t, "below", bounds(below), "0,58 400x10")
}

func TestFocusScrollsAControlIntoView(t *testing.T) {
	button := NewButton("Last", Plain, nil)
	scroll := Scroll(Column(0, blank(0, 500), button, blank(0, 500)))
	show(t, scroll).Focus(button)
	mcptest.Equal(t, "offset", scroll.Offset.Y, 500+ControlHeight+26-200)
}

func TestSplitIsDraggedWithinItsMinimumSizes(t *testing.T) {
	moves := 0
	ratios := map[string]float32{}
	options := SplitOptions{Ratios: ratios, Name: "side", Default: 0.25, MinSizes: [2]float32{50, 100}}
	options.OnMoved = func() { moves++ }
	first := blank(0, 0)
	split := NewSplit(options, first, blank(0, 0))
	show(t, split)
	mcptest.Equal(t, "default width", first.Size().Width, 100)

	handle := split.Objects[2].(*divider)
	origin := fyne.CurrentApp().Driver().AbsolutePositionForObject(split)
	for x, want := range map[float32]float32{200: 200, 10: 50, 390: 300} {
		handle.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{AbsolutePosition: origin.AddXY(x, 5)}})
		handle.DragEnd()
		mcptest.Equal(t, "width", first.Size().Width, want)
		mcptest.Equal(t, "ratio", ratios["side"], want/400)
	}
	mcptest.Equal(t, "moves", moves, 3)
}

func openDialog(window fyne.Canvas, body fyne.CanvasObject) *Dialog {
	dialog := NewDialog(300, blank(0, 10), body, blank(0, 10))
	window.Overlays().Add(dialog)
	dialog.Resize(window.Size())
	dialog.Refresh()
	return dialog
}

func TestDialogIsCentredAndStaysInsideTheWindow(t *testing.T) {
	window := show(t, blank(0, 0))
	mcptest.Equal(t, "short", bounds(openDialog(window, blank(0, 24)).card), "50,50 300x100")
	mcptest.Equal(t, "tall", bounds(openDialog(window, blank(0, 900)).card), "50,30 300x140")
}

func TestOnlyAPopoverClosesAtAClickOutside(t *testing.T) {
	closes := 0
	dialog := openDialog(show(t, blank(0, 0)), blank(0, 24))
	dialog.OnEscape = func() { closes++ }
	dialog.MouseDown(clickAt(5, 5))
	dialog.Popover = true
	dialog.MouseDown(clickAt(200, 100))
	mcptest.Equal(t, "closes", closes, 0)
	dialog.MouseDown(clickAt(5, 5))
	mcptest.Equal(t, "closes", closes, 1)
}

func TestReleaseFreesAViewersDocument(t *testing.T) {
	viewer := NewViewer(Code)
	show(t, viewer.View)
	viewer.SetDocument(document.Plain("large"))
	Release(viewer.View)
	mcptest.Equal(t, "text", string(viewer.Document().Text), "")
}
