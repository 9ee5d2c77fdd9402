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

// timelineColumns has the x of each column of the waterfall.
type timelineColumns struct {
	char                          float32
	title, outcome, bars, barsEnd float32
}

func columnsFor(width float32) timelineColumns {
	c := timelineColumns{char: widget.Code.Width("0")}
	c.title = 11 + 15.5*c.char
	c.barsEnd = width - 14 - 9*c.char
	c.outcome = c.title + (c.barsEnd-c.title)*0.36
	c.bars = c.title + (c.barsEnd-c.title)*0.68
	return c
}

// paint draws one line of the waterfall: its title, its outcome, its bar and its duration.
func (t *timelinePane) paint(p *widget.Painter, number int) {
	line, ok := t.model.Line(number)
	if !ok {
		return
	}
	columns := columnsFor(p.Width)
	color := widget.Slate
	if line.Step == timeline.Whole {
		paintExchange(p, columns, line)
	} else {
		step := line.Row.Steps[line.Step]
		color = stepColor(step)
		paintStep(p, columns, step, t.placeOf(step))
	}
	paintBar(p, columns, line, t.model.Bar(line, time.Now()), color)
}

func paintExchange(p *widget.Painter, c timelineColumns, line timeline.Line) {
	row := line.Row
	muted := widget.Code.In(widget.Muted)
	marker := row.Arrow()
	if len(row.Steps) > 0 {
		marker = disclosure(line.Open)
	}
	p.Text(11, c.title, row.Time.Local().Format(eventlog.TimeLayout), muted)
	p.Text(c.title-2*c.char, c.title, marker, muted)
	p.Text(c.title, c.outcome-c.char, row.Title(), widget.Code)
	p.Spans(c.outcome, c.bars-c.char, sign(row.Sign(), outcomeColor(row)), widget.Styled(row.Summary, muted))
}

// placeOf says where an event or a handler ran, if listeners can run both in a tap and in its server.
func (t *timelinePane) placeOf(step eventlog.Step) string {
	switch {
	case step.Listener != "" || !t.model.State.Mixed:
		return ""
	case step.Language == "":
		return "in the tap"
	}
	return "in the server"
}

func paintStep(p *widget.Painter, c timelineColumns, step eventlog.Step, place string) {
	muted := widget.Code.In(widget.Muted)
	indent := 2 * c.char
	note := place
	if step.Listener != "" {
		indent = 4 * c.char
	}
	if step.Listener != "" && hasPriority(step.Language, step.Priority) {
		note = strconv.Itoa(step.Priority)
	}
	outcomeStyle := muted
	if color := stepColor(step); color != widget.Slate {
		outcomeStyle = widget.Code.In(color)
	}
	p.Spans(c.title+indent, c.outcome-c.char, widget.Styled(step.Title(), widget.Code), widget.Styled(note, muted))
	p.Spans(c.outcome, c.bars-c.char, widget.Styled(step.OutcomeLabel(), outcomeStyle), widget.Styled(step.Remark, muted))
}

func paintBar(p *widget.Painter, c timelineColumns, line timeline.Line, bar timeline.Bar, color widget.Color) {
	if bar.Duration == 0 {
		return
	}
	width := c.barsEnd - c.bars
	box := widget.Box{Y: 6, Height: 10, Radius: 2, Fill: color, Width: max(3, (bar.To-bar.From)*width)}
	box.X = min(c.bars+bar.From*width, c.barsEnd-box.Width)
	p.Box(box)
	if line.Step == timeline.Whole && line.Row.Status == eventlog.Pending && line.Row.Progress > 0 {
		box.Fill = widget.Accent
		box.Width *= min(line.Row.Progress, 1)
		p.Box(box)
	}
	p.TextRight(p.Width-14, human.Duration(bar.Duration), widget.Code)
}

func stepColor(step eventlog.Step) widget.Color {
	isErrorEvent := step.Kind == capture.KindEvent && step.Event == capture.EventError
	switch {
	case step.Outcome == capture.OutcomeFailed || isErrorEvent:
		return widget.Danger
	case step.Notable() || step.Kind == capture.KindAdapter:
		return widget.Warning
	case step.Kind == capture.KindEvent:
		return widget.Accent
	case step.Kind == capture.KindHandler:
		return widget.Violet
	}
	return widget.Slate
}
