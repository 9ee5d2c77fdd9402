package views

import (
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/internal/dev/mcptest"
)

func TestAWindowLargerThanTheScreenIsFitted(t *testing.T) {
	u := newUser(t)
	u.native.Resize(fyne.NewSize(3000, 800))
	fitToScreen(u.native, 1600, 1000)
	mcptest.Equal(t, "the size", u.native.Canvas().Size(), fyne.NewSize(1600, 800))
}
