package widget

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"mcploupe/internal/dev/mcptest"
)

// showWithTips shows content as the application's window does.
func showWithTips(t *testing.T, content fyne.CanvasObject) (fyne.Canvas, *tipLayer) {
	root := Root(fyne.Size{}, func() {}, content)
	return show(t, root), root.Objects[1].(*tipLayer)
}

// hover rests the pointer at a position for some time, on a fake clock, and then runs check.
func hover(t *testing.T, window fyne.Canvas, at fyne.Position, rest time.Duration, check func(*testing.T)) {
	synctest.Test(t, func(t *testing.T) {
		test.MoveMouse(window, at)
		synctest.Wait()
		time.Sleep(rest)
		synctest.Wait()
		check(t)
		test.MoveMouse(window, fyne.NewPos(-1, -1))
	})
}

func TestATipAppearsAfterADelayAndGoesWithThePointer(t *testing.T) {
	window, tips := showWithTips(t, Column(0, NewButton("✗", Plain, nil).WithTip("Remove")))
	hover(t, window, fyne.NewPos(5, 5), tipDelay/2, func(t *testing.T) {
		mcptest.Equal(t, "too soon", drawn(tips), "")
	})
	hover(t, window, fyne.NewPos(5, 5), tipDelay, func(t *testing.T) {
		mcptest.Equal(t, "tip", drawn(tips), "Remove")
		mcptest.Equal(t, "top", tips.box.Y, ControlHeight+tipMargin)
	})
	mcptest.Equal(t, "after leaving", drawn(tips), "")
	if tooltip.timer != nil {
		t.Error("a timer is left")
	}
}

func TestATipTakesNeitherClicksNorTheFocus(t *testing.T) {
	clicks := 0
	entry := NewEntry("", nil)
	covered := NewButton("Under the tip", Plain, func() { clicks++ })
	window, tips := showWithTips(t, Column(0, Tipped(entry, "The command"), covered))
	window.Focus(entry)
	hover(t, window, fyne.NewPos(50, 10), tipDelay, func(t *testing.T) {
		mcptest.Equal(t, "tip", drawn(tips), "The command")
		mcptest.Equal(t, "the entry has the focus", window.Focused() == entry, true)
		test.TapCanvas(window, fyne.NewPos(tips.box.X+5, tips.box.Y+5))
		mcptest.Equal(t, "clicks", clicks, 1)
		mcptest.Equal(t, "after a click", drawn(tips), "")
	})
}

func TestALongTipWrapsAndStaysInsideTheWindow(t *testing.T) {
	button := NewButton("?", Plain, nil).WithTip(strings.Repeat("many words ", 12))
	window, tips := showWithTips(t, Column(0, Spacer(), Row(0, Spacer(), button)))
	hover(t, window, fyne.NewPos(395, 195), tipDelay, func(t *testing.T) {
		box := tips.box
		if len(tips.lines) != 3 || box.X < 0 || box.X+box.Width > 400 || box.Y+box.Height > 200-ControlHeight {
			t.Errorf("%d lines in %+v", len(tips.lines), box)
		}
	})
}

func TestATipInADialogIsDrawnOverTheDialog(t *testing.T) {
	window, tips := showWithTips(t, blank(0, 0))
	dialog := openDialog(window, NewButton("?", Plain, nil).WithTip("Help"))
	hover(t, window, fyne.NewPos(200, 100), tipDelay, func(t *testing.T) {
		mcptest.Equal(t, "in the dialog", drawn(dialog.tips), "Help")
		mcptest.Equal(t, "in the window", drawn(tips), "")
	})
}

func TestAControlThatHasGoneShowsNoTip(t *testing.T) {
	button := NewButton("?", Plain, nil)
	_, tips := showWithTips(t, Column(0, button))
	button.Hide()
	tooltip.show(button, "Help")
	mcptest.Equal(t, "tip", drawn(tips), "")
}
