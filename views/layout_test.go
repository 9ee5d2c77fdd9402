package views

import (
	"image/color"
	"os"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"mcploupe/app/workspace"
	"mcploupe/internal/dev/mcptest"
	"mcploupe/views/widget"
)

func (u *user) seesNo(text string) {
	u.t.Helper()
	u.ui.Until(u.t, "no "+text, func() bool { return !strings.Contains(u.screen(), text) })
}

func TestEachPaneIsMaximizedAndRestored(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	var titles []string
	for _, side := range u.maximizer.panes() {
		titles = append(titles, titleOf(side))
		before := side.Object().Size()
		u.maximizer.maximize(side)
		mcptest.Equal(t, "the width of "+titleOf(side), side.Object().Size().Width, u.native.Content().Size().Width)
		u.press("Restore panes")
		mcptest.Equal(t, "the restored size", side.Object().Size(), before)
	}
	mcptest.Equal(t, "the panes", strings.Join(titles, ", "), "List, Form, Result, Event log, Log detail")

	u.ctrl(fyne.KeyE)
	u.ctrl(fyne.KeyM)
	u.seesNo("SERVERS")
	u.jump("echo") // a hidden pane comes back when it is needed
	u.sees("SERVERS")
	u.ctrl(fyne.KeyM)
	u.seesNo("SERVERS")
	u.ctrl(fyne.KeyReturn)
	u.sees("SERVERS")
}

func TestTheLogIsClearedFromViewAndHidden(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.sees("tools/list")
	u.press("Clear")
	u.seesNo("tools/list")
	u.runTool("echo")
	u.sees("tools/call echo")
	u.press("Show all")
	u.sees("tools/list")

	u.ctrl(fyne.KeyJ)
	u.seesNo("tools/list")
	mcptest.Equal(t, "the saved choice", u.app.Saved.Layout.LogHidden, true)
	u.ctrl(fyne.KeyE)
	u.sees("tools/list")
}

func TestTheTextSizeChangesWithinTheScreen(t *testing.T) {
	u := newUser(t)
	u.scale.setScreen(fyne.NewSize(1200, 860), 1)
	for range 4 {
		u.ctrl(fyne.KeyEqual)
	}
	mcptest.Equal(t, "the saved zoom", u.app.Saved.Layout.Zoom, 120)
	mcptest.Contains(t, u.app.UI.Status, "would not fit")
	u.ctrl(fyne.KeyMinus)
	mcptest.Equal(t, "the scale", u.scale.value(), 1.1)
	u.ctrl(fyne.Key0)
	mcptest.Equal(t, "the zoom after a reset", u.app.Saved.Layout.Zoom, workspace.Zoom(0))
}

func TestAScaleTooLargeForTheScreenIsLimited(t *testing.T) {
	t.Setenv("FYNE_SCALE", "2")
	scale := newScaling(takeUserScale(newUser(t).toolkit.Settings()))
	mcptest.Equal(t, "the variable", os.Getenv("FYNE_SCALE"), "")
	mcptest.Equal(t, "the user's scale", scale.value(), 2)
	scale.setScreen(fyne.NewSize(1400, 860), 2)
	mcptest.Equal(t, "the scale that fits", scale.value(), 1.3)
}

func TestShortcutsInMenusAreLegible(t *testing.T) {
	for variant, want := range map[fyne.ThemeVariant]uint8{theme.VariantLight: 0x1d, theme.VariantDark: 0xe4} {
		// As in Fyne's shortcutColor.
		red, _, _, alpha := widget.NewTheme(nil).Color(widget.Foreground, variant).RGBA()
		shown := color.NRGBA{R: uint8(red), A: uint8(uint32(float32(alpha) * 0.95))}
		if shown.R != want || shown.A < 0xb0 {
			t.Errorf("variant %d: shortcuts are %v", variant, shown)
		}
	}
}

func TestTheOutcomeColumnHasRoomInASmallWindow(t *testing.T) {
	columns := columnsFor(640)
	if width := columns.bars - columns.outcome; width < 21*columns.char {
		t.Errorf("the column is %v wide", width)
	}
}

func TestLongRemarksLeaveTheButtonsOfTheDetailInView(t *testing.T) {
	u := onLocalServer(t)
	detail := newDetailView(u.page())
	detail.buttons.Show()
	detail.remarks.Set("one\ntwo\nthree\nfour\nfive\nsix\nseven", widget.Warning)
	detail.view.Resize(fyne.NewSize(300, 120))
	mcptest.Equal(t, "bottom of the buttons", detail.buttons.Position().Y+detail.buttons.Size().Height, 120)
}

func TestADescriptionLeavesRoomForTheFormInANarrowPane(t *testing.T) {
	u := onLocalServer(t)
	u.sees("Tools 8")
	item := u.app.Current.Client.Catalogs.Tools.Selected
	item.Description = strings.Repeat("Returns a budget. ", 13)
	header := newItemHeader(u.app.Current.Secrets, func(string) {})
	header.show(item)
	heightAt := func(width float32) float32 {
		header.view.Resize(fyne.NewSize(width, 400))
		return header.description.MinSize().Height
	}
	heightAt(900)
	mcptest.Equal(t, "More in a wide pane", header.more.Visible(), false)
	cut := heightAt(250)
	mcptest.Equal(t, "More in a narrow pane", header.more.Visible(), true)
	header.more.OnTapped()
	mcptest.Equal(t, "More shows the rest", heightAt(250) > cut, true)
}
