package eventlog

import "time"

const (
	// More than floodRecords in one interval is a flood: nobody can read along, and drawing would only slow the reading.
	floodRecords  = 1000
	floodInterval = time.Second
	// loadingInterval replaces floodInterval while a file loads, so that its progress bar moves.
	loadingInterval = 300 * time.Millisecond
	// floodEndDelay is the silence after which a flood counts as over.
	floodEndDelay = 30 * time.Millisecond
)

// throttle reports each change at once, but a flood only once an interval and at its end.
type throttle struct {
	notify   func()
	interval time.Duration

	intervalStart time.Time
	readAtStart   int64
	lastRead      int64
	// pending fires when an unreported change is due. It is nil if there is none.
	pending <-chan time.Time
}

// changed takes the number of records read so far. If that has not grown, a filter has changed.
func (t *throttle) changed(read int64) {
	switch {
	case time.Since(t.intervalStart) > t.interval:
		t.intervalStart = time.Now()
		t.readAtStart = read
		t.flush()
	case read-t.readAtStart <= floodRecords || read == t.lastRead:
		t.flush()
	default:
		t.pending = time.After(floodEndDelay)
	}
	t.lastRead = read
}

func (t *throttle) flush() {
	t.pending = nil
	t.notify()
}
