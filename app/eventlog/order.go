package eventlog

import (
	"cmp"
	"slices"
	"time"
)

// eachShown calls visit, under the lock, for each shown row. It lets other readers in between groups of rows.
func (v *View) eachShown(visit func(index int)) {
	table := v.log.table
	for from, more := 0, true; more; from += groupSize {
		table.mu.Lock()
		for index := from; index < min(from+groupSize, table.len()); index++ {
			if v.shown.has(index) {
				visit(index)
			}
		}
		more = from+groupSize < table.len()
		table.mu.Unlock()
	}
}

// Order is the rows that a view showed at one moment, sorted.
type Order struct {
	table *table
	rows  []uint32
	// places has each row's index in rows plus one, or zero.
	places []uint32
}

// SlowestFirst sorts the view's rows by duration. It takes time in proportion to their number.
func (v *View) SlowestFirst() *Order {
	type timed struct {
		index    int
		duration time.Duration
	}
	order := &Order{table: v.log.table}
	var rows []timed
	v.eachShown(func(index int) { rows = append(rows, timed{index, order.table.rows.At(index).duration}) })
	if len(rows) > 0 {
		order.places = make([]uint32, rows[len(rows)-1].index+1)
	}
	slices.SortFunc(rows, func(a, b timed) int { return cmp.Or(cmp.Compare(b.duration, a.duration), a.index-b.index) })
	for _, row := range rows {
		order.rows = append(order.rows, uint32(row.index))
		order.places[row.index] = uint32(len(order.rows))
	}
	return order
}

// Len returns the number of rows.
func (o *Order) Len() int { return len(o.rows) }

// Row is like that of a View.
func (o *Order) Row(index int) (Row, bool) {
	if index < 0 || index >= len(o.rows) {
		return Row{}, false
	}
	o.table.mu.Lock()
	defer o.table.mu.Unlock()
	return o.table.row(int(o.rows[index])), true
}

// Locate is like that of a View.
func (o *Order) Locate(exchange int64) (row Row, index int, ok bool) {
	return o.table.locate(exchange, o.placeOf)
}

// placeOf returns -1 for a row that is not in the order.
func (o *Order) placeOf(at int) int {
	if at >= len(o.places) {
		return -1
	}
	return int(o.places[at]) - 1
}

// EachShown calls visit for each row that the view shows, without its More. Visit must not call the log.
// The row's Steps are valid until the next call.
func (v *View) EachShown(visit func(Row)) {
	var steps []Step
	v.eachShown(func(index int) {
		row := v.log.table.rowFields(index)
		steps = v.log.table.appendSteps(steps[:0], index)
		row.Steps = steps
		visit(row)
	})
}
