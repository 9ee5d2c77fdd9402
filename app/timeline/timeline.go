// Package timeline is the waterfall: each exchange, and under it, once it is
// opened, its events, their listeners and the handler.
package timeline

import (
	"maps"
	"slices"
	"sort"
	"time"

	"mcploupe/app/eventlog"
	"mcploupe/core/capture"
)

// Whole is the step index that stands for the exchange itself.
const Whole = -1

// Place identifies a line, whatever its current number.
type Place struct {
	Exchange int64
	Step     int
}

// Line is one line of the waterfall.
type Line struct {
	Row eventlog.Row
	// Step is an index into the row's steps, or Whole.
	Step int
	Open bool
}

// Timeline lays a log's exchanges out as lines. An exchange opens by
// itself if a listener changed it, paused it or failed.
type Timeline struct {
	State eventlog.State

	log     *eventlog.Log
	toggled map[int64]bool
	opened  []openRow
	stale   bool
}

// openRow is a row whose steps are shown: its index in the view, and its first line.
type openRow struct{ index, line, steps int }

// New returns the timeline of a log.
func New(log *eventlog.Log) *Timeline {
	return &Timeline{log: log, toggled: map[int64]bool{}, stale: true}
}

// Update catches up with the log, and reports whether anything has changed.
func (t *Timeline) Update() bool {
	state := t.log.Exchanges.State()
	if state.Version == t.State.Version && !t.stale {
		return false
	}
	t.State = state
	t.stale = false
	t.opened = t.opened[:0]
	open := map[int64]bool{}
	for _, exchange := range state.Notable {
		open[exchange] = true
	}
	maps.Copy(open, t.toggled)
	stepsAbove := 0
	for _, exchange := range slices.Sorted(maps.Keys(open)) {
		row, index, _ := t.log.Exchanges.Locate(exchange)
		shown := index >= 0 && index < state.Shown
		if open[exchange] && shown && len(row.Steps) > 0 {
			t.opened = append(t.opened, openRow{index: index, line: index + stepsAbove, steps: len(row.Steps)})
			stepsAbove += len(row.Steps)
		}
	}
	return true
}

// SetOpen shows or hides the steps of an exchange, from the next Update.
func (t *Timeline) SetOpen(exchange int64, open bool) {
	t.toggled[exchange] = open
	t.stale = true
}

// Len returns the number of lines.
func (t *Timeline) Len() int {
	if len(t.opened) == 0 {
		return t.State.Shown
	}
	last := t.opened[len(t.opened)-1]
	return t.State.Shown + last.line - last.index + last.steps
}

// Line returns a line, if the log still has it.
func (t *Timeline) Line(number int) (Line, bool) {
	line := Line{Step: Whole}
	index := number
	if at := sort.Search(len(t.opened), func(i int) bool { return t.opened[i].line > number }) - 1; at >= 0 {
		above := t.opened[at]
		if past := number - above.line; past <= above.steps {
			line.Step = past - 1
			line.Open = true
			index = above.index
		} else {
			index = above.index + past - above.steps
		}
	}
	var ok bool
	line.Row, ok = t.log.Exchanges.Row(index)
	return line, ok && line.Step < len(line.Row.Steps)
}

// Find returns the line of a place, or of its exchange if that is closed. The number is -1 if a filter hides it.
func (t *Timeline) Find(place Place) (line Line, number int, ok bool) {
	row, index, ok := t.log.Exchanges.Locate(place.Exchange)
	line = Line{Row: row, Step: Whole}
	at := sort.Search(len(t.opened), func(i int) bool { return t.opened[i].index > index }) - 1
	if index < 0 || at < 0 {
		return line, index, ok
	}
	above := t.opened[at]
	if above.index != index {
		return line, above.line + above.steps + index - above.index, ok
	}
	line.Open = true
	line.Step = min(place.Step, above.steps-1, len(row.Steps)-1)
	return line, above.line + 1 + line.Step, ok
}

// Newest returns the place to select by default: the last notable step, unless a request has come since.
func (t *Timeline) Newest() Place {
	notable := t.State.Notable
	if len(notable) == 0 || notable[len(notable)-1] < t.State.LastRequest {
		return Place{t.State.LastRequest, Whole}
	}
	row, _, _ := t.log.Exchanges.Locate(notable[len(notable)-1])
	for step, last := range slices.Backward(row.Steps) {
		if last.Notable() || last.Outcome == capture.OutcomeFailed {
			return Place{row.Seq, step}
		}
	}
	return Place{row.Seq, Whole}
}

// Bar is a line's time span. From and To are fractions of the width.
type Bar struct {
	From, To float32
	Duration time.Duration
}

// Bar returns where a line's bar lies. A traced exchange has the whole width to
// itself. Others share it with the requests that they overlap.
func (t *Timeline) Bar(line Line, now time.Time) Bar {
	row := line.Row
	length := row.Duration
	if row.Status == eventlog.Pending || row.Paused {
		length = now.Sub(row.Time)
	}
	for _, step := range row.Steps {
		length = max(length, step.Start+step.Duration)
	}
	var start time.Duration
	axis := length
	if line.Step != Whole {
		step := row.Steps[line.Step]
		start = step.Start
		length = step.Duration
		if step.Kind == capture.KindHold {
			length = axis - start
		}
	} else if len(row.Steps) == 0 {
		from, to := t.log.Burst(row)
		if to.IsZero() {
			to = now
		}
		start = row.Time.Sub(from)
		axis = max(to.Sub(from), start+length)
	}
	axis = max(axis, 1)
	return Bar{float32(start) / float32(axis), float32(start+length) / float32(axis), length}
}
