package views

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"mcploupe/views/widget"
)

// welcome stands in for the panes until there is a server.
type welcome struct {
	view fyne.CanvasObject
	line *widget.Entry
}

func newWelcome(w *window) *welcome {
	line := widget.NewEntry(linePlaceholder, func(text string) {
		w.bar.line.Put(text)
		w.bar.refresh()
	}).Mono()
	line.OnEnter = w.bar.connect
	logo := canvas.NewImageFromResource(icon)
	logo.SetMinSize(fyne.NewSquareSize(56))

	examples := widget.Column(2, widget.NewLabel(widget.Say("For example", widget.Quiet)))
	for _, example := range []string{"npx -y @modelcontextprotocol/server-everything", "uvx mcp-server-time", "http://localhost:3001/mcp"} {
		examples.Add(widget.Row(0, widget.NewButton(example, widget.Link, func() {
			line.SetText(example)
			w.focus(line)
		})))
	}
	page := widget.Column(18,
		widget.Row(14, logo, widget.Grow(widget.Column(2,
			widget.NewLabel(widget.Say("Connect to an MCP server", widget.Style{Bold: true, Size: 20})),
			widget.NewLabel(widget.Say("Try its tools and resources, and read every byte that crosses the wire.", widget.Quiet))))),
		widget.Row(widget.Gap, widget.Grow(line), widget.NewButton("Options", widget.Plain, w.showOptions), widget.NewButton("Connect", widget.Primary, w.bar.connect)),
		examples,
		widget.Rule(),
		widget.Row(widget.Gap, widget.NewButton("Try the local server", widget.Plain, w.app.ShowLocal), widget.NewButton("Open a capture…", widget.Plain, w.openCapture).WithHint(shortcutText("O"))),
	)
	return &welcome{view: container.NewCenter(widget.AtLeast(600, 0, page)), line: line}
}
