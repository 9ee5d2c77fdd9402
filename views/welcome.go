package views

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"mcploupe/views/widget"
)

var exampleServers = []string{
	"npx -y @modelcontextprotocol/server-everything",
	"uvx mcp-server-time",
	"http://localhost:3001/mcp",
}

// welcome is shown instead of the panes while a server is being added.
type welcome struct {
	w    *window
	view fyne.CanvasObject
	line *widget.Entry
	// found lists the servers of other clients. It was built from foundCount of them.
	found      *fyne.Container
	foundCount int
}

func newWelcome(w *window) *welcome {
	v := &welcome{w: w, found: widget.Column(2)}
	v.found.Hide()
	v.line = widget.NewEntry(linePlaceholder, func(text string) {
		w.bar.line.SetTextSilently(text)
		w.bar.refresh()
	}).Mono()
	v.line.OnEnter = w.bar.connect
	w.acceptSnippets(v.line)

	connect := widget.Row(widget.Gap,
		widget.Grow(v.line),
		widget.NewButton("Options", widget.Plain, w.showOptions),
		widget.NewButton("Connect", widget.Primary, w.bar.connect),
	)
	alternatives := widget.Row(widget.Gap,
		widget.NewButton("Try the local server", widget.Plain, w.app.ShowLocal),
		widget.NewButton("Import server…", widget.Plain, w.showImport).WithHint(shortcutText("I")),
		widget.NewButton("Open capture…", widget.Plain, w.openCapture).WithHint(shortcutText("O")),
	)
	content := widget.Column(18, welcomeTitle(), connect, v.found, v.examples(), widget.Separator(), alternatives)
	v.view = container.NewCenter(widget.WithMinSize(600, 0, content))
	return v
}

func welcomeTitle() fyne.CanvasObject {
	logo := canvas.NewImageFromResource(icon)
	logo.SetMinSize(fyne.NewSquareSize(56))
	text := widget.Column(2,
		label("Connect to an MCP server", widget.Style{Bold: true, Size: 20}),
		label("Try its tools and resources, and read every byte that crosses the wire.", widget.Secondary),
	)
	return widget.Row(14, logo, widget.Grow(text))
}

func (v *welcome) examples() fyne.CanvasObject {
	column := widget.Column(2, label("Examples", widget.Secondary))
	for _, example := range exampleServers {
		column.Add(widget.Row(0, widget.NewButton(example, widget.Link, func() {
			v.line.SetText(example)
			v.w.focus(v.line)
		})))
	}
	return column
}

func (v *welcome) refresh() {
	servers := v.w.app.Importable()
	if len(servers) == v.foundCount {
		return
	}
	v.foundCount = len(servers)
	rows := []fyne.CanvasObject{label("Found in your other clients", widget.Secondary)}
	for _, found := range servers[:min(len(servers), maxSideRows)] {
		name := widget.NewButton(found.Name, widget.Link, func() { v.w.app.Import(found) })
		line := widget.Styled(found.Line(), widget.Code.In(widget.Muted))
		origin := widget.NewLabel(widget.Badge(found.Source, widget.Foreground), line)
		rows = append(rows, widget.Row(widget.Gap, name, widget.Grow(origin)))
	}
	v.w.replace(v.found, rows...)
	widget.SetVisible(v.found, len(servers) > 0)
}
