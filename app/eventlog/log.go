package eventlog

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/base/secret"
)

// pollInterval is how often to check a capture that another process writes.
const pollInterval = 100 * time.Millisecond

// Log follows a capture and keeps its rows. All the reading is done by Follow,
// so that no other method waits for the disk.
type Log struct {
	// All has every row, for the event log. Exchanges has those of the timeline,
	// and SignIn the steps of authorization.
	All, Exchanges, SignIn *View

	store     *capture.Store
	indexPath string
	wake      chan struct{}
	table     *table
	err       atomic.Pointer[error]
	// version counts the reported changes. Views that redrew at every record would never rest in a flood.
	version atomic.Int64
	// read is the position of the last record in the table.
	read atomic.Int64
	// toLoad is the number of records in a file that is loading, or 0 until that is known.
	toLoad      atomic.Int64
	loading     atomic.Bool
	interrupted atomic.Bool

	// Only Follow uses these buffers.
	changed []int
	passed  []bool
	row     Row
	scratch scratch
}

// New returns the log of a capture, which is empty until it is followed.
func New(store *capture.Store) *Log {
	log := &Log{store: store, wake: make(chan struct{}, 1), table: newTable()}
	view := func(includes func(*Row) bool) *View {
		return &View{log: log, includes: includes, matcher: new(matcher)}
	}
	log.All = view(func(*Row) bool { return true })
	log.Exchanges = view(inTimeline)
	log.SignIn = view(func(row *Row) bool { return row.Kind == capture.KindAuth })
	return log
}

// SetSecrets sets the credentials to mask in future rows.
func (l *Log) SetSecrets(secrets secret.Set) { l.table.secrets.Store(&secrets) }

// Loading reports whether an opened file is still being read, and how much of it has been, from 0 to 1.
func (l *Log) Loading() (fraction float64, loading bool) {
	if !l.loading.Load() {
		return 1, false
	}
	total := l.toLoad.Load()
	if total == 0 {
		return 0, true
	}
	return min(float64(l.read.Load())/float64(total), 1), true
}

// Follow keeps the log up to date until ctx ends, and calls changed after each change. It needs a goroutine of its own.
// Poll is for a file that this process does not write: Follow loads it, and then watches it grow.
func (l *Log) Follow(ctx context.Context, poll bool, changed func()) {
	updates := &throttle{interval: floodInterval, notify: func() {
		l.version.Add(1)
		changed()
	}}
	progressed := func() { updates.changed(l.read.Load()) }
	var tick <-chan time.Time
	if poll {
		updates.interval = loadingInterval
		l.loadFile(ctx, progressed)
		updates.interval = floodInterval
		updates.flush()
		tick = time.After(pollInterval)
	}
	for {
		grown := l.store.Changed()
		l.catchUp(ctx, progressed)
		select {
		case <-ctx.Done():
			return
		case <-grown:
			if l.store.Err() != nil {
				changed()
			}
		case <-updates.pending:
			updates.flush()
		case <-l.wake:
		case <-tick:
			tick = time.After(pollInterval)
			if err := l.store.Refresh(); err != nil {
				l.err.Store(&err)
				changed()
			}
			interrupted := l.store.Interrupted()
			wasInterrupted := l.interrupted.Swap(interrupted)
			if interrupted != wasInterrupted {
				changed()
			}
		}
	}
}

// loadFile reads the records that the store has indexed, so that a first page shows at once, and then the rest.
func (l *Log) loadFile(ctx context.Context, changed func()) {
	l.loading.Store(true)
	defer l.loading.Store(false)
	stamp := l.indexStamp()
	l.catchUp(ctx, changed)
	if err := l.store.Refresh(); err != nil {
		l.err.Store(&err)
	}
	l.toLoad.Store(l.store.Len())
	indexed := stamp != "" && l.store.Len() >= minIndexedRecords
	restored := indexed && l.restore(stamp)
	l.catchUp(ctx, changed)
	if indexed && !restored && ctx.Err() == nil && l.Err() == nil {
		_ = l.table.saveIndex(l.indexPath, stamp, l.read.Load()) // without it, the capture is read again
	}
}

func (l *Log) views() [3]*View { return [...]*View{l.All, l.Exchanges, l.SignIn} }

// catchUp reads what the store has now. A new filter is applied before the next block.
func (l *Log) catchUp(ctx context.Context, changed func()) {
	refilter := func() {
		for _, view := range l.views() {
			for ctx.Err() == nil && view.nextFilter.Load() != nil {
				view.refilter(ctx)
				changed()
			}
		}
	}
	refilter()
	if l.read.Load() == l.store.Len() {
		return
	}
	for block := range readBlocks(l.store, l.read.Load()) {
		l.addBlock(block)
		changed()
		refilter()
		if ctx.Err() != nil {
			return
		}
	}
}

func (l *Log) addBlock(block block) {
	l.read.Store(block.last)
	if block.err != nil {
		l.err.Store(new(block.err))
	}
	l.changed = l.changed[:0]
	for i := range block.entries {
		entry := &block.entries[i]
		l.changed = l.table.add(l.changed, entry)
		for _, view := range l.views() {
			view.matcher.scan(entry.position, entry.Raw)
		}
	}
	slices.Sort(l.changed)
	for indexes := range slices.Chunk(slices.Compact(l.changed), blockRecords) {
		l.updateViews(indexes)
	}
}

// updateViews shows or hides rows in each view.
func (l *Log) updateViews(indexes []int) {
	views := l.views()
	l.passed = l.passed[:0]
	for _, index := range indexes {
		l.row = l.table.rowFields(index)
		for _, view := range views {
			l.passed = append(l.passed, view.passes(view.matcher, index, &l.row, &l.scratch))
		}
	}
	l.table.mu.Lock()
	defer l.table.mu.Unlock()
	for v, view := range views {
		for i, index := range indexes {
			view.shown.set(index, l.passed[i*len(views)+v])
		}
	}
}

// Err says why the capture cannot be read or written, if it cannot.
func (l *Log) Err() error {
	if err := l.store.Err(); err != nil {
		return err
	}
	if err := l.err.Load(); err != nil {
		return *err
	}
	return nil
}

// Interrupted reports whether the program that wrote the capture ended without closing it.
func (l *Log) Interrupted() bool { return l.interrupted.Load() }

// Tallies returns what each listener has done, in the order in which they first ran.
func (l *Log) Tallies() []Tally {
	l.table.mu.Lock()
	defer l.table.mu.Unlock()
	return slices.Clone(l.table.tallies)
}

// Dispatched reports whether the capture has one of some events.
func (l *Log) Dispatched(events []capture.Event) bool {
	l.table.mu.Lock()
	defer l.table.mu.Unlock()
	return slices.ContainsFunc(events, func(event capture.Event) bool { return l.table.dispatched[event] })
}
