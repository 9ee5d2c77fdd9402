package views

import (
	"time"

	"mcploupe/app/eventlog"
	"mcploupe/views/widget"
)

// paintBar draws a span of time, as far as it is in view, and returns where it begins and ends.
func (t *timelinePane) paintBar(p *widget.Painter, start time.Time, took time.Duration, color widget.Color) (left, right float32) {
	c := columnsFor(p.Width)
	from := t.model.Axis.Fraction(start)
	to := t.model.Axis.Fraction(start.Add(took))
	if to < 0 {
		return c.bars, p.Text(c.bars, c.barsEnd, "←", widget.Code.In(widget.Muted))
	}
	if from > 1 {
		return p.TextRight(c.barsEnd, "→", widget.Code.In(widget.Muted)), c.barsEnd
	}
	box := widget.Box{Y: 6, Height: 10, Radius: 2, Fill: color, Width: max(2, c.x(to)-c.x(from))}
	box.X = min(c.x(from), c.barsEnd-box.Width)
	p.Box(box)
	return box.X, box.X + box.Width
}

var phaseColors = map[string]widget.Color{
	eventlog.PhaseDNS:      widget.Foreground,
	eventlog.PhaseConnect:  widget.Warning,
	eventlog.PhaseTLS:      widget.Violet,
	eventlog.PhaseDownload: widget.Accent,
}

// paintExchangeBar draws an exchange's bar, with its HTTP phases or its progress.
func (t *timelinePane) paintExchangeBar(p *widget.Painter, row eventlog.Row, duration time.Duration) {
	color := widget.Slate
	if row.Paused {
		color = widget.Warning
	} else if row.Status.IsFailure() {
		color = widget.Danger
	}
	t.paintBar(p, row.Time, duration, color)
	if row.Status == eventlog.Pending && row.Progress > 0 {
		t.paintBar(p, row.Time, time.Duration(float32(duration)*min(row.Progress, 1)), widget.Accent)
	}
	c := columnsFor(p.Width)
	for _, phase := range row.Phases() {
		from := c.x(t.model.Axis.Fraction(row.Time.Add(phase.Start)))
		to := c.x(t.model.Axis.Fraction(row.Time.Add(phase.Start + phase.Duration)))
		if fill, colored := phaseColors[phase.Name]; colored && to-from >= 1 {
			p.Box(widget.Box{X: from, Y: 6, Width: to - from, Height: 10, Fill: fill})
		}
	}
}

// paintBeside writes a note on whichever side of a bar has more room. The line is free from start on.
func paintBeside(p *widget.Painter, start, left, right float32, note string, style widget.Style) {
	c := columnsFor(p.Width)
	if right+6+style.Width(note) <= c.barsEnd || c.barsEnd-right >= left-start {
		p.Text(right+6, c.barsEnd, note, style)
		return
	}
	p.Text(max(start, left-7-style.Width(note)), left-6, note, style)
}
