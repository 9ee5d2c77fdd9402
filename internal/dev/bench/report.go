//go:build linux

package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
)

// unit writes a figure for people.
type unit func(float64) string

func seconds(s float64) string {
	switch {
	case s >= 1:
		return fmt.Sprintf("%.2f s", s)
	case math.Abs(s) >= 0.001:
		return fmt.Sprintf("%.1f ms", s*1e3)
	}
	return fmt.Sprintf("%.1f µs", s*1e6)
}

func megabytes(bytes float64) string { return fmt.Sprintf("%.0f MB", bytes/1e6) }
func times(factor float64) string    { return fmt.Sprintf("%.2f×", factor) }
func percent(share float64) string   { return fmt.Sprintf("%.2f%%", share*100) }

// line is one figure and its goal, if it has one: a limit, or a ratio to another figure of the same run.
type line struct {
	work         string
	unit         unit
	ours, theirs float64
	// against says whose figure theirs is. It is the Inspector's unless set.
	against    string
	theyGaveUp bool
	limit      float64
	// factor is how many times better than theirs ours must be, and allowance how many times worse it may be.
	factor, allowance float64
	// orOtherMet says that the goal has an alternative, which is met.
	orOtherMet bool
	note       string
}

func (l line) met() bool {
	switch {
	case l.factor > 0:
		return l.ours*l.factor <= l.theirs
	case l.allowance > 0:
		return l.ours <= l.theirs*l.allowance
	}
	return l.ours <= l.limit
}

func (l line) judge() (goal, verdict string) {
	switch {
	case l.factor > 0:
		goal = fmt.Sprintf("%g× better", l.factor)
	case l.allowance > 0:
		goal = fmt.Sprintf("within %g×", l.allowance)
	case l.limit > 0:
		goal = "≤ " + l.unit(l.limit)
	}
	switch {
	case l.limit == 0 && (goal == "" || l.theirs == 0):
		return goal, ""
	case l.met():
		return goal, "met"
	case l.orOtherMet:
		return goal, "not needed"
	}
	return goal, "MISSED"
}

// ratio is written so that the goal reads as its bound.
func (l line) ratio() string {
	switch {
	case l.theyGaveUp:
		return fmt.Sprintf("over %.0f×", l.theirs/l.ours)
	case l.allowance > 0:
		return times(l.ours / l.theirs)
	}
	return fmt.Sprintf("%.1f×", l.theirs/l.ours)
}

// report prints a Markdown table as its lines come.
type report struct {
	out            io.Writer
	missed, failed int
}

func (r *report) print(work, ours, against, theirs, ratio, goal, verdict, note string) {
	const format = "| %-44s | %9s | %-16s | %9s | %9s | %-11s | %-6s | %s |\n"
	_, _ = fmt.Fprintf(r.out, format, work, ours, against, theirs, ratio, goal, verdict, note)
}

func (r *report) printHeader() {
	r.print("work", "ours", "against", "theirs", "ratio", "goal", "result", "note")
	_, _ = fmt.Fprintln(r.out, "|---|--:|---|--:|--:|---|---|---|")
}

// addEither adds two goals, of which one must be met.
func (r *report) addEither(first, second line) {
	first.orOtherMet = second.met()
	second.orOtherMet = first.met()
	r.add(first)
	r.add(second)
}

func (r *report) add(l line) {
	var against, theirs, ratio string
	if l.theirs > 0 {
		against = cmp.Or(l.against, theInspector)
		theirs = l.unit(l.theirs)
		ratio = l.ratio()
	}
	if l.theyGaveUp {
		theirs = fmt.Sprintf("over %.0f s", l.theirs)
	}
	goal, verdict := l.judge()
	if verdict == "MISSED" {
		r.missed++
	}
	r.print(l.work, l.unit(l.ours), against, theirs, ratio, goal, verdict, l.note)
}

// timed is the line of a scenario's time, still without a goal.
func timed(work string, ours, theirs figures) line {
	return line{
		work: work, unit: seconds, ours: ours[took], theirs: theirs[took], theyGaveUp: theirs[gaveUp] > 0,
		note: "CPU " + seconds(ours[processor]),
	}
}

func (l line) faster(factor float64) line {
	l.factor = factor
	return l
}

// compared is the line of a time beside someone else's, still without a goal.
func compared(work string, ours float64, against string, theirs float64) line {
	return line{work: work, unit: seconds, ours: ours, against: against, theirs: theirs}
}

func (l line) atMostTimes(allowance float64) line {
	l.allowance = allowance
	return l
}

func (l line) within(limit float64) line {
	l.limit = limit
	return l
}

// addStallAndMemory adds the goals that hold in every scenario of the window.
func (r *report) addStallAndMemory(ours, theirs figures) {
	r.add(line{work: "· longest stall", unit: seconds, ours: ours[stall], theirs: theirs[stall], limit: 0.1})
	r.add(line{
		work: "· peak memory", unit: megabytes, ours: ours[memory], theirs: theirs[memory], limit: 300e6,
		note: "RSS " + megabytes(ours[resident]),
	})
}

// addScaling adds what ten times the work costs. The goal of about ten times is read as 12.
func (r *report) addScaling(against string, whole, tenth float64) {
	r.add(line{work: "· against " + against, unit: times, ours: whole / tenth, limit: 12, note: seconds(tenth) + " for those"})
}

func (r *report) fail(name string, err error) {
	r.failed++
	r.print(name, "", "", "", "", "", "FAILED", err.Error())
}

func (r *report) verdict() error {
	if r.missed+r.failed > 0 {
		return fmt.Errorf("goals missed: %d; rows that could not be measured: %d", r.missed, r.failed)
	}
	return nil
}
