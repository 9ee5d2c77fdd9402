package views

import (
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

func (a *timelineAxis) paintRuler(p *widget.Painter) {
	columns := columnsFor(p.Width)
	style := widget.Code.In(widget.Muted)
	start := "Start ▲"
	duration := "Duration"
	if a.pane.slowestFirst {
		start = "Start"
		duration = "▼Duration"
	}
	p.Text(11, columns.title, start, style)
	p.Text(columns.title, columns.outcome, "Name", style)
	p.Text(columns.outcome, columns.bars, "Outcome", style)
	p.TextRight(p.Width-14, duration, style)
	p.Box(widget.Box{Y: p.Height - 1, Width: p.Width, Height: 1, Fill: widget.Line})

	a.paintGrid(p, columns)
	for _, gap := range a.marks.Gaps {
		from := columns.x(gap.From)
		to := columns.x(gap.To)
		for _, text := range []string{human.Duration(gap.Idle) + " idle", "…"} {
			if width := widget.Small.Width(text); width < to-from {
				p.Text((from+to-width)/2, to+1, text, widget.Small)
				break
			}
		}
	}
	free := columns.bars
	for _, tick := range a.marks.Ticks {
		x := columns.x(tick.At) + 4
		if x >= free && x+widget.Small.Width(tick.Label) <= columns.barsEnd {
			free = p.Text(x, columns.barsEnd+1, tick.Label, widget.Small) + 8
		}
	}
}

// paintGrid shades the idle gaps and draws the ticks' lines, in the ruler and behind each line's bar.
func (a *timelineAxis) paintGrid(p *widget.Painter, columns timelineColumns) {
	for _, gap := range a.marks.Gaps {
		from := columns.x(gap.From)
		if to := columns.x(gap.To); to > from {
			p.Box(widget.Box{X: from, Width: max(1, to-from), Height: p.Height, Fill: widget.Control})
		}
	}
	for _, tick := range a.marks.Ticks {
		p.Box(widget.Box{X: float32(int(columns.x(tick.At))), Width: 1, Height: p.Height, Fill: widget.Line})
	}
}

func (a *timelineAxis) paintOverview(p *widget.Painter) {
	p.Box(widget.Box{Width: p.Width, Height: p.Height, Radius: 3, Fill: widget.Chrome})
	if a.model.Len() == 0 {
		return
	}
	whole := a.model.Overview()
	xOf := func(fraction float64) float32 {
		return p.Width * float32(min(max(whole.Fraction(a.model.Axis.Time(fraction)), 0), 1))
	}
	window := widget.Box{Width: max(3, xOf(1)-xOf(0)), Height: p.Height, Fill: widget.Selected, Stroke: widget.Accent}
	window.X = min(xOf(0), p.Width-window.Width)
	p.Box(window)

	activity := a.model.Activity(whole, max(1, int(p.Width/overviewPitch)))
	most := 1
	for _, part := range activity {
		most = max(most, part.Rows)
	}
	for i, part := range activity {
		if part.Rows == 0 {
			continue
		}
		height := 5 + (p.Height-9)*float32(part.Rows)/float32(most)
		bar := widget.Box{X: float32(i*overviewPitch + 1), Y: p.Height - 2 - height, Width: 3, Height: height, Fill: widget.Slate}
		if part.Failures > 0 {
			bar.Fill = widget.Danger
		}
		p.Box(bar)
	}
}
