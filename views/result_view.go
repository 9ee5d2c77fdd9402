package views

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"mcploupe/app"
	"mcploupe/core/client"
	"mcploupe/internal/human"
	"mcploupe/views/widget"
)

const (
	tabContent    = "Content"
	tabStructured = "Structured"
	tabRaw        = "Raw"
)

// resultView shows a run: its progress, and then its result or its problem.
type resultView struct {
	page *serverPage
	view fyne.CanvasObject

	runs     *app.Runs
	readLink func(uri string)
	// shown and wasRunning are what the body was last built from.
	shown      *app.Run
	wasRunning bool

	status                 *widget.Label
	history, cancel, inLog *widget.Button
	bar                    *widget.Canvas
	share                  float32
	warnings               *widget.Text
	tabs                   *widget.Tabs
	slot                   *fyne.Container
	content                fyne.CanvasObject
	viewer                 *widget.Viewer
}

func newResultView(page *serverPage) *resultView {
	v := &resultView{page: page, status: widget.NewLabel(), slot: widget.Slot(), warnings: widget.NewText("", widget.Style{Size: 12}), viewer: widget.NewViewer(widget.Code)}
	v.tabs = widget.NewTabs(v.refresh)
	v.cancel = widget.NewButton("Cancel", widget.Plain, func() { v.runs.Shown.Cancel() }).WithHint("Esc")
	v.inLog = widget.NewButton("In log", widget.Link, func() { page.log.reveal(v.runs.Shown.Exchange) })
	v.history = widget.NewMenuButton("", widget.Link, v.historyMenu)
	v.bar = widget.NewCanvas(fyne.NewSize(0, 6), func(p *widget.Painter) {
		p.Box(widget.Box{Width: p.Width, Height: p.Height, Radius: 3, Fill: widget.Control})
		p.Box(widget.Box{Width: p.Width * v.share, Height: p.Height, Radius: 3, Fill: theme.ColorNamePrimary})
	})
	head := widget.Column(4, widget.AtLeast(0, widget.ControlHeight, widget.Row(widget.Gap, widget.Grow(v.status), v.history, v.inLog, v.cancel)), v.bar, v.warnings)
	v.view = widget.Column(0, widget.Pad(4, 12, head), v.tabs, widget.Grow(v.slot))
	return v
}

// show takes the runs to show, and what to do about a resource link in them, if anything.
func (v *resultView) show(runs *app.Runs, readLink func(string)) {
	v.runs, v.readLink = runs, readLink
	v.refresh()
}

func (v *resultView) refresh() {
	run := v.runs.Shown
	running := run != nil && run.Running()
	v.status.Set(statusOf(run)...)
	widget.SetVisible(v.cancel, running)
	widget.SetVisible(v.inLog, run != nil && run.Exchange != 0 && !running)
	widget.SetVisible(v.history, len(v.runs.All) > 1)
	if run != nil {
		v.history.Set(fmt.Sprint("Run ", run.Number), false)
	}
	v.refreshBar(run)
	if run != v.shown || running != v.wasRunning || v.content == nil {
		v.shown, v.wasRunning = run, running
		v.build(run)
	}

	body := v.content
	if tab := v.tabs.Current(); tab == tabStructured {
		v.viewer.SetDocument(run.Result.Structured)
		body = v.viewer.View
	} else if tab == tabRaw {
		v.viewer.SetDocument(run.Result.Raw)
		body = v.viewer.View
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
	v.content = widget.Slot()
	switch {
	case run == nil || run.Running():
	case run.Problem != nil && run.Problem.Kind != client.ErrCancelled:
		details := widget.NewButton("Details", widget.Plain, func() { v.page.w.showProblem(app.Alert{Problem: run.Problem, Server: v.page.server, Run: run}) })
		v.content = widget.Scroll(widget.Pad(0, 12, widget.Column(widget.Gap, widget.NewText(run.Problem.Sentence(), widget.Style{}), widget.Row(0, details))))
	case run.Result != nil:
		result := run.Result
		has := map[string]bool{tabContent: len(result.Blocks) > 0, tabStructured: result.Structured != nil, tabRaw: result.Raw != nil}
		tabs = slices.DeleteFunc([]string{tabContent, tabStructured, tabRaw}, func(name string) bool { return !has[name] })
		v.content, warnings = v.blocks(result.Blocks), result.Warnings
	}
	v.tabs.SetNames(tabs...)
	widget.SetVisible(v.tabs, len(tabs) > 0)
	v.warnings.Set(strings.Join(warnings[:min(len(warnings), 3)], "\n"), widget.Caution)
}

func statusOf(run *app.Run) []widget.Span {
	outcome := func(sign, word string, color widget.Color, facts ...string) []widget.Span {
		return []widget.Span{widget.Say(sign, widget.Code.In(color)), widget.Say(word, widget.Style{Color: color}), widget.Say(strings.Join(facts, " · "), widget.Quiet)}
	}
	switch {
	case run == nil:
		return outcome("", "The result appears here.", widget.Muted)
	case run.Running() && run.Task != nil:
		return outcome("◐", "Task "+human.Line(strings.ReplaceAll(string(run.Task.Status), "_", " "), 40), widget.Accent, human.Line(cmp.Or(run.Task.Message, run.Task.ID), 200))
	case run.Running() && run.Progress == nil:
		return outcome("◐", "Running", widget.Accent, "since "+run.Started.Format(time.TimeOnly))
	case run.Running():
		done := fmt.Sprint(run.Progress.Progress)
		if run.Progress.Total > 0 {
			done += fmt.Sprint(" of ", run.Progress.Total)
		}
		return outcome("◐", "Running", widget.Accent, human.Line(done+" "+run.Progress.Message, 200))
	case run.Problem != nil && run.Problem.Kind == client.ErrCancelled:
		return outcome("○", "Cancelled", widget.Ink, "after "+human.Duration(run.Took))
	case run.Problem != nil && run.Took == 0:
		return outcome("✗", "Not sent", widget.Bad)
	case run.Problem != nil:
		return outcome("✗", "Failed", widget.Bad, human.Duration(run.Took))
	case run.Result.Raw == nil:
		return outcome("✓", "Sent", widget.Good)
	}
	facts := []string{human.Duration(run.Took), human.Size(run.Result.Size)}
	if run.Task != nil {
		facts = append(facts, "as a task")
	}
	if run.Result.Cache != "" {
		facts = append(facts, run.Result.Cache)
	}
	switch {
	case run.Result.IsError:
		return outcome("✗", "Tool error", widget.Bad, facts...)
	case len(run.Result.Warnings) > 0:
		return outcome("⚠", "OK, with warnings", widget.Caution, facts...)
	case run.Result.Checked:
		facts = append(facts, "matches its output schema")
	}
	return outcome("✓", "OK", widget.Good, facts...)
}

func (v *resultView) historyMenu() (items []*fyne.MenuItem) {
	for _, run := range slices.Backward(v.runs.All) {
		label := fmt.Sprintf("Run %d, %s: %s", run.Number, run.Started.Format(time.TimeOnly), statusOf(run)[1].Text)
		items = append(items, &fyne.MenuItem{Label: label, Checked: run == v.runs.Shown, Action: func() {
			v.runs.Shown = run
			v.refresh()
		}})
	}
	return items
}
