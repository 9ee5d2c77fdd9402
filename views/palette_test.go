package views

import (
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/app/jump"
	"mcploupe/internal/dev/mcptest"
	"mcploupe/views/widget"
)

func TestThePaletteGetsListsThatLoadWhileItIsOpen(t *testing.T) {
	u := newUser(t)
	u.app.ShowLocal()
	u.ctrl(fyne.KeyK)
	u.write("echo")
	u.sees("echo tool")
}

func TestAPickerKeepsItsSelectionWhenChoicesArrive(t *testing.T) {
	u := newUser(t)
	picker := u.showPicker("", []jump.Choice{{Name: "b"}, {Name: "c"}})
	u.key(fyne.KeyDown)
	picker.setChoices([]jump.Choice{{Name: "a"}, {Name: "b"}, {Name: "c"}})
	mcptest.Equal(t, "selected", picker.matches[picker.list.Cursor].Name, "c")
}

func TestAShortcutClosesAnOpenMenu(t *testing.T) {
	u := onLocalServer(t)
	widget.ShowMenuUnder(u.bar.options, fyne.NewMenuItem("a choice", func() {}))
	u.jump("echo")
	mcptest.Equal(t, "overlays", len(u.native.Canvas().Overlays().List()), 0)
}
