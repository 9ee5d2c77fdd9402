package views

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/problem"
	"mcploupe/core/check"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// problemsPane lists what is wrong with a server, each with its evidence and its fix.
type problemsPane struct {
	passivePane
	page *serverPage

	findings []check.Finding
	shown    check.Finding
	summary  *widget.Label
	list     *widget.List
	detail   *fyne.Container
}

func newProblemsPane(page *serverPage) *problemsPane {
	v := &problemsPane{page: page, summary: widget.NewLabel(), detail: widget.Slot()}
	v.list = widget.NewList(40, func() int { return len(v.findings) }, v.paint)
	v.list.Empty, v.list.OnSelect = "Nothing is wrong so far.", func(int) { v.refresh() }
	again := widget.NewButton("Check again", widget.Plain, page.server.CheckAgain)
	again.Hidden = page.server.State == app.Recorded
	head := widget.Pad(6, 12, widget.Row(widget.Gap, again, widget.Grow(v.summary)))
	v.view = widget.Column(0, head, widget.Separator(), widget.Grow(page.w.split(widget.SplitOptions{Name: "problems", Default: 0.5, MinSizes: [2]float32{300, 300}}, v.list, v.detail)))
	return v
}

func (v *problemsPane) run() {
	if v.page.server.State != app.Recorded {
		v.page.server.CheckAgain()
	}
}

func (v *problemsPane) refresh() {
	problems := &v.page.server.Problems
	v.summary.Set(widget.Styled(problems.Summary(), widget.Secondary))
	if !slices.Equal(problems.Findings, v.findings) {
		v.findings = problems.Findings
		v.list.ShowRow(max(0, slices.IndexFunc(v.findings, func(finding check.Finding) bool {
			return finding.Rule == v.shown.Rule && finding.Subject == v.shown.Subject
		})))
	}
	var selected check.Finding
	if len(v.findings) > 0 {
		selected = v.findings[v.list.Cursor]
	}
	if selected != v.shown {
		v.shown = selected
		v.page.w.replace(v.detail, v.describe(selected))
	}
}

func severitySign(finding check.Finding) widget.Span {
	if finding.Severity == check.Error {
		return stateSign(app.Failed)
	}
	return warningSign
}

func (v *problemsPane) describe(finding check.Finding) fyne.CanvasObject {
	if finding.Rule == "" {
		return widget.Slot()
	}
	head := widget.NewLabel(widget.Badge(string(finding.Severity), severitySign(finding).Style.Color), widget.Styled(finding.Rule, widget.Code), widget.Styled(finding.Subject, widget.Secondary))
	inLog := widget.NewButton("Show in log", widget.Link, func() { v.page.log.reveal(finding.Record) })
	inLog.Hidden = finding.Record == 0
	body := widget.Column(10, widget.Row(widget.Gap, widget.Grow(head), inLog), widget.NewText(finding.Message, widget.Style{}), titled("How to mend it", widget.NewText(finding.Fix, widget.Style{})))
	if finding.Evidence != "" {
		body.Add(titled("Evidence", evidence(problem.Section{Text: finding.Evidence})))
	}
	return widget.Scroll(widget.Pad(10, 12, body))
}

func (v *problemsPane) paint(p *widget.Painter, row int) {
	finding := v.findings[row]
	note := finding.Rule
	if finding.Count > 1 {
		note = fmt.Sprint(finding.Count, " times · ", note)
	}
	paintTwoLines(p, severitySign(finding), human.Line(finding.Subject, 200), note, human.Line(finding.Message, 300))
}
