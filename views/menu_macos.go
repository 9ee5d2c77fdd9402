package views

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// forMacOS returns the menus as the menu bar of macOS needs them.
func forMacOS(menus []*fyne.Menu) []*fyne.Menu {
	var native []*fyne.Menu
	for _, menu := range menus {
		var items []*fyne.MenuItem
		for _, item := range menu.Items {
			if !item.IsQuit { // the application's own menu has Quit, which closes the window
				items = append(items, withPlainKeyInLabel(item))
			}
		}
		if items[len(items)-1].IsSeparator {
			items = items[:len(items)-1]
		}
		native = append(native, fyne.NewMenu(menu.Label, items...))
	}
	return native
}

// withPlainKeyInLabel is needed because Fyne adds Cmd to a native item's key that has no modifier.
func withPlainKeyInLabel(item *fyne.MenuItem) *fyne.MenuItem {
	shortcut, ok := item.Shortcut.(*desktop.CustomShortcut)
	if !ok || shortcut.Modifier != 0 {
		return item
	}
	return fyne.NewMenuItem(item.Label+" ("+shortcutName(shortcut)+")", item.Action)
}

// maximizeShortcut leaves Cmd+M to macOS, where it minimizes the window.
func maximizeShortcut(system string) *desktop.CustomShortcut {
	if system == "darwin" {
		return &desktop.CustomShortcut{KeyName: fyne.KeyM, Modifier: fyne.KeyModifierSuper | fyne.KeyModifierShift}
	}
	return &desktop.CustomShortcut{KeyName: fyne.KeyM, Modifier: fyne.KeyModifierControl}
}
