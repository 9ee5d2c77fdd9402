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
	// found has the servers of other clients, and listed how many there were.
	found  *fyne.Container
	listed int
	w      *window
}

func newWelcome(w *window) *welcome {
	line := widget.NewEntry(linePlaceholder, func(text string) {
		w.bar.line.SetTextSilently(text)
		w.bar.refresh()
	}).Mono()
	line.OnEnter = w.bar.connect
	logo := canvas.NewImageFromResource(icon)
	logo.SetMinSize(fyne.NewSquareSize(56))

	examples := widget.Column(2, widget.NewLabel(widget.Styled("For example", widget.Secondary)))
	for _, example := range []string{"npx -y @modelcontextprotocol/server-everything", "uvx mcp-server-time", "http://localhost:3001/mcp"} {
		examples.Add(widget.Row(0, widget.NewButton(example, widget.Link, func() {
			line.SetText(example)
			w.focus(line)
		})))
	}
	found := widget.Column(2)
	found.Hide()
	page := widget.Column(18,
		widget.Row(14, logo, widget.Grow(widget.Column(2,
			widget.NewLabel(widget.Styled("Connect to an MCP server", widget.Style{Bold: true, Size: 20})),
			widget.NewLabel(widget.Styled("Try its tools and resources, and read every byte that crosses the wire.", widget.Secondary))))),
		widget.Row(widget.Gap, widget.Grow(line), widget.NewButton("Options", widget.Plain, w.showOptions), widget.NewButton("Connect", widget.Primary, w.bar.connect)),
		found, examples,
		widget.Separator(),
		widget.Row(widget.Gap, widget.NewButton("Try the local server", widget.Plain, w.app.ShowLocal), widget.NewButton("Import a server…", widget.Plain, w.showImport).WithHint(shortcutText("I")),
			widget.NewButton("Open a capture…", widget.Plain, w.openCapture).WithHint(shortcutText("O"))),
	)
	return &welcome{view: container.NewCenter(widget.WithMinSize(600, 0, page)), line: line, found: found, w: w}
}

func (p *welcome) refresh() {
	found := p.w.app.Importable()
	if len(found) == p.listed {
		return
	}
	p.listed = len(found)
	rows := []fyne.CanvasObject{widget.NewLabel(widget.Styled("Found in your other clients", widget.Secondary))}
	for _, one := range found[:min(len(found), maxSideRows)] {
		rows = append(rows, widget.Row(widget.Gap, widget.NewButton(one.Name, widget.Link, func() { p.w.app.Import(one) }),
			widget.Grow(widget.NewLabel(widget.Badge(one.Source, widget.Foreground), widget.Styled(one.Line(), widget.Code.In(widget.Muted))))))
	}
	p.w.replace(p.found, rows...)
	widget.SetVisible(p.found, len(found) > 0)
}
