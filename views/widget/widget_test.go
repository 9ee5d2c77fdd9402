package widget

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"mcploupe/app/document"
)

func show(t *testing.T, object fyne.CanvasObject) fyne.Canvas {
	test.NewTempApp(t).Settings().SetTheme(NewTheme(nil))
	window := test.NewTempWindow(t, object)
	window.SetPadded(false)
	window.Resize(fyne.NewSize(400, 200))
	return window.Canvas()
}

func TestUnderscoreIsDrawn(t *testing.T) {
	picture := show(t, On(Background, NewLabel(Say("____", Code)))).Capture()
	for y := range picture.Bounds().Dy() {
		if picture.At(10, y) != picture.At(300, y) {
			return
		}
	}
	t.Error("nothing was drawn")
}

func TestListFollowsTheEndUntilScrolled(t *testing.T) {
	rows, last := 5_000_000, 0
	list := NewList(20, func() int { return rows }, func(_ *Painter, row int) { last = row })
	list.Follow, list.OnFollow = true, func() {}
	show(t, list)
	rows++
	if list.Refresh(); last != rows-1 {
		t.Errorf("the last row painted is %d of %d", last, rows)
	}
	list.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: 20}})
	rows++
	if list.Refresh(); list.Follow || last != rows-4 {
		t.Errorf("follows: %v; the last row painted is %d of %d", list.Follow, last, rows)
	}
}

func TestViewerSelectsFindsAndCopies(t *testing.T) {
	viewer := NewViewer(Code)
	canvas := show(t, viewer.View)
	viewer.SetDocument(document.Plain("barn owl\n" + strings.Repeat("x\n", 1000) + "Needle"))

	at := func(column float32) fyne.PointEvent {
		return fyne.PointEvent{Position: fyne.NewPos(viewer.margin+column*Code.Width("0"), 5)}
	}
	viewer.MouseDown(&desktop.MouseEvent{PointEvent: at(5), Button: desktop.MouseButtonPrimary})
	viewer.Dragged(&fyne.DragEvent{PointEvent: at(30)})
	viewer.TypedShortcut(&fyne.ShortcutCopy{})
	if got := fyne.CurrentApp().Clipboard().Content(); got != "owl" {
		t.Errorf("copied %q", got)
	}

	viewer.Find()
	test.Type(canvas.Focused(), "needle")
	if viewer.SelectedText() != "Needle" || !viewer.scroll.atEnd() {
		t.Errorf("selected %q at offset %v", viewer.SelectedText(), viewer.scroll.offset)
	}
}
