package views

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/app"
	"mcploupe/app/calls"
	"mcploupe/app/request"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/views/widget"
)

// callsPane lists a server's saved calls, with the outcome of the selected one.
type callsPane struct {
	page  *page
	saved *calls.List
	view  fyne.CanvasObject

	list *widget.List
	// selected is a name, so that it survives reloading the file.
	selected string
	file     *widget.Text
	summary  *widget.Label
	// slot holds detail, or empty if there are no calls.
	slot          *fyne.Container
	detail, empty fyne.CanvasObject
	name          *widget.Label
	request       *widget.Text
	chain         *widget.Text
	assertions    *widget.Text
	result        *resultView
}

func countCalls(entry *app.Entry) int { return len(entry.Client.Calls.Calls) }

func newCallsPane(page *page) pane {
	c := &callsPane{
		page:       page,
		saved:      page.client.Calls,
		file:       newNote(),
		summary:    widget.NewLabel(),
		slot:       widget.Slot(),
		name:       widget.NewLabel(),
		request:    widget.NewText("", widget.Code),
		chain:      widget.NewText("", widget.Code),
		assertions: widget.NewText("", widget.Code),
		result:     newResultView(page),
	}
	c.result.savable = false
	c.list = widget.NewList(40, func() int { return len(c.saved.Calls) }, c.paint)
	c.list.OnSelect = func(row int) { c.choose(c.saved.Calls[row].Name) }
	c.detail = page.w.sideBySide("call", 0.5, [2]float32{260, 260}, c.callColumn(), c.result.view)
	const advice = "No saved calls. Run a tool, then choose Save call beside its result."
	c.empty = container.NewCenter(label(advice, widget.Secondary).FitText())
	c.view = page.w.sideBySide("calls", 0.28, [2]float32{270, 520}, c.listColumn(), c.slot)
	return c
}

func (c *callsPane) listColumn() fyne.CanvasObject {
	runAll := widget.NewButton("Run all", widget.Primary, c.run).WithHint(shortcutText("Enter"))
	copyCommand := widget.NewButton("Copy command", widget.Link, func() {
		widget.Copy(c.saved.Command())
	}).WithTip("Copy the command that runs these calls, for CI")
	openFile := widget.NewButton("Open file…", widget.Link, c.page.w.openCalls)
	return widget.Column(0,
		widget.Pad(widget.Gap, 12, widget.Row(widget.Gap, runAll, widget.Grow(c.summary))),
		widget.Grow(c.list),
		widget.Pad(4, 12, widget.Column(2, c.file, widget.Row(widget.Gap, copyCommand, openFile))),
	)
}

func (c *callsPane) callColumn() fyne.CanvasObject {
	buttons := widget.Row(widget.Gap,
		widget.NewButton("Run", widget.Plain, func() { c.saved.Run(c.selected) }),
		widget.NewButton("Edit…", widget.Plain, c.edit),
		widget.NewButton("Remove…", widget.Plain, c.remove),
	)
	description := widget.Pad(widget.Gap, 12, widget.Column(widget.Gap, c.name, c.request, c.chain, c.assertions))
	return widget.Column(0, widget.Grow(widget.Scroll(description)), widget.Separator(), widget.Pad(widget.Gap, 12, buttons))
}

func (c *callsPane) object() fyne.CanvasObject { return c.view }
func (c *callsPane) run()                      { c.saved.RunAll() }

// reload picks up edits that were made to the file in an editor.
func (c *callsPane) reload() { c.saved.Reload() }

func (c *callsPane) choose(name string) {
	c.selected = name
	c.refresh()
}

func (c *callsPane) current() *calls.Call { return c.saved.Calls[c.list.Cursor] }

func (c *callsPane) refresh() {
	if c.saved.Err != nil {
		c.file.Set(c.saved.Err.Error(), widget.Danger)
	} else {
		c.file.Set(c.saved.File(), widget.Muted)
	}
	c.list.Cursor = max(0, slices.IndexFunc(c.saved.Calls, func(call *calls.Call) bool { return call.Name == c.selected }))
	c.list.Refresh()
	c.summary.Set(widget.Styled(c.saved.Summary(), widget.Secondary))
	if len(c.saved.Calls) == 0 {
		c.page.w.replace(c.slot, c.empty)
		return
	}
	c.page.w.replace(c.slot, c.detail)
	c.showCall(c.current())
}

func (c *callsPane) showCall(call *calls.Call) {
	secrets := c.page.entry.Secrets
	c.selected = call.Name
	c.name.Set(widget.Styled(human.Line(call.Name, 200), widget.Heading))
	arguments := string(rawjson.Compact(call.Arguments)) + string(rawjson.Compact(call.Params))
	c.request.Set(secrets.Text(call.Subject()+" "+human.Cut(arguments, 600)), widget.Muted)
	c.chain.Set(secrets.Text(call.DescribeChain()), widget.Accent)
	color := widget.Foreground
	if call.Failed() {
		color = widget.Danger
	}
	c.assertions.Set(secrets.Text(call.Report()), color)
	c.result.show(call.Runs, nil)
}

func callSign(call *calls.Call) widget.Span {
	switch {
	case call.Runs.Running() != nil:
		return sign("◐", widget.Accent)
	case !call.Checked:
		return sign("○", widget.Muted)
	case call.Failed():
		return sign("✗", widget.Danger)
	}
	return sign("✓", widget.Success)
}

func (c *callsPane) paint(p *widget.Painter, row int) {
	call := c.saved.Calls[row]
	paintTwoLines(p, twoLines{
		sign:   callSign(call),
		title:  human.Line(call.Name, 200),
		note:   human.Count(len(call.Expect), "assertion"),
		second: human.Line(call.Subject(), 200),
	})
}

func (c *callsPane) edit() {
	call := c.current()
	var result *request.Result
	if call.Runs.Shown != nil {
		result = call.Runs.Shown.Result
	}
	c.page.w.showSaveCall(c.saved, call.Name, call.Call, result)
}

func (c *callsPane) remove() {
	name := c.selected
	remove := func() error { return c.saved.Save(c.saved.File(), name, nil) }
	c.page.w.showPrompt(prompt{
		title:   "Remove " + human.Line(name, 80) + "?",
		width:   480,
		body:    paragraph("The call will be removed from " + c.saved.File() + "."),
		buttons: []promptButton{{"Remove", remove}},
	})
}
