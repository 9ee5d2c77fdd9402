package views

import (
	"os"
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/core/capture"
	"mcploupe/internal/dev/mcptest"
)

func TestPastCapturesAreSearchedRenamedOpenedAndDeleted(t *testing.T) {
	u := newUser(t)
	var stores []*capture.Store
	for _, command := range []string{"node ledger.js", "python weather.py"} {
		store := mcptest.Must(u.app.Home.NewCapture())
		store.Append(capture.Record{Kind: capture.KindConnect, Raw: []byte(command)})
		stores = append(stores, store)
	}
	ledger, weather := stores[0], stores[1]
	mcptest.Equal(t, "error", ledger.Close(), nil)
	defer func() { mcptest.Equal(t, "error", weather.Close(), nil) }()
	search := func(text string) {
		u.jump("Browse past captures")
		u.sees("2 captures")
		u.write(text)
		u.sees("1 of 2 captures")
	}

	search("weather")
	u.archive.dialog.MouseUp(nil)
	u.native.Canvas().Unfocus() // as the real driver does
	u.ui.Until(t, "the focus", func() bool { return u.native.Canvas().Focused() == u.archive.query })
	u.press("Keep")
	u.sees("recording · kept", "Stop keeping")
	u.press("Delete…")
	u.sees("still being recorded")
	u.press("Close")

	search("ledger")
	u.press("Rename…")
	u.write("First try")
	u.key(fyne.KeyReturn)
	u.sees("First try", "Stop keeping")
	u.press("Open")
	u.sees("First try,", "All captures…")

	search("first")
	u.press("Delete…")
	u.sees("Delete First try?")
	u.press("Cancel")
	u.press("Delete…")
	u.press("Delete")
	u.sees("0 of 1 capture")
	_, err := os.Stat(ledger.Path())
	mcptest.Equal(t, "deleted", os.IsNotExist(err), true)
	mcptest.Equal(t, "open entries", len(u.app.Entries), 0)
}
