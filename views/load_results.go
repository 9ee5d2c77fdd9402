package views

import (
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"mcploupe/app/load"
	"mcploupe/app/problem"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// loadResults is a load test's progress, figures, plot and errors.
type loadResults struct {
	session   *load.Session
	view      fyne.CanvasObject
	onResized func()

	status        *widget.Label
	progress      *widget.ProgressBar
	figures, plot *widget.Canvas
	warning       *widget.Text
	kinds         *widget.Text
	// failure shows the problem that is explained.
	failure   *fyne.Container
	explained *problem.Problem
}

func newLoadResults(session *load.Session, onResized func()) *loadResults {
	r := &loadResults{
		session:   session,
		onResized: onResized,
		status:    widget.NewLabel(),
		progress:  widget.NewProgressBar(),
		warning:   newNote(),
		kinds:     newNote(),
		failure:   widget.Slot(),
	}
	r.figures = widget.NewCanvas(fyne.NewSize(0, 40), r.paintFigures)
	r.plot = widget.NewCanvas(fyne.NewSize(0, 170), func(p *widget.Painter) { paintLoadPlot(p, session.Report) })
	r.view = widget.Column(widget.Gap, r.status, r.progress, r.figures, r.failure, r.plot, r.warning, r.kinds)
	return r
}

func (r *loadResults) refresh() {
	report := r.session.Report
	r.status.Set(r.statusSpans()...)
	r.progress.Set(r.session.Plan.Progress(report))
	r.figures.Refresh()
	r.plot.Refresh()
	r.warning.Set(report.Warning(), widget.Warning)
	var kinds []string
	for _, kind := range report.ErrorKinds {
		kinds = append(kinds, fmt.Sprintf("%d × %s: %s", kind.Count, kind.Kind, kind.Example))
	}
	r.kinds.Set(strings.Join(kinds, "\n"), widget.Danger)

	failure := r.session.Problem
	if failure != nil && failure != r.explained {
		title := widget.NewText(failure.Title, widget.Strong)
		widget.SetObjects(r.failure, widget.Column(4, title, problemBody(failure, r.onResized)))
	}
	r.explained = failure
	widget.SetVisible(r.failure, failure != nil)
}

func (r *loadResults) statusSpans() []widget.Span {
	status := runStatus{"○", string(r.session.State), widget.Foreground, ""}
	if elapsed := r.session.Report.ElapsedNS; elapsed > 0 {
		status.details = human.Duration(time.Duration(elapsed))
	}
	switch r.session.State {
	case load.Connecting, load.Running:
		status.sign = "◐"
		status.color = widget.Accent
	case load.Finished:
		status.sign = "●"
	case load.Failed:
		status.sign = "✗"
		status.color = widget.Danger
	}
	spans := status.spans()
	for _, gate := range r.session.Gates() {
		verdict := errorSign
		if gate.Passed {
			verdict = sign("✓", widget.Success)
		}
		spans = append(spans, verdict, widget.Styled(gate.Text, widget.Style{}))
	}
	return spans
}

func (r *loadResults) paintFigures(p *widget.Painter) {
	figures := r.session.Report.Figures()
	width := p.Width / float32(len(figures))
	for i, figure := range figures {
		left := float32(i) * width
		p.Top = 0
		p.Height = 16
		p.Text(left, left+width, figure.Name, noteStyle)
		p.Top = 16
		p.Height = 24
		p.Text(left, left+width, figure.Value, widget.Heading)
	}
}
