package eventlog

import (
	"sort"
	"time"
)

// idleGap is how long nothing must be pending for a period to end.
const idleGap = 200 * time.Millisecond

// Period is a stretch of time in which exchanges follow each other closely. The timeline collapses the gaps between periods.
type Period struct {
	Start, End time.Time
	// BusyBefore is the total length of the earlier periods.
	BusyBefore time.Duration
}

type packedPeriod struct {
	start, end instant
	busyBefore time.Duration
}

// markBusy extends the last period to a time, or begins a new one. The caller holds the lock.
func (t *table) markBusy(at time.Time) {
	now := instantOf(at)
	if at.IsZero() {
		return
	}
	if t.periods.Len() == 0 {
		t.periods.Append(packedPeriod{start: now, end: now})
		return
	}
	last := t.periods.At(t.periods.Len() - 1)
	if len(t.pending) > 0 || time.Duration(now-last.end) <= idleGap {
		last.end = max(last.end, now)
		return
	}
	t.periods.Append(packedPeriod{start: now, end: now, busyBefore: last.busyBefore + time.Duration(last.end-last.start)})
}

// Periods returns the number of periods.
func (l *Log) Periods() int {
	l.table.mu.Lock()
	defer l.table.mu.Unlock()
	return l.table.periods.Len()
}

// Period returns the period at an index below Periods.
func (l *Log) Period(index int) Period {
	l.table.mu.Lock()
	defer l.table.mu.Unlock()
	period := l.table.periods.At(index)
	return Period{Start: period.start.time(), End: period.end.time(), BusyBefore: period.busyBefore}
}

// Activity counts the shown rows that began in a span of time.
type Activity struct{ Rows, Failures int }

// Activity returns the activity between each two of some ascending times.
func (v *View) Activity(edges []time.Time) []Activity {
	table := v.log.table
	table.mu.Lock()
	defer table.mu.Unlock()
	firstRowFrom := func(edge time.Time) int {
		at := instantOf(edge)
		return sort.Search(table.len(), func(index int) bool { return table.rows.At(index).time >= at })
	}
	var activity []Activity
	from := firstRowFrom(edges[0])
	for _, edge := range edges[1:] {
		to := firstRowFrom(edge)
		activity = append(activity, Activity{
			Rows:     v.shown.countCommon(v.shown, from, to),
			Failures: v.shown.countCommon(table.failed, from, to),
		})
		from = to
	}
	return activity
}
