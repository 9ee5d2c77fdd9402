package views

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/app/load"
	"mcploupe/app/problem"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/views/widget"
)

const loadConnectionNote = "The test opens its own connection; for a command, that is a second process. " +
	"Unless you record the calls, it keeps only the figures and an example of each kind of error."

// loadDialog sets up a tool's load test, and shows it as it runs.
type loadDialog struct {
	page    *page
	session *load.Session
	dialog  *widget.Dialog
	results *loadResults
	// mistake says why the settings cannot be used.
	mistake     *widget.Text
	startOrStop *widget.Button
}

// showLoadTest keeps the settings and the figures for as long as the same tool is tested.
func (v *itemView) showLoadTest() {
	connection := v.page.client.Connection
	if v.loadTest == nil || v.loadTest.Item != v.item {
		v.loadTest = load.NewSession(v.page.w.app.UI, connection, v.item)
	}
	// Connecting comes first, since it may have questions, which would wait behind the dialog.
	open := v.page.w.unlessDialog(func() { v.page.openLoadDialog(v.loadTest) })
	connection.WhenConnected(open, func(*problem.Problem) {}) // the connection shows its own failure
}

func (p *page) openLoadDialog(session *load.Session) {
	d := &loadDialog{page: p, session: session, mistake: paragraph("")}
	d.results = newLoadResults(d.session, func() { d.dialog.Refresh() })
	settings := d.settings()
	body := widget.Column(10, settings, widget.Separator(), d.results.view)
	d.dialog = widget.NewDialog(820, d.header(), body, d.footer())
	d.dialog.OnSubmit = d.start
	d.dialog.OnEscape = d.close
	submitOnEnter(settings, d.start)
	d.session.OnChange = d.refresh
	p.w.open(d.dialog)
	p.w.focusFirstEntry(settings)
	d.refresh()
}

func (d *loadDialog) header() fyne.CanvasObject {
	item := d.session.Item
	title := label("Load test: "+item.Label(), widget.Heading)
	arguments, err := item.ResolvedArguments()
	if err != nil {
		return title // Start says what is wrong
	}
	shown := human.Line(string(d.page.entry.Secrets.Bytes(rawjson.Compact(arguments))), 200)
	return widget.Column(0, title, widget.NewLabel(widget.Styled("Arguments", noteStyle), widget.Styled(shown, widget.Code)))
}

func (d *loadDialog) settings() fyne.CanvasObject {
	settings := &d.session.Settings
	fields := container.NewGridWithColumns(6,
		labelled("Calls", "", boundEntry(&settings.Calls, "default 100")),
		labelled("or Duration", "", boundEntry(&settings.Duration, "such as 30s")),
		labelled("Concurrency", "", boundEntry(&settings.Concurrency, "1 (100 with Rate)")),
		labelled("Rate", "calls/s", boundEntry(&settings.Rate, "no limit")),
		labelled("Max p95", "to pass", boundEntry(&settings.MaxP95, "such as 200ms")),
		labelled("Max errors", "to pass", boundEntry(&settings.MaxErrors, "such as 0")),
	)
	record := boundCheck(&d.session.Record, nil, "Record every call in the event log")
	return widget.Column(4, fields, widget.Row(0, record), widget.NewText(loadConnectionNote, noteStyle))
}

func (d *loadDialog) footer() fyne.CanvasObject {
	copyCommand := widget.NewButton("Copy command", widget.Link, d.copyCommand).
		WithTip("Copy the command that runs this test, for CI")
	d.startOrStop = widget.NewButton("Start", widget.Primary, func() {
		if d.session.Active() {
			d.session.Stop()
		} else {
			d.start()
		}
	})
	closeButton := widget.NewButton("Close", widget.Plain, d.close)
	return widget.Column(widget.Gap, d.mistake, widget.Row(widget.Gap, copyCommand, widget.Spacer(), closeButton, d.startOrStop))
}

func (d *loadDialog) refresh() {
	if d.session.Active() {
		d.startOrStop.Set("Stop", false)
	} else {
		d.startOrStop.Set("Start", false)
	}
	d.results.refresh()
	d.dialog.Refresh()
}

// checkedPlan shows what is wrong with the settings, if anything.
func (d *loadDialog) checkedPlan() (plan load.Plan, ok bool) {
	plan, err := d.session.NextPlan()
	if err != nil {
		d.mistake.Set(human.Sentence(human.Line(err.Error(), 400)), widget.Danger)
	} else {
		d.mistake.Set("", widget.Danger)
	}
	d.dialog.Refresh()
	return plan, err == nil
}

func (d *loadDialog) start() {
	plan, ok := d.checkedPlan()
	if !ok || d.session.Active() {
		return
	}
	if !d.session.NeedsConfirmation() {
		d.session.Start(plan)
		return
	}
	extent := human.Count(plan.Calls, "time")
	if plan.Duration > 0 {
		extent = "repeatedly for " + plan.Duration.String()
	}
	d.page.w.showPrompt(prompt{
		title:   fmt.Sprintf("Call %s %s?", human.Line(plan.Tool, 30), extent),
		width:   520,
		body:    paragraph("This tool is not marked read-only. Each call may change or delete data, or cost money."),
		buttons: []promptButton{{"Start load test", alwaysSucceeds(func() { d.session.Start(plan) })}},
	})
}

func (d *loadDialog) copyCommand() {
	if plan, ok := d.checkedPlan(); ok {
		widget.Copy(d.session.Command(plan))
	}
}

func (d *loadDialog) close() {
	d.session.OnChange = func() {}
	d.session.Stop()
	d.page.w.dismiss(d.dialog)
}
