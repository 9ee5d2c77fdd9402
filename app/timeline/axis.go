package timeline

import (
	"sort"
	"time"

	"mcploupe/app/eventlog"
)

const (
	// gapShare is how much of a fitted axis its idle gaps may take together, compared with its busy time.
	gapShare = 0.25
	// fewGaps keeps one gap from taking all of that share.
	fewGaps = 8
	minSpan = float64(10 * time.Microsecond)
	// margin is the share of a fitted axis that is left free at its end.
	margin = 0.02
)

// Axis is a window on a log's time, in which every idle gap has the same short length.
// A position on it is in nanoseconds from the start of the log's first period.
type Axis struct {
	log             *eventlog.Log
	from, span, gap float64
}

// fitAxis returns the axis that just shows a span of time.
func fitAxis(log *eventlog.Log, from, to time.Time) Axis {
	axis := Axis{log: log}
	busy := max(axis.position(to)-axis.position(from), minSpan)
	gaps := axis.periodAt(to) - axis.periodAt(from)
	axis.gap = gapShare * busy / float64(max(gaps, fewGaps))
	axis.from = axis.position(from)
	axis.span = max(axis.position(to)-axis.from, minSpan) * (1 + margin)
	return axis
}

// periodAt returns the last period that has begun by a time, or else the first.
func (a Axis) periodAt(at time.Time) int {
	return max(0, sort.Search(a.log.Periods(), func(i int) bool { return a.log.Period(i).Start.After(at) })-1)
}

func (a Axis) periodAtPosition(position float64) int {
	return max(0, sort.Search(a.log.Periods(), func(i int) bool { return a.periodStart(i) > position })-1)
}

func (a Axis) periodStart(index int) float64 {
	return float64(a.log.Period(index).BusyBefore) + float64(index)*a.gap
}

func (a Axis) position(at time.Time) float64 {
	if a.log.Periods() == 0 {
		return 0
	}
	index := a.periodAt(at)
	period := a.log.Period(index)
	if !at.After(period.End) || index == a.log.Periods()-1 {
		return a.periodStart(index) + float64(at.Sub(period.Start))
	}
	idle := a.log.Period(index + 1).Start.Sub(period.End)
	return a.periodStart(index+1) - a.gap*(1-float64(at.Sub(period.End))/float64(idle))
}

// Fraction returns where a time lies: 0 at the left edge, and 1 at the right.
func (a Axis) Fraction(at time.Time) float64 { return (a.position(at) - a.from) / a.span }

// Time is the reverse of Fraction.
func (a Axis) Time(fraction float64) time.Time {
	if a.log.Periods() == 0 {
		return time.Time{}
	}
	position := a.from + fraction*a.span
	index := a.periodAtPosition(position)
	period := a.log.Period(index)
	intoPeriod := position - a.periodStart(index)
	intoGap := intoPeriod - float64(period.End.Sub(period.Start))
	if intoGap <= 0 || index == a.log.Periods()-1 {
		return period.Start.Add(time.Duration(intoPeriod))
	}
	idle := a.log.Period(index + 1).Start.Sub(period.End)
	return period.End.Add(time.Duration(float64(idle) * intoGap / a.gap))
}

// zoomed multiplies the span by a factor, and keeps the time at a fraction where it is. Whole is the most that it shows.
func (a Axis) zoomed(factor, fraction float64, whole Axis) Axis {
	anchor := a.Time(fraction)
	span := max(a.span*factor, minSpan)
	// If gaps grew without end, zooming out would never show more of them.
	a.gap = min(a.gap*span/a.span, max(a.gap, whole.gap))
	a.span = span
	a.from = a.position(anchor) - fraction*span
	end := a.position(whole.Time(1))
	if a.span >= end {
		return whole
	}
	return a.panned(0, whole)
}

// panned moves the axis by a fraction of its span, within whole.
func (a Axis) panned(fraction float64, whole Axis) Axis {
	end := a.position(whole.Time(1))
	a.from = max(0, min(a.from+fraction*a.span, end-a.span))
	return a
}
