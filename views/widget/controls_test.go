package widget

import (
	"math"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"mcploupe/internal/dev/mcptest"
)

func TestButtonIsPressedByClickSpaceAndEnter(t *testing.T) {
	presses, steps := 0, 0
	button := NewButton("Run", Primary, func() { presses++ }).WithHint("Ctrl+Enter")
	button.OnStep = func(step int) { steps += step }
	forwarded := forwardedKeys(show(t, button))

	test.Tap(button)
	press(button, fyne.KeySpace, fyne.KeyReturn, fyne.KeyDown, fyne.KeyDown, fyne.KeyUp, fyne.KeyEscape)
	mcptest.Equal(t, "presses", presses, 3)
	mcptest.Equal(t, "steps", steps, 1)
	mcptest.Equal(t, "forwarded", forwarded.String(), "Escape ")
	mcptest.Equal(t, "drawn", drawn(button), "Ctrl+Enter|Run")
}

func TestTogglesShowACheckMarkWhenOn(t *testing.T) {
	for _, kind := range []ButtonKind{Chip, Check} {
		button := NewButton("Follow", kind, nil)
		show(t, button)
		mcptest.Equal(t, "off", drawn(button), "Follow")
		button.Set("Follow", true)
		mcptest.Equal(t, "on", drawn(button), "✓|Follow")
	}
}

func TestTabSkipsUntabbableButtonsAndPlainText(t *testing.T) {
	first, last := NewEntry("", nil), NewEntry("", nil)
	window := show(t, Column(0, first, NewButton("Clear", Link, nil).Untabbable(), NewText("Help", Style{}), last))
	window.Focus(first)
	window.FocusNext()
	if window.Focused() != last {
		t.Errorf("Tab went to a %T", window.Focused())
	}
}

func TestLabelIsTruncatedToItsWidth(t *testing.T) {
	label := NewLabel(Styled("0123456789", Code), Badge("new", Accent))
	show(t, label)
	mcptest.Equal(t, "with space", drawn(label), "0123456789|new")
	label.Resize(fyne.NewSize(5*Code.Width("0"), 20))
	mcptest.Equal(t, "without", drawn(label), "0123…")
}

func TestTabsKeepTheWantedTabWhileItIsMissing(t *testing.T) {
	changes := 0
	tabs := NewTabs(func() { changes++ }, "Request", "Response", "Raw")
	show(t, tabs)
	test.TapAt(tabs, fyne.NewPos(Tab{Name: "Request"}.textWidth()+2*tabPadding+1, 5))
	mcptest.Equal(t, "clicked", tabs.Current(), "Response")
	tabs.SetNames("Request", "Raw")
	mcptest.Equal(t, "while missing", tabs.Current(), "Request")
	tabs.SetNames("Request", "Response", "Raw")
	mcptest.Equal(t, "when back", tabs.Current(), "Response")

	press(tabs, fyne.KeyRight, fyne.KeyRight)
	mcptest.Equal(t, "past the last", tabs.Current(), "Request")
	press(tabs, fyne.KeyLeft)
	mcptest.Equal(t, "before the first", tabs.Current(), "Raw")
	mcptest.Equal(t, "changes", changes, 4)
}

func TestProgressBarFillsItsFraction(t *testing.T) {
	bar := NewProgressBar()
	show(t, bar)
	for fraction, want := range map[float64]float32{0.25: 100, 1: 400, 7: 400, -1: 0, math.NaN(): 0} {
		bar.Set(fraction)
		mcptest.Equal(t, "filled width", test.WidgetRenderer(bar).Objects()[1].Size().Width, want)
	}
}

func paste(entry *Entry, text string) {
	entry.TypedShortcut(&fyne.ShortcutPaste{Clipboard: fixedClipboard(text)})
}

func TestEntryJoinsAPastedCommand(t *testing.T) {
	entry := NewEntry("", nil)
	show(t, entry)
	paste(entry, "npx\\\r\nserver\\\n--port 1\r\n")
	mcptest.Equal(t, "text", entry.Text, "npx server --port 1")
}

func TestEntryRefusesAPasteOverItsLimit(t *testing.T) {
	entry := NewEntry("", nil)
	window := show(t, entry)
	paste(entry, strings.Repeat("1", maxPasteBytes+1))
	mcptest.Equal(t, "text", entry.Text, "")
	mcptest.Equal(t, "messages shown", len(window.Overlays().List()), 1)
}

func TestMonospaceAndRegularEntriesAreEquallyHigh(t *testing.T) {
	regular, mono := NewEntry("", nil), NewEntry("", nil).Mono()
	show(t, Column(0, regular, mono))
	mcptest.Equal(t, "height", int(mono.MinSize().Height), int(regular.MinSize().Height))
}
