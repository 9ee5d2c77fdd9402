package views

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/app"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/views/widget"
)

// callsPane has a server's saved calls, and how the selected one went.
type callsPane struct {
	page *serverPage
	view fyne.CanvasObject

	list *widget.List
	// selected is a name, which outlasts a new reading of the file.
	selected       string
	file           *widget.Text
	tally          *widget.Label
	slot           *fyne.Container
	detail, advice fyne.CanvasObject
	name           *widget.Label
	request        *widget.Text
	assertions     *widget.Text
	result         *resultView
}

func newCallsPane(page *serverPage) *callsPane {
	server := page.server
	c := &callsPane{
		page: page, file: widget.NewText("", widget.Style{Size: 12}), tally: widget.NewLabel(), slot: widget.Slot(), name: widget.NewLabel(),
		request: widget.NewText("", widget.Code), assertions: widget.NewText("", widget.Code), result: newResultView(page),
	}
	c.list = widget.NewList(40, func() int { return len(server.Calls) }, c.paint)
	c.list.OnSelect = func(row int) { c.choose(server.Calls[row].Name) }
	c.result.savable = false

	command := widget.NewButton("Copy the command", widget.Link, func() { widget.Copy(human.CommandLine("mcploupe", "run", server.CallsFile())) })
	runAll := widget.NewButton("Run all", widget.Primary, c.run).WithHint(shortcutText("Enter"))
	listing := widget.Column(0, widget.Pad(widget.Gap, 12, widget.Row(widget.Gap, runAll, widget.Grow(c.tally))), widget.Grow(c.list),
		widget.Pad(4, 12, widget.Column(2, c.file, widget.Row(widget.Gap, command, widget.NewButton("Open another…", widget.Link, page.w.openCalls)))))

	buttons := widget.Row(widget.Gap, widget.NewButton("Run", widget.Plain, func() { server.RunCalls(c.selected) }),
		widget.NewButton("Edit…", widget.Plain, c.edit), widget.NewButton("Remove…", widget.Plain, c.remove))
	about := widget.Column(0, widget.Grow(widget.Scroll(widget.Pad(widget.Gap, 12, widget.Column(widget.Gap, c.name, c.request, c.assertions)))), widget.Separator(), widget.Pad(widget.Gap, 12, buttons))
	c.detail = page.w.split(widget.SplitOptions{Name: "call", Default: 0.5, MinSizes: [2]float32{260, 260}}, about, c.result.view)
	c.advice = container.NewCenter(widget.NewLabel(widget.Styled("Run a tool, then choose Save call beside its result.", widget.Secondary)).FitText())
	c.view = page.w.split(widget.SplitOptions{Name: "calls", Default: 0.28, MinSizes: [2]float32{270, 520}}, listing, c.slot)
	return c
}

func (c *callsPane) object() fyne.CanvasObject { return c.view }
func (c *callsPane) run()                      { c.page.server.RunCalls("") }
func (c *callsPane) search()                   {}
func (c *callsPane) runs() *app.Runs           { return nil }

func (c *callsPane) choose(name string) {
	c.selected = name
	c.refresh()
}

func (c *callsPane) current() *app.SavedCall { return c.page.server.Calls[c.list.Cursor] }

func (c *callsPane) refresh() {
	server := c.page.server
	if c.file.Set(server.CallsFile(), widget.Muted); server.CallsErr != nil {
		c.file.Set(server.CallsErr.Error(), widget.Danger)
	}
	c.list.Cursor = max(0, slices.IndexFunc(server.Calls, func(call *app.SavedCall) bool { return call.Name == c.selected }))
	c.list.Refresh()
	c.tally.Set(widget.Styled(server.CallsTally(), widget.Secondary))
	if len(server.Calls) == 0 {
		c.page.w.replace(c.slot, c.advice)
		return
	}
	call := c.current()
	c.selected = call.Name
	c.page.w.replace(c.slot, c.detail)
	c.name.Set(widget.Styled(human.Line(call.Name, 200), widget.Heading))
	c.request.Set(server.Secrets.Text(call.Subject()+" "+human.Cut(string(rawjson.Compact(call.Arguments))+string(rawjson.Compact(call.Params)), 600)), widget.Muted)
	c.assertions.Set(server.Secrets.Text(call.Report()), map[bool]widget.Color{true: widget.Danger, false: widget.Foreground}[call.Judged && len(call.Failures) > 0])
	c.result.show(&call.Runs, nil)
}

func callSign(call *app.SavedCall) widget.Span {
	switch {
	case call.Runs.Running() != nil:
		return widget.Styled("◐", widget.Code.In(widget.Accent))
	case !call.Judged:
		return widget.Styled("○", widget.Code.In(widget.Muted))
	case len(call.Failures) > 0:
		return widget.Styled("✗", widget.Code.In(widget.Danger))
	}
	return widget.Styled("✓", widget.Code.In(widget.Success))
}

func (c *callsPane) paint(p *widget.Painter, row int) {
	call := c.page.server.Calls[row]
	paintTwoLines(p, callSign(call), human.Line(call.Name, 200), human.Count(len(call.Expect), "assertion"), human.Line(call.Subject(), 200))
}

func (c *callsPane) edit() {
	call := c.current()
	var result *app.Result
	if call.Runs.Shown != nil {
		result = call.Runs.Shown.Result
	}
	c.page.w.showSaveCall(c.page.server, call.Name, call.Call, result)
}

func (c *callsPane) remove() {
	server, name := c.page.server, c.selected
	c.page.w.showPrompt(prompt{
		title: "Remove " + human.Line(name, 80) + "?", width: 480, body: widget.NewText("It is taken out of "+server.CallsFile()+".", widget.Style{}),
		decisions: []decision{{"Remove it", func() error { return server.SaveCall(server.CallsFile(), name, nil) }}},
	})
}
