package eventlog

import (
	"context"
	"slices"
)

// View is the rows of a log that pass a filter. The log's lock guards it.
type View struct {
	log   *Log
	takes func(Row) bool

	shown   []int
	wanted  *Filter
	version int
	// filter is touched only by Follow.
	filter Filter
}

// SetFilter has the rows chosen anew, in the background.
func (v *View) SetFilter(filter Filter) {
	v.log.mu.Lock()
	v.wanted = &filter
	v.log.mu.Unlock()
	select {
	case v.log.wake <- struct{}{}:
	default:
	}
}

func (v *View) place(index int) {
	row := v.log.table.Rows[index]
	passes := v.takes(row) && v.filter.Match(row, v.log.store)
	v.log.mu.Lock()
	defer v.log.mu.Unlock()
	v.version++
	if at, present := slices.BinarySearch(v.shown, index); passes && !present {
		v.shown = slices.Insert(v.shown, at, index)
	} else if !passes && present {
		v.shown = slices.Delete(v.shown, at, at+1)
	}
}

func (v *View) pendingFilter() *Filter {
	v.log.mu.Lock()
	defer v.log.mu.Unlock()
	return v.wanted
}

func (v *View) refilter(ctx context.Context) bool {
	wanted := v.pendingFilter()
	if wanted == nil {
		return false
	}
	var shown []int
	for index, row := range v.log.table.Rows {
		if index%1024 == 0 && (ctx.Err() != nil || v.pendingFilter() != wanted) {
			return true
		}
		if v.takes(row) && wanted.Match(row, v.log.store) {
			shown = append(shown, index)
		}
	}
	v.log.mu.Lock()
	defer v.log.mu.Unlock()
	if v.wanted == wanted {
		v.filter, v.shown, v.wanted = *wanted, shown, nil
		v.version++
	}
	return true
}

// State is a view at one moment.
type State struct {
	// Version changes whenever a row does.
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
	v.log.mu.Lock()
	defer v.log.mu.Unlock()
	table := &v.log.table
	return State{v.version, len(v.shown), len(table.Rows), table.lastRequest, len(table.open) > 0, table.traced, table.notable}
}

// Row returns the row shown at an index, if there still is one.
func (v *View) Row(index int) (Row, bool) {
	v.log.mu.Lock()
	defer v.log.mu.Unlock()
	if index < 0 || index >= len(v.shown) {
		return Row{}, false
	}
	return v.log.table.Rows[v.shown[index]], true
}

// Locate returns the row that an exchange began, and where it is shown or else -1.
func (v *View) Locate(exchange int64) (row Row, index int, ok bool) {
	v.log.mu.Lock()
	defer v.log.mu.Unlock()
	at, ok := v.log.table.Find(exchange)
	if !ok {
		return Row{}, -1, false
	}
	index, shown := slices.BinarySearch(v.shown, at)
	if !shown {
		index = -1
	}
	return v.log.table.Rows[at], index, true
}
