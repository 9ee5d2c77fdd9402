package views

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/app"
	"mcploupe/app/document"
	"mcploupe/app/request"
	"mcploupe/app/runs"
	"mcploupe/app/table"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

const (
	tabContent    = "Content"
	tabStructured = "Structured"
	tabOutput     = "Output"
	tabTable      = "Table"
	tabRaw        = "Raw"
	tabCompare    = "Compare"
)

// resultView shows a run: its progress, and then its result or its problem.
type resultView struct {
	page *page
	view fyne.CanvasObject

	runs     *runs.History
	readLink func(uri string)
	// reuseArguments, if set, puts a run's arguments back into the form.
	reuseArguments func(*runs.Run)
	savable        bool
	// built is what content was last built from.
	built resultState

	status                       *widget.Label
	history, save, inLog, cancel *widget.Button
	progress                     *widget.ProgressBar
	facts, warnings              *widget.Text
	tabs                         *widget.Tabs
	slot                         *fyne.Container
	content                      fyne.CanvasObject
	viewer                       *widget.Viewer
	compare                      *compareView
	filter                       *resultFilter
	keys                         *widget.ScrollKeys
	// table is nil until it is first shown.
	table *tableView
}

type resultState struct {
	run     *runs.Run
	result  *request.Result
	running bool
}

func stateOf(run *runs.Run) resultState {
	if run == nil {
		return resultState{}
	}
	return resultState{run: run, result: run.Result, running: run.Running()}
}

func newResultView(page *page) *resultView {
	v := &resultView{
		page:     page,
		savable:  true,
		status:   widget.NewLabel(),
		progress: widget.NewProgressBar(),
		facts:    newNote(),
		warnings: newNote(),
		slot:     widget.Slot(),
		viewer:   widget.NewViewer(widget.Code),
		compare:  newCompareView(page.w),
	}
	v.tabs = widget.NewTabs(v.refresh)
	v.history = widget.NewMenuButton("", widget.Link, v.historyMenu).WithTip("Show an earlier run")
	v.save = widget.NewButton("Save call", widget.Link, page.saveCall)
	v.save.SetTip("Save this call with assertions, to run it again or in CI")
	v.inLog = widget.NewButton("In log", widget.Link, func() { page.log.reveal(v.runs.Shown.Exchange) })
	v.inLog.SetTip("Select this call in the event log")
	v.cancel = widget.NewButton("Cancel", widget.Plain, func() { v.runs.Shown.Cancel() }).WithHint("Esc")
	v.filter = newResultFilter(v)
	v.keys = widget.NewScrollKeys(v.slot)
	statusRow := widget.Row(widget.Gap, widget.Grow(v.status), v.history, v.save, v.inLog, v.cancel)
	factsRow := widget.Row(widget.Gap, widget.Grow(widget.Column(0, v.facts)), v.filter.toggle)
	header := widget.Column(4, widget.WithMinSize(0, widget.ControlHeight, statusRow), v.progress, factsRow, v.warnings)
	body := container.NewStack(v.keys, v.slot)
	v.view = widget.Column(0, widget.Pad(4, 12, header), v.filter.view, v.tabs, widget.Grow(body))
	return v
}

// show takes the runs to show. ReadLink, which may be nil, reads a resource link in a result.
func (v *resultView) show(history *runs.History, readLink func(string)) {
	if history != v.runs {
		v.filter.close()
		v.table = nil
		v.filter.tables = table.NewBrowser(v.page.w.app.UI)
	}
	v.runs = history
	v.readLink = readLink
	history.Load()
	v.refresh()
}

func (v *resultView) refresh() {
	run := v.runs.Shown
	state := stateOf(run)
	v.refreshHeader(state)
	if state != v.built || v.content == nil {
		v.built = state
		v.build(run)
	}
	v.filter.refresh(state.result != nil && state.result.JSON != nil)
	v.refreshTabs(state.result)

	body := v.content
	switch v.tabs.Current() {
	case tabStructured:
		v.page.w.showDocument(v.viewer, run.Result.Structured)
		body = v.viewer.View
	case tabOutput:
		v.page.w.showDocument(v.viewer, v.filter.live.Output.Document)
		body = v.viewer.View
	case tabTable:
		if v.table == nil {
			v.table = newTableView(v.page.w, v.filter.tables)
		}
		v.table.refresh()
		body = v.table.view
	case tabRaw:
		v.page.w.showDocument(v.viewer, run.Result.Raw)
		body = v.viewer.View
	case tabCompare:
		v.compare.show(run)
		body = v.compare.view
	}
	v.page.w.replace(v.slot, body)
}

