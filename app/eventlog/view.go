package eventlog

import (
	"context"
	"sync/atomic"
)

// View is the rows of a log that pass a filter.
type View struct {
	log        *Log
	includes   func(*Row) bool
	nextFilter atomic.Pointer[Filter]
	// Only Follow uses matcher.
	matcher *matcher

	// The table's lock guards this.
	shown bitset
}

// SetFilter applies a filter, in the background.
func (v *View) SetFilter(filter Filter) {
	v.nextFilter.Store(&filter)
	select {
	case v.log.wake <- struct{}{}:
	default:
	}
}

// passes tests the row at an index. Row holds its rowFields.
func (v *View) passes(matcher *matcher, index int, row *Row, buffers *scratch) bool {
	return v.includes(row) && matcher.passes(&v.log.table.packedRows, index, row, buffers)
}

// refilter applies nextFilter to the rows so far. It gives up if a newer filter is set.
func (v *View) refilter(ctx context.Context) {
	filter := v.nextFilter.Load()
	cancelled := func() bool { return ctx.Err() != nil || v.nextFilter.Load() != filter }
	table := v.log.table
	matcher := newMatcher(*filter, v.log.read.Load())
	matcher.search(v.log.store, v.log.read.Load(), cancelled)
	shown := newBitset(table.len())
	forEachGroup(table.len(), cancelled, func() func(from, to int) {
		var row Row
		var buffers scratch
		return func(from, to int) {
			for index := from; index < to; index++ {
				row = table.rowFields(index)
				shown.set(index, v.passes(matcher, index, &row, &buffers))
			}
		}
	})
	table.mu.Lock()
	defer table.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	stillWanted := v.nextFilter.CompareAndSwap(filter, nil)
	if stillWanted {
		v.matcher = matcher
		v.shown = shown
	}
}

// State is a view at one moment.
type State struct {
	// Version changes whenever Follow reports a change.
	Version      int
	Shown, Total int
	// LastRequest is the exchange of the newest request to the server, or 0.
	LastRequest int64
	// Waiting says that some request has no response yet.
	Waiting bool
	// Traced says that the capture has a server's events, and Notable lists the
	// latest exchanges to which a listener did something.
	Traced  bool
	Notable []int64
	// Mixed says that there are steps both from a tap and from inside its server.
	Mixed bool
	// SeveralClients says that the requests came from more than one client.
	SeveralClients bool
}

// State returns the view's current state.
func (v *View) State() State {
	table := v.log.table
	table.mu.Lock()
	defer table.mu.Unlock()
	return State{
		Version:     int(v.log.version.Load()),
		Shown:       v.shown.len(),
		Total:       table.len(),
		LastRequest: table.lastRequest,
		Waiting:     len(table.pending) > 0,
		Traced:      table.traced,
		Notable:     table.notable,
		Mixed:       table.hasOwnSteps && table.tracing.On,

		SeveralClients: table.severalClients,
	}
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
	return v.log.table.locate(exchange, func(at int) int { return v.shown.index(at) })
}

// locate calls placeOf under the table's lock.
func (t *table) locate(exchange int64, placeOf func(at int) int) (row Row, index int, ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	at, ok := t.find(exchange)
	if !ok {
		return Row{}, -1, false
	}
	return t.row(at), placeOf(at), true
}
