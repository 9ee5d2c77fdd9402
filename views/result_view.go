package views

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"mcploupe/app"
	"mcploupe/app/document"
	"mcploupe/core/client"
	"mcploupe/views/widget"
)

const (
	tabContent    = "Content"
	tabStructured = "Structured"
	tabRaw        = "Raw"
	tabCompare    = "Compare"
)

// resultView shows a run: its progress, and then its result or its problem.
type resultView struct {
	page *serverPage
	view fyne.CanvasObject

	runs     *app.Runs
	readLink func(uri string)
	// reuse, if set, puts a run's arguments back into the form.
	reuse   func(*app.Run)
	savable bool
	// built is what the body was last built from.
	built resultState

	status                 *widget.Label
	history, cancel, inLog *widget.Button
	save                   *widget.Button
	facts                  *widget.Text
	compare                *compareView
	bar                    *widget.Canvas
	share                  float32
	warnings               *widget.Text
	tabs                   *widget.Tabs
	slot                   *fyne.Container
	content                fyne.CanvasObject
	viewer                 *widget.Viewer
}

type resultState struct {
	run     *app.Run
	result  *app.Result
	running bool
}

func newResultView(page *serverPage) *resultView {
	v := &resultView{page: page, status: widget.NewLabel(), slot: widget.Slot(), warnings: widget.NewText("", widget.Style{Size: 12}), viewer: widget.NewViewer(widget.Code)}
	v.tabs = widget.NewTabs(v.refresh)
	v.savable, v.compare, v.facts = true, newCompareView(page.w), widget.NewText("", widget.Style{Size: 12})
	v.save = widget.NewButton("Save call", widget.Link, page.saveCall)
	v.cancel = widget.NewButton("Cancel", widget.Plain, func() { v.runs.Shown.Cancel() }).WithHint("Esc")
	v.inLog = widget.NewButton("In log", widget.Link, func() { page.log.reveal(v.runs.Shown.Exchange) })
	v.history = widget.NewMenuButton("", widget.Link, v.historyMenu)
	v.bar = widget.NewCanvas(fyne.NewSize(0, 6), func(p *widget.Painter) {
		p.Box(widget.Box{Width: p.Width, Height: p.Height, Radius: 3, Fill: widget.Control})
		p.Box(widget.Box{Width: p.Width * v.share, Height: p.Height, Radius: 3, Fill: theme.ColorNamePrimary})
	})
	head := widget.Column(4, widget.WithMinSize(0, widget.ControlHeight, widget.Row(widget.Gap, widget.Grow(v.status), v.history, v.save, v.inLog, v.cancel)), v.bar, v.facts, v.warnings)
	v.view = widget.Column(0, widget.Pad(4, 12, head), v.tabs, widget.Grow(v.slot))
	return v
}

// show takes the runs to show, and what to do about a resource link in them, if anything.
func (v *resultView) show(runs *app.Runs, readLink func(string)) {
	v.runs, v.readLink = runs, readLink
	runs.LoadHistory()
	v.refresh()
}

func (v *resultView) refresh() {
	run := v.runs.Shown
	running := run != nil && run.Running()
	v.status.Set(statusOf(run)...)
	v.facts.Set(factsOf(run), widget.Muted)
	widget.SetVisible(v.save, v.savable && canSave(run))
	widget.SetVisible(v.cancel, running)
	widget.SetVisible(v.inLog, run != nil && run.Exchange != 0 && !running)
	widget.SetVisible(v.history, len(v.runs.All) > 1)
	if run != nil {
		v.history.Set(fmt.Sprint("Run ", run.Number), false)
	}
	v.refreshBar(run)
	state := resultState{run: run, running: running}
	if run != nil {
		state.result = run.Result
	}
	if state != v.built || v.content == nil {
		v.built = state
		v.build(run)
	}

	body := v.content
	if tab := v.tabs.Current(); tab == tabStructured {
		v.page.w.present(v.viewer, run.Result.Structured)
		body = v.viewer.View
	} else if tab == tabRaw {
		v.page.w.present(v.viewer, run.Result.Raw)
		body = v.viewer.View
	} else if tab == tabCompare {
		v.compare.show(run)
		body = v.compare.view
	}
	v.page.w.replace(v.slot, body)
}

func (v *resultView) refreshBar(run *app.Run) {
	measured := run != nil && run.Running() && run.Progress != nil && run.Progress.Total > 0
	if widget.SetVisible(v.bar, measured); measured {
		if share := float32(min(max(run.Progress.Progress/run.Progress.Total, 0), 1)); share != v.share {
			v.share = share
			v.bar.Refresh()
		}
	}
}

func (v *resultView) build(run *app.Run) {
	var tabs, warnings []string
	if v.content != nil {
		widget.Release(v.content)
	}
	v.viewer.SetDocument(document.Plain(""))
	v.content = widget.Slot()
	switch {
	case run == nil || run.Running():
	case run.Problem != nil && run.Problem.Kind != client.ErrCancelled:
		details := widget.NewButton("Details", widget.Plain, func() { v.page.w.showProblem(app.Alert{Problem: run.Problem, Server: v.page.server, Run: run}) })
		v.content = widget.Scroll(widget.Pad(0, 12, widget.Column(widget.Gap, widget.NewText(run.Problem.Sentence(), widget.Style{}), widget.Row(0, details))))
	case run.Result != nil:
		result := run.Result
		has := map[string]bool{tabContent: len(result.Blocks) > 0, tabStructured: result.Structured != nil, tabRaw: result.Raw != nil, tabCompare: result.Raw != nil}
		tabs = slices.DeleteFunc([]string{tabContent, tabStructured, tabRaw, tabCompare}, func(name string) bool { return !has[name] })
		v.content, warnings = v.blocks(result.Blocks), result.Warnings
	}
	v.tabs.SetNames(tabs...)
	widget.SetVisible(v.tabs, len(tabs) > 0)
	v.warnings.Set(strings.Join(warnings[:min(len(warnings), 3)], "\n"), widget.Warning)
}

func canSave(run *app.Run) bool { return run != nil && !run.Running() && run.CanRepeat() }

func (v *resultView) historyMenu() (items []*fyne.MenuItem) {
	for _, run := range slices.Backward(v.runs.All) {
		label := fmt.Sprintf("Run %d, %s: %s", run.Number, run.When(), statusOf(run)[1].Text)
		items = append(items, &fyne.MenuItem{Label: label, Checked: run == v.runs.Shown, Action: func() {
			v.runs.Show(run)
			v.refresh()
		}})
	}
	if shown := v.runs.Shown; v.reuse != nil && shown.Request.Arguments != nil {
		items = append(items, fyne.NewMenuItemSeparator(), fyne.NewMenuItem(fmt.Sprint("Use the arguments of run ", shown.Number), func() { v.reuse(shown) }))
	}
	return items
}
