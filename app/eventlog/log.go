package eventlog

import (
	"context"
	"slices"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/secret"
)

// pollInterval is how often a capture that another process writes is looked at.
const pollInterval = 100 * time.Millisecond

// Log follows a capture and keeps its rows. All the reading is done by Follow,
// so that no other method waits for the disk.
type Log struct {
	// All has every row, for the event log. Exchanges has those of the timeline,
	// and SignIn the steps of authorization.
	All, Exchanges, SignIn *View

	store *capture.Store
	wake  chan struct{}
	read  int64

	mu    sync.Mutex
	table Table
	err   error
}

// New returns the log of a capture, which is empty until it is followed.
func New(store *capture.Store) *Log {
	log := &Log{store: store, wake: make(chan struct{}, 1)}
	log.All = &View{log: log, takes: func(Row) bool { return true }}
	log.Exchanges = &View{log: log, takes: Row.inTimeline}
	log.SignIn = &View{log: log, takes: func(row Row) bool { return row.Kind == capture.KindAuth }}
	return log
}

// SetSecrets names the credentials to mask in the rows to come.
func (l *Log) SetSecrets(secrets secret.Set) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.table.Secrets = secrets
}

// Follow keeps the log up to date until ctx ends, and calls changed after each
// step. With poll it also sees what another process adds to the file.
func (l *Log) Follow(ctx context.Context, poll bool, changed func()) {
	var tick <-chan time.Time
	if poll {
		tick = time.Tick(pollInterval)
	}
	for {
		grown := l.store.Changed()
		for ctx.Err() == nil && (l.All.refilter(ctx) || l.Exchanges.refilter(ctx) || l.readNext()) {
			changed()
		}
		select {
		case <-ctx.Done():
			return
		case <-grown:
			changed() // it may be a write that failed
		case <-l.wake:
		case <-tick:
			if err := l.store.Refresh(); err != nil {
				l.fail(err)
				changed()
			}
		}
	}
}

func (l *Log) fail(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.err = err
}

func (l *Log) readNext() bool {
	if l.read >= l.store.Len() {
		return false
	}
	l.read++
	entry, err := Read(l.store, l.read)
	if err != nil {
		l.fail(err)
		return true
	}
	l.mu.Lock()
	changed := l.table.Add(entry)
	l.mu.Unlock()
	for _, index := range changed {
		l.All.place(index)
		l.Exchanges.place(index)
		l.SignIn.place(index)
	}
	return true
}

// Err says why the capture cannot be read or written, if it cannot.
func (l *Log) Err() error {
	if err := l.store.Err(); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

// Tallies returns what each listener has done, in the order in which they first ran.
func (l *Log) Tallies() []Tally {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.table.tallies)
}

// Burst returns the stretch of time in which a request and all that overlap it
// lie. Its end is zero while one of them is still open.
func (l *Log) Burst(row Row) (start, end time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if row.burst == 0 {
		return row.Time, row.Time
	}
	burst := l.table.bursts[row.burst-1]
	if row.burst == len(l.table.bursts) && len(l.table.open) > 0 {
		return burst.start, time.Time{}
	}
	return burst.start, burst.end
}
