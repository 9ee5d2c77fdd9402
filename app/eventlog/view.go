package eventlog

import (
	"context"
	"sync/atomic"
)

// View is the rows of a log that pass a filter.
type View struct {
	log    *Log
	takes  func(*Row) bool
	wanted atomic.Pointer[Filter]
	// chosen is touched only by Follow.
	chosen *chooser

	// The table's lock guards this.
	shown bitset
}

// SetFilter has the rows chosen anew, in the background.
func (v *View) SetFilter(filter Filter) {
	v.wanted.Store(&filter)
	select {
	case v.log.wake <- struct{}{}:
	default:
	}
}

// passes judges the row at an index, of which row is the head.
func (v *View) passes(chosen *chooser, index int, row *Row, room *scratch) bool {
	return v.takes(row) && chosen.passes(&v.log.table.packedRows, index, row, room)
}

// refilter applies a new filter to the rows so far, and reports whether there was one.
func (v *View) refilter(ctx context.Context) bool {
	wanted := v.wanted.Load()
	if wanted == nil {
		return false
	}
	givenUp := func() bool { return ctx.Err() != nil || v.wanted.Load() != wanted }
	table, chosen := v.log.table, newChooser(*wanted, v.log.read.Load())
	chosen.search(v.log.store, v.log.read.Load(), givenUp)
	shown := newBitset(table.len())
	inGroups(table.len(), givenUp, func() func(from, to int) {
		var row Row
		var room scratch
		return func(from, to int) {
			for index := from; index < to; index++ {
				row = table.head(index)
				shown.set(index, v.passes(chosen, index, &row, &room))
			}
		}
	})
	table.mu.Lock()
	defer table.mu.Unlock()
	if ctx.Err() == nil && v.wanted.CompareAndSwap(wanted, nil) {
		v.chosen, v.shown = chosen, shown
	}
	return true
}

// State is a view at one moment.
type State struct {
	// Version changes whenever Follow tells of a change.
	Version      int
	Shown, Total int
	// LastRequest is the exchange of the newest request to the server, or 0.
	LastRequest int64
	// Waiting says that some request has no answer yet.
	Waiting bool
	// Traced says that the capture has a server's events, and Notable lists the
	// latest exchanges to which a listener did something.
	Traced  bool
	Notable []int64
}

// State returns how the view stands.
func (v *View) State() State {
	table := v.log.table
	table.mu.Lock()
	defer table.mu.Unlock()
	return State{int(v.log.version.Load()), v.shown.len(), table.len(), table.lastRequest, len(table.open) > 0, table.traced, table.notable}
}

// Row returns the row shown at an index, if there still is one.
func (v *View) Row(index int) (Row, bool) {
	table := v.log.table
	table.mu.Lock()
	defer table.mu.Unlock()
	at, ok := v.shown.at(index)
	if !ok {
		return Row{}, false
	}
	return table.row(at), true
}

// Locate returns the row that an exchange began, and where it is shown or else -1.
func (v *View) Locate(exchange int64) (row Row, index int, ok bool) {
	table := v.log.table
	table.mu.Lock()
	defer table.mu.Unlock()
	at, ok := table.find(exchange)
	if !ok {
		return Row{}, -1, false
	}
	return table.row(at), v.shown.index(at), true
}