func (v *resultView) refreshHeader(state resultState) {
	run := state.run
	v.status.Set(statusOf(run).spans()...)
	if state.running {
		v.facts.Set(run.Warning, widget.Warning)
	} else {
		v.facts.Set(factsOf(run), widget.Muted)
	}
	widget.SetVisible(v.save, v.savable && canSave(run))
	widget.SetVisible(v.cancel, state.running)
	widget.SetVisible(v.inLog, run != nil && run.Exchange != 0 && !state.running)
	widget.SetVisible(v.history, len(v.runs.All) > 1)
	if run != nil {
		v.history.Set(fmt.Sprint("Run ", run.Number), false)
	}
	hasProgress := state.running && run.Progress != nil && run.Progress.Total > 0
	widget.SetVisible(v.progress, hasProgress)
	if hasProgress {
		v.progress.Set(run.Progress.Progress / run.Progress.Total)
	}
}

func (v *resultView) build(run *runs.Run) {
	if v.content != nil {
		widget.Release(v.content)
	}
	v.viewer.SetDocument(document.Plain(""))
	v.content = widget.Slot()
	v.filter.setResult(v.built.result)
	if v.table != nil {
		v.table.show(nil)
	}
	var warnings []string
	switch {
	case run == nil || run.Running() || run.Cancelled():
	case run.Problem != nil:
		v.content = v.failure(run)
	default:
		v.content = v.blocks(run.Result.Blocks)
		warnings = run.Result.Warnings
	}
	v.warnings.Set(firstLines(warnings, 3), widget.Warning)
}

func (v *resultView) refreshTabs(result *request.Result) {
	hasTable := len(v.filter.tables.Sources) > 0
	switch output := v.filter.live.Output; {
	case result == nil:
		v.tabs.Set()
	case output != nil:
		tabs := []widget.Tab{{Name: tabOutput, Note: human.Count(output.Values, "value")}}
		if hasTable {
			tabs = append(tabs, widget.Tab{Name: tabTable})
		}
		v.tabs.Set(tabs...)
	default:
		v.tabs.SetNames(resultTabs(result, hasTable)...)
	}
	widget.SetVisible(v.tabs, v.tabs.Current() != "")
}

func resultTabs(result *request.Result, hasTable bool) []string {
	var tabs []string
	if len(result.Blocks) > 0 {
		tabs = append(tabs, tabContent)
	}
	if result.Structured != nil {
		tabs = append(tabs, tabStructured)
	}
	if hasTable {
		tabs = append(tabs, tabTable)
	}
	if result.Raw != nil {
		tabs = append(tabs, tabRaw, tabCompare)
	}
	return tabs
}

func (v *resultView) failure(run *runs.Run) fyne.CanvasObject {
	details := widget.NewButton("Details", widget.Plain, func() {
		v.page.w.showProblem(app.Alert{Problem: run.Problem, Entry: v.page.entry, Run: run})
	})
	return widget.Scroll(widget.Pad(0, 12, widget.Column(widget.Gap, paragraph(run.Problem.Sentence()), widget.Row(0, details))))
}

func canSave(run *runs.Run) bool { return run != nil && !run.Running() && run.CanRepeat() }

func (v *resultView) historyMenu() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, run := range slices.Backward(v.runs.All) {
		item := fyne.NewMenuItem(fmt.Sprintf("Run %d, %s: %s", run.Number, run.When(), statusOf(run).word), func() {
			v.runs.Show(run)
			v.refresh()
		})
		item.Checked = run == v.runs.Shown
		items = append(items, item)
	}
	if shown := v.runs.Shown; v.reuseArguments != nil && shown.Request.Arguments != nil {
		reuse := fyne.NewMenuItem(fmt.Sprint("Use the arguments of run ", shown.Number), func() { v.reuseArguments(shown) })
		items = append(items, fyne.NewMenuItemSeparator(), reuse)
	}
	return items
}
