package widget

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"mcploupe/app/document"
	"mcploupe/app/markdown"
	"mcploupe/internal/dev/mcptest"
)

func TestMarkdownScrollsCopiesAndReportsLinks(t *testing.T) {
	source := "[site](https://a.example)\n\n" + strings.Repeat("- item\n", 1000) + "\n**end**"
	var clicked string
	test.NewTempApp(t)
	view := NewMarkdownView(Code, func(address string) { clicked = address })
	show(t, view.View)
	view.Set(document.Plain(source), mcptest.Must(markdown.Parse([]byte(source))))
	text := view.rendered
	if items := strings.Count(drawn(text), "item"); items == 0 || items > 10 {
		t.Errorf("%d items are painted", items)
	}

	test.TapAt(text, fyne.NewPos(380, 10))
	mcptest.Equal(t, "a click beside the link", clicked, "")
	test.TapAt(text, fyne.NewPos(15, 10))
	mcptest.Equal(t, "a click on the link", clicked, "https://a.example")

	text.MouseDown(clickAt(0, 10))
	text.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(380, 35)}})
	text.TypedShortcut(&fyne.ShortcutCopy{})
	mcptest.Equal(t, "copied", fyne.CurrentApp().Clipboard().Content(), "site (https://a.example)\n• item")

	text.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -50)})
	mcptest.Equal(t, "the link is in view after the wheel", strings.Contains(drawn(text), "site"), false)
	press(text, fyne.KeyEnd)
	mcptest.Contains(t, drawn(text), "item|end")

	text.Find()
	mcptest.Contains(t, drawn(view.source), "[site](https://a.example)")
	mcptest.Equal(t, "rendered after Find", view.Switch.On, false)
}
