package views

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/app/output"
	"mcploupe/internal/dev/mcptest"
)

// laidOutText returns the text of an object that is given room for all of it.
func laidOutText(object fyne.CanvasObject) string {
	object.Resize(fyne.NewSize(800, 20_000))
	return painted(object)
}

func TestAResultShowsItsFirstBlocks(t *testing.T) {
	newUser(t)
	blocks := slices.Repeat([]output.Block{{Label: "audio", Remark: "No preview."}}, 100_000)
	var text string
	mcptest.WithinBudget(t, 64<<20, func() { text = laidOutText(new(resultView).blocks(blocks)) })
	mcptest.Equal(t, "blocks shown", strings.Count(text, "audio"), 50)
	mcptest.Contains(t, text, "The Raw tab has 99950 more blocks.")
}
