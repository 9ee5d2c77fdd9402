package timeline

import (
	"sort"
	"time"

	"mcploupe/app/eventlog"
	"mcploupe/core/capture"
)

// now is where the bar of a pending request ends. In a file that is the last time that it knows of.
func (t *Timeline) now() time.Time {
	if t.Clock != nil {
		return t.Clock()
	}
	return t.log.Period(t.log.Periods() - 1).End
}

// Span returns when a line begins, and how long it has taken.
func (t *Timeline) Span(line Line) (start time.Time, duration time.Duration) {
	row := line.Row
	duration = row.Duration
	if (row.Status == eventlog.Pending || row.Paused) && t.log.Periods() > 0 {
		duration = t.now().Sub(row.Time)
	}
	for _, step := range row.Steps {
		duration = max(duration, step.Start+step.Duration)
	}
	if line.Step == Whole {
		return row.Time, duration
	}
	step := row.Steps[line.Step]
	if step.Kind == capture.KindHold {
		return row.Time.Add(step.Start), duration - step.Start
	}
	return row.Time.Add(step.Start), step.Duration
}

// Overview returns the axis that shows the whole log.
func (t *Timeline) Overview() Axis {
	count := t.log.Periods()
	if count == 0 {
		return fitAxis(t.log, time.Time{}, time.Time{})
	}
	end := t.log.Period(count - 1).End
	if t.State.Waiting && t.now().After(end) {
		end = t.now()
	}
	return fitAxis(t.log, t.log.Period(0).Start, end)
}

// Activity divides the overview into equal parts, and counts the shown exchanges that began in each.
func (t *Timeline) Activity(overview Axis, parts int) []eventlog.Activity {
	edges := make([]time.Time, parts+1)
	for i := range edges {
		edges[i] = overview.Time(float64(i) / float64(parts))
	}
	return t.log.Exchanges.Activity(edges)
}

// LinesInView takes the lines that are on screen. Unless the user has zoomed, the axis is fitted to them.
func (t *Timeline) LinesInView(first, last int) {
	if t.Zoomed {
		return
	}
	var from, to time.Time
	for number := first; number <= last; number++ {
		line, ok := t.Line(number)
		if !ok {
			continue
		}
		start, duration := t.Span(line)
		if from.IsZero() || start.Before(from) {
			from = start
		}
		if end := start.Add(duration); end.After(to) {
			to = end
		}
	}
	if from.IsZero() {
		t.Axis = t.Overview()
		return
	}
	t.Axis = fitAxis(t.log, from, to)
}

// Zoom multiplies the time that is shown by a factor, around a fraction of the width.
func (t *Timeline) Zoom(factor, fraction float64) {
	t.Axis = t.Axis.zoomed(factor, fraction, t.Overview())
	t.Zoomed = true
}

// Pan moves the axis to later times by a fraction of its width.
func (t *Timeline) Pan(fraction float64) {
	t.Axis = t.Axis.panned(fraction, t.Overview())
	t.Zoomed = true
}

// Center pans a time to the middle.
func (t *Timeline) Center(at time.Time) { t.Pan(t.Axis.Fraction(at) - 0.5) }

// ZoomTo shows a span of time.
func (t *Timeline) ZoomTo(from, to time.Time) {
	t.Axis = fitAxis(t.log, from, to)
	t.Zoomed = true
}

// ZoomToExchange shows the time of one exchange.
func (t *Timeline) ZoomToExchange(row eventlog.Row) {
	start, duration := t.Span(Line{Row: row, Step: Whole})
	t.ZoomTo(start, start.Add(duration))
}

// FirstLineFrom returns the line of the first exchange that began at a time or later. The rows must be sorted by start.
func (t *Timeline) FirstLineFrom(at time.Time) int {
	return min(t.Len()-1, sort.Search(t.Len(), func(number int) bool {
		line, _ := t.Line(number)
		return !line.Row.Time.Before(at)
	}))
}
