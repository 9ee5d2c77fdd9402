package views

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/findings"
	"mcploupe/core/check"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// problemsPane lists what is wrong with a server, each with its evidence and its fix.
type problemsPane struct {
	page    *page
	checker *findings.Checker
	view    fyne.CanvasObject

	findings []check.Finding
	shown    check.Finding
	summary  *widget.Label
	list     *widget.List
	detail   *fyne.Container
}

func countProblems(entry *app.Entry) int { return len(entry.Findings.Findings) }

func newProblemsPane(page *page) pane {
	v := &problemsPane{page: page, checker: page.entry.Findings, summary: widget.NewLabel(), detail: widget.Slot()}
	v.list = widget.NewList(40, func() int { return len(v.findings) }, v.paint)
	v.list.OnSelect = func(int) { v.refresh() }
	again := widget.NewButton("Check again", widget.Plain, v.run)
	again.Hidden = !v.checker.CanProbe()
	header := widget.Pad(6, 12, widget.Row(widget.Gap, again, widget.Grow(v.summary)))
	body := page.w.sideBySide("problems", 0.5, [2]float32{300, 300}, v.list, v.detail)
	v.view = widget.Column(0, header, widget.Separator(), widget.Grow(body))
	return v
}

func (v *problemsPane) object() fyne.CanvasObject { return v.view }
func (v *problemsPane) run()                      { v.checker.ProbeAgain() }

func (v *problemsPane) refresh() {
	v.summary.Set(widget.Styled(v.checker.Summary(), widget.Secondary))
	if empty := v.checker.WithoutFindings(); empty != v.list.Empty {
		v.list.Empty = empty
		v.list.Refresh()
	}
	if !slices.Equal(v.checker.Findings, v.findings) {
		v.findings = v.checker.Findings
		stillSelected := slices.IndexFunc(v.findings, func(finding check.Finding) bool {
			return finding.Rule == v.shown.Rule && finding.Subject == v.shown.Subject && finding.Message == v.shown.Message
		})
		v.list.ShowRow(max(0, stillSelected))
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
		return errorSign
	}
	return warningSign
}

func (v *problemsPane) describe(finding check.Finding) fyne.CanvasObject {
	if finding.Rule == "" {
		return widget.Slot()
	}
	title := widget.NewLabel(
		widget.Badge(string(finding.Severity), severitySign(finding).Style.Color),
		widget.Styled(finding.Rule, widget.Code),
		widget.Styled(finding.Subject, widget.Secondary),
	)
	inLog := widget.NewButton("Show in log", widget.Link, func() { v.page.log.reveal(finding.Record) })
	inLog.Hidden = finding.Record == 0
	body := widget.Column(10,
		widget.Row(widget.Gap, widget.Grow(title), inLog),
		paragraph(finding.Message),
		titled("How to fix", paragraph(finding.Fix)),
	)
	if finding.Evidence != "" {
		body.Add(titled("Evidence", evidence(finding.Evidence)))
	}
	return widget.Scroll(widget.Pad(10, 12, body))
}

func (v *problemsPane) paint(p *widget.Painter, row int) {
	finding := v.findings[row]
	note := finding.Rule
	if finding.Count > 1 {
		note = fmt.Sprint(finding.Count, " times · ", note)
	}
	paintTwoLines(p, twoLines{
		sign:   severitySign(finding),
		title:  human.Line(finding.Subject, 200),
		note:   note,
		second: human.Line(finding.Message, 300),
	})
}
