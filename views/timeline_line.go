package views

import (
	"strconv"
	"time"

	"mcploupe/app/eventlog"
	"mcploupe/app/timeline"
	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

func titleColumn() float32 { return 11 + 15.5*widget.Code.Width("0") }

// paint draws one line of the waterfall: what it is, its outcome, its bar and its duration.
func (t *timelinePane) paint(p *widget.Painter, number int) {
	line, ok := t.model.Line(number)
	if !ok {
		return
	}
	cell, left := widget.Code.Width("0"), titleColumn()
	right := p.Width - 14 - 9*cell
	outcome, bars := left+(right-left)*0.36, left+(right-left)*0.68
	muted := widget.Code.In(widget.Muted)

	fill := widget.Slate
	if row := line.Row; line.Step == timeline.Whole {
		p.Text(11, left, row.Time.Local().Format(eventlog.TimeLayout), muted)
		if len(row.Steps) > 0 {
			p.Text(left-2*cell, left, map[bool]string{true: "▾", false: "▸"}[line.Open], muted)
		} else {
			p.Text(left-2*cell, left, row.Arrow(), muted)
		}
		p.Text(left, outcome-cell, row.Title(), widget.Code)
		p.Spans(outcome, bars-cell, widget.Styled(row.Sign(), widget.Code.In(outcomeColor(row))), widget.Styled(row.Summary, muted))
	} else {
		step, priority, depth := row.Steps[line.Step], "", float32(2)
		if fill = stepColor(step); step.Listener != "" {
			priority, depth = strconv.Itoa(step.Priority), 4
		}
		word := widget.Code.In(fill)
		if fill == widget.Slate {
			word = muted
		}
		p.Spans(left+depth*cell, outcome-cell, widget.Styled(step.Title(), widget.Code), widget.Styled(priority, muted))
		p.Spans(outcome, bars-cell, widget.Styled(step.OutcomeLabel(), word), widget.Styled(step.Remark, muted))
	}

	bar := t.model.Bar(line, time.Now())
	if bar.Duration == 0 {
		return
	}
	box := widget.Box{Y: 6, Height: 10, Radius: 2, Fill: fill, Width: max(3, (bar.To-bar.From)*(right-bars))}
	box.X = min(bars+bar.From*(right-bars), right-box.Width)
	p.Box(box)
	if line.Step == timeline.Whole && line.Row.Status == eventlog.Pending && line.Row.Progress > 0 {
		box.Fill, box.Width = widget.Accent, box.Width*min(line.Row.Progress, 1)
		p.Box(box)
	}
	p.TextRight(p.Width-14, human.Duration(bar.Duration), widget.Code)
}

func stepColor(step eventlog.Step) widget.Color {
	switch {
	case step.Outcome == capture.OutcomeFailed || step.Kind == capture.KindEvent && step.Event == capture.EventError:
		return widget.Danger
	case step.Notable():
		return widget.Warning
	case step.Kind == capture.KindEvent:
		return widget.Accent
	case step.Kind == capture.KindHandler:
		return widget.Violet
	}
	return widget.Slate
}
