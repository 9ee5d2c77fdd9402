package views

import (
	"strconv"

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
	// In a wide window the bars get what the texts do not need.
	shared := c.barsEnd - c.title
	c.outcome = c.title + min(shared*0.34, 44*c.char)
	c.bars = c.outcome + min(shared*0.36, 44*c.char)
	return c
}

func (c timelineColumns) barsWidth() float32 { return max(1, c.barsEnd-c.bars) }

// x returns where a fraction of the time axis is, or the edge past which it lies.
func (c timelineColumns) x(fraction float64) float32 {
	return c.bars + c.barsWidth()*float32(min(max(fraction, 0), 1))
}

// paint draws one line of the waterfall: its title, its outcome, its bar and its duration.
func (t *timelinePane) paint(p *widget.Painter, number int) {
	line, ok := t.model.Line(number)
	if !ok {
		return
	}
	columns := columnsFor(p.Width)
	t.axis.paintGrid(p, columns)
	start, duration := t.model.Span(line)
	if duration > 0 {
		p.TextRight(p.Width-14, human.Duration(duration), widget.Code)
	}
	if line.Step == timeline.Whole {
		t.paintExchange(p, columns, line)
		t.paintExchangeBar(p, line.Row, duration)
		return
	}

	step := line.Row.Steps[line.Step]
	change := t.changes.get(line.Row, line.Step)
	note := widget.Styled(change.Fields, widget.Code.In(widget.Warning))
	if change.OverwrittenBy != "" {
		step.Outcome = "overwritten"
		step.Remark = "by " + change.OverwrittenBy
	} else if stepColor(step) == widget.Danger {
		note = widget.Styled(step.Remark, widget.Code.In(widget.Danger))
	}
	paintStep(p, columns, step, t.placeOf(step))
	if why := timeline.WhySkipped(line.Row.Steps, line.Step); why != "" {
		p.Text(columns.bars, columns.barsEnd, why, widget.Code.In(widget.Muted))
	} else if duration > 0 || note.Text != "" {
		left, right := t.paintBar(p, start, duration, stepColor(step))
		outcomeEnd := columns.outcome + widget.Code.Width(step.OutcomeLabel()+"  "+step.Remark)
		paintBeside(p, min(outcomeEnd, columns.bars), left, right, note.Text, note.Style)
	}
}

func (t *timelinePane) paintExchange(p *widget.Painter, c timelineColumns, line timeline.Line) {
	row := line.Row
	muted := widget.Code.In(widget.Muted)
	marker := row.Arrow()
	if len(row.Steps) > 0 {
		marker = disclosure(line.Open)
	}
	p.Text(11, c.title, row.Time.Local().Format(eventlog.TimeLayout), muted)
	p.Text(c.title-2*c.char, c.title, marker, muted)
	titleEnd := c.outcome - c.char
	if t.model.State.SeveralClients && row.Client != "" {
		titleEnd = p.TextRight(titleEnd, human.Line(row.Client, 16), widget.Small) - c.char
	}
	title := row.Title()
	if row.Name != "" && widget.Code.Width(title) > titleEnd-c.title {
		title = row.Name // which tells more than the method does
	}
	p.Text(c.title, titleEnd, title, widget.Code)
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
	if step.Listener != "" && !step.ByUser && hasPriority(step.Language, step.Priority) {
		note = strconv.Itoa(step.Priority)
	}
	outcomeStyle := muted
	if color := stepColor(step); color != widget.Slate {
		outcomeStyle = widget.Code.In(color)
	}
	p.Spans(c.title+indent, c.outcome-c.char, widget.Styled(step.Title(), widget.Code), widget.Styled(note, muted))
	p.Spans(c.outcome, c.bars-c.char, widget.Styled(step.OutcomeLabel(), outcomeStyle), widget.Styled(step.Remark, muted))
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
