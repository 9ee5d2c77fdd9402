package widget

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestTheLastTabOfACrowdedStripCanBeClicked(t *testing.T) {
	test.NewTempApp(t)
	for _, width := range []float32{330, 200} {
		tabs := NewTabs(func() {}, "Resources", "Event feeds", "Saved calls", "Timeline", "Authorization")
		tabs.Resize(fyne.NewSize(width, tabsHeight))
		tabs.Tapped(&fyne.PointEvent{Position: fyne.NewPos(width-2, 10)})
		if tabs.Current() != "Authorization" {
			t.Errorf("at a width of %v, the right edge chose %s", width, tabs.Current())
		}
	}
}
