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

// maxAutoSteps is how many lines of steps may open by themselves. More would push the other exchanges off the screen.
const maxAutoSteps = 14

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

// Timeline lays a log's exchanges out as lines, on one time axis.
type Timeline struct {
	State eventlog.State
	// Clock tells the time in a live capture. It is nil for a file.
	Clock func() time.Time
	Axis  Axis
	// Zoomed says that the user chose Axis. Otherwise it fits the lines in view.
	Zoomed bool

	log *eventlog.Log
	// order is nil while the rows are sorted by their start.
	order   *eventlog.Order
	toggled map[int64]bool
	opened  []openRow
	stale   bool
}

// openRow is a row whose steps are shown: its index in the view, and its first line.
type openRow struct{ index, line, steps int }

// New returns the timeline of a log.
func New(log *eventlog.Log) *Timeline {
	t := &Timeline{log: log, toggled: map[int64]bool{}, stale: true}
	t.Axis = t.Overview()
	return t
}

// sortedRows is the exchanges in the order in which they are shown.
type sortedRows interface {
	Row(index int) (eventlog.Row, bool)
	Locate(exchange int64) (row eventlog.Row, index int, ok bool)
}

func (t *Timeline) rows() sortedRows {
	if t.order != nil {
		return t.order
	}
	return t.log.Exchanges
}

// SetOrder sorts the exchanges, or with nil puts them in the order of their start.
func (t *Timeline) SetOrder(order *eventlog.Order) {
	t.order = order
	t.stale = true
	t.Update()
}

// Update catches up with the log, and reports whether anything has changed.
func (t *Timeline) Update() bool {
	state := t.log.Exchanges.State()
	if state.Version == t.State.Version && !t.stale {
		return false
	}
	if t.order != nil {
		state.Shown = t.order.Len()
	}
	t.State = state
	t.stale = false
	t.opened = t.opened[:0]
	open := t.openByDefault()
	maps.Copy(open, t.toggled)
	for exchange := range open {
		row, index, _ := t.rows().Locate(exchange)
		shown := index >= 0 && index < state.Shown
		if open[exchange] && shown && len(row.Steps) > 0 {
			t.opened = append(t.opened, openRow{index: index, steps: len(row.Steps)})
		}
	}
	slices.SortFunc(t.opened, func(a, b openRow) int { return a.index - b.index })
	stepsAbove := 0
	for i, row := range t.opened {
		t.opened[i].line = row.index + stepsAbove
		stepsAbove += row.steps
	}
	return true
}

// openByDefault returns the paused exchanges, and the latest in which a listener changed something or failed.
func (t *Timeline) openByDefault() map[int64]bool {
	open := map[int64]bool{}
	steps := 0
	for _, exchange := range slices.Backward(t.State.Notable) {
		row, index, _ := t.rows().Locate(exchange)
		if index >= 0 {
			steps += len(row.Steps)
			open[exchange] = row.Paused || steps <= maxAutoSteps
		}
	}
	return open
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
	line.Row, ok = t.rows().Row(index)
	return line, ok && line.Step < len(line.Row.Steps)
}

// Find returns the line of a place, or of its exchange if that is closed. The number is -1 if a filter hides it.
func (t *Timeline) Find(place Place) (line Line, number int, ok bool) {
	row, index, ok := t.rows().Locate(place.Exchange)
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
		if last.Outcome == capture.OutcomeHeld && !row.Paused && followsUserAction(row.Steps, step) {
			continue
		}
		if last.Notable() || last.Outcome == capture.OutcomeFailed {
			return Place{row.Seq, step}
		}
	}
	return Place{row.Seq, Whole}
}
