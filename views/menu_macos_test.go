package views

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"mcploupe/internal/dev/mcptest"
)

func TestTheMenuBarOfMacOSShowsTrueKeysAndLeavesTheSystemsAlone(t *testing.T) {
	u := newUser(t)
	systemKeys := []fyne.KeyName{fyne.KeyH, fyne.KeyQ, fyne.KeySpace, fyne.KeyTab, fyne.KeyBackTick, fyne.KeyComma}
	var labels []string
	for _, menu := range forMacOS(u.shownMenus()) {
		mcptest.Equal(t, menu.Label+" ends with a line", menu.Items[len(menu.Items)-1].IsSeparator, false)
		for _, item := range menu.Items {
			labels = append(labels, item.Label)
			shortcut, ok := item.Shortcut.(*desktop.CustomShortcut)
			if ok && (shortcut.Modifier == 0 || slices.Contains(systemKeys, shortcut.KeyName)) {
				t.Errorf("%s has the key %s", item.Label, shortcutName(shortcut))
			}
		}
	}
	// Fyne moves an item with just the label About to the application's menu.
	for _, label := range []string{"Cancel call (Esc)", "Continue (F8)", "About"} {
		mcptest.Equal(t, "there is "+label, slices.Contains(labels, label), true)
	}
	mcptest.Equal(t, "a second Quit", slices.Contains(labels, "Quit"), false)
	mcptest.Equal(t, "maximizing needs Shift", strings.HasSuffix(shortcutName(maximizeShortcut("darwin")), "+Shift+M"), true)
}
