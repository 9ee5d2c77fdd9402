package widget

import (
	"math"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"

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
	picture := show(t, WithBackground(Background, NewLabel(Styled("____", Code)))).Capture()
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

func TestKeptGlyphsLookLikeFynes(t *testing.T) {
	const line = "The quick fjord, «Ölçü» Ωμέγα жук: {_1.50}"
	inkOf := func(object fyne.CanvasObject) (columns [40]float64) {
		picture := show(t, WithBackground(Background, object)).Capture()
		ground, _, _, _ := picture.At(399, 199).RGBA()
		for x := range 400 {
			for y := range 200 {
				red, _, _, _ := picture.At(x, y).RGBA()
				columns[x/10] += math.Abs(float64(red)-float64(ground)) / 0xffff
			}
		}
		return columns
	}
	for _, style := range []Style{{}, Code, Heading} {
		ours := inkOf(NewLabel(Styled(line, style)))
		theirs := inkOf(&canvas.Text{Text: line, TextSize: style.size(), TextStyle: style.font(), Color: theme.Color(Foreground)})
		width, kept := style.typeface().width(line)
		if want := fyne.MeasureText(line, style.size(), style.font()).Width; !kept || math.Abs(float64(width-want)) > 0.5 {
			t.Errorf("%+v: the width is %v, not %v", style, width, want)
		}
		for i := range ours {
			if math.Abs(ours[i]-theirs[i]) > 2+theirs[i]/8 {
				t.Errorf("%+v: the ink from x=%d is %.1f, not %.1f", style, 10*i, ours[i], theirs[i])
			}
		}
	}
	for _, text := range []string{"e\u0301", "سلام", "日本", "🙂", "a\tb"} {
		if _, kept := Code.typeface().width(text); kept {
			t.Errorf("%q is not left to Fyne", text)
		}
	}
}

func TestPaintingAgainKeepsEachObjectInItsPlace(t *testing.T) {
	list := NewList(20, func() int { return 9 }, func(p *Painter, _ int) { p.Text(0, p.Width, "alike", Code) })
	show(t, list)
	before := slices.Clone(test.WidgetRenderer(list).Objects())
	if list.Refresh(); len(before) != 9 || !slices.Equal(before, test.WidgetRenderer(list).Objects()) {
		t.Errorf("the %d objects have changed", len(before))
	}
}
