package widget

import (
	"image/color"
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

func TestUnderscoreIsDrawn(t *testing.T) {
	byFyne := &canvas.Text{Text: "____", TextSize: Code.size(), TextStyle: Code.font(), Color: color.Gray{Y: 128}}
	for _, text := range []fyne.CanvasObject{NewLabel(Styled("____", Code)), byFyne} {
		picture := show(t, WithBackground(Background, text)).Capture()
		found := false
		for y := range picture.Bounds().Dy() {
			found = found || picture.At(10, y) != picture.At(300, y)
		}
		if !found {
			t.Errorf("a %T drew nothing", text)
		}
	}
}

func TestListFollowsTheEndUntilScrolled(t *testing.T) {
	rows, last := 5_000_000, 0
	list := NewList(20, func() int { return rows }, func(_ *Painter, row int) { last = row })
	list.Follow, list.OnFollow = true, func() {}
	show(t, list)
	rows++
	list.Refresh()
	if last != rows-1 {
		t.Errorf("the last row painted is %d of %d", last, rows)
	}
	list.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: 20}})
	rows++
	list.Refresh()
	if list.Follow || last != rows-4 {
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

// inkOf adds up how much an object draws in each strip of ten pixels.
func inkOf(t *testing.T, object fyne.CanvasObject) (strips [40]float64) {
	picture := show(t, WithBackground(Background, object)).Capture()
	background, _, _, _ := picture.At(399, 199).RGBA()
	for x := range 400 {
		for y := range 200 {
			red, _, _, _ := picture.At(x, y).RGBA()
			strips[x/10] += math.Abs(float64(red)-float64(background)) / 0xffff
		}
	}
	return strips
}

func TestCachedGlyphsLookLikeFynes(t *testing.T) {
	show(t, blank(0, 0)) // sets the theme
	// Fyne kerns no pair in these. Each has one script, since Fyne starts a new script on a whole pixel.
	for _, line := range []string{"The quick fjord, Ölçü: _1.50", "Ωμέγα", "книги"} {
		for _, style := range []Style{{}, Code, Heading} {
			byFyne := &canvas.Text{Text: line, TextSize: style.size(), TextStyle: style.font(), Color: theme.Color(Foreground)}
			ours, theirs := inkOf(t, NewLabel(Styled(line, style))), inkOf(t, byFyne)
			width, drawable := style.typeface().width(line)
			if want := byFyne.MinSize().Width; !drawable || math.Abs(float64(width-want)) > 0.5 {
				t.Errorf("%q in %+v: the width is %v, not %v", line, style, width, want)
			}
			for i := range ours {
				if math.Abs(ours[i]-theirs[i]) > 2+theirs[i]/8 {
					t.Errorf("%q in %+v: the ink from x=%d is %.1f, not %.1f", line, style, 10*i, ours[i], theirs[i])
				}
			}
		}
	}
	for _, text := range []string{"e\u0301", "سلام", "日本", "🙂", "a\tb"} {
		if _, drawable := Code.typeface().width(text); drawable {
			t.Errorf("%q is not left to Fyne", text)
		}
	}
}

func TestPaintingAgainKeepsEachObjectInItsPlace(t *testing.T) {
	list := NewList(20, func() int { return 9 }, func(p *Painter, _ int) { p.Text(0, p.Width, "alike", Code) })
	show(t, list)
	before := slices.Clone(test.WidgetRenderer(list).Objects())
	list.Refresh()
	if len(before) != 9 || !slices.Equal(before, test.WidgetRenderer(list).Objects()) {
		t.Errorf("the %d objects have changed", len(before))
	}
}
