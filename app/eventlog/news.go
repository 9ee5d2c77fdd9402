package eventlog

import "time"

const (
	// Beyond floodRecords in one floodPeriod nobody can read along, and drawing would only slow the reading.
	floodRecords = 1000
	floodPeriod  = time.Second
	// lull is the silence after which a flood counts as over.
	lull = 30 * time.Millisecond
)

// news tells of each change at once, but in a flood only once a period and at its end.
type news struct {
	tell func()
	// The period began at since, with first records read.
	since time.Time
	first int64
	last  int64
	// due fires if something is untold, and is nil otherwise.
	due <-chan time.Time
}

// changed is given the number of records read. If that is as before, a filter has changed.
func (n *news) changed(read int64) {
	switch {
	case time.Since(n.since) > floodPeriod:
		n.since, n.first = time.Now(), read
		n.now()
	case read-n.first <= floodRecords || read == n.last:
		n.now()
	default:
		n.due = time.After(lull)
	}
	n.last = read
}

func (n *news) now() {
	n.due = nil
	n.tell()
}
