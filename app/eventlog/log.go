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
const pollInterval = 250 * time.Millisecond

// Log follows a capture and keeps the rows that pass a filter. All the reading
// is done by Follow, so that its other methods never wait for the disk.
type Log struct {
	store *capture.Store
	wake  chan struct{}

	mu      sync.Mutex
	table   Table
	shown   []int
	wanted  *Filter
	version int
	err     error

	// Only Follow touches these.
	filter Filter
	read   int64
}

// New returns the log of a capture, which is empty until it is followed.
func New(store *capture.Store) *Log { return &Log{store: store, wake: make(chan struct{}, 1)} }

// SetFilter has the rows chosen anew, in the background.
func (l *Log) SetFilter(filter Filter) {
	l.mu.Lock()
	l.wanted = &filter
	l.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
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
		for ctx.Err() == nil && (l.refilter(ctx) || l.readNext()) {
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
		l.place(index, l.filter.Match(l.table.Rows[index], l.store))
	}
	return true
}

func (l *Log) place(index int, passes bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.version++
	if at, present := slices.BinarySearch(l.shown, index); passes && !present {
		l.shown = slices.Insert(l.shown, at, index)
	} else if !passes && present {
		l.shown = slices.Delete(l.shown, at, at+1)
	}
}

func (l *Log) refilter(ctx context.Context) bool {
	l.mu.Lock()
	wanted := l.wanted
	l.mu.Unlock()
	if wanted == nil {
		return false
	}
	var shown []int
	for index, row := range l.table.Rows {
		if index%1024 == 0 && (ctx.Err() != nil || l.superseded(wanted)) {
			return true
		}
		if wanted.Match(row, l.store) {
			shown = append(shown, index)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.wanted == wanted {
		l.filter, l.shown, l.wanted = *wanted, shown, nil
		l.version++
	}
	return true
}

func (l *Log) superseded(filter *Filter) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.wanted != filter
}

// State is the log at one moment.
type State struct {
	// Version changes whenever a row does.
	Version      int
	Shown, Total int
	// LastRequest is the exchange of the newest request to the server, or 0.
	LastRequest int64
	// Err says why the capture cannot be read or written.
	Err error
}

// State returns how the log stands.
func (l *Log) State() State {
	writeErr := l.store.Err()
	l.mu.Lock()
	defer l.mu.Unlock()
	if writeErr == nil {
		writeErr = l.err
	}
	return State{l.version, len(l.shown), len(l.table.Rows), l.table.lastRequest, writeErr}
}

// Row returns the row shown at an index, if there still is one.
func (l *Log) Row(index int) (Row, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if index < 0 || index >= len(l.shown) {
		return Row{}, false
	}
	return l.table.Rows[l.shown[index]], true
}

// Locate returns the row that an exchange began, and where it is shown or else -1.
func (l *Log) Locate(exchange int64) (row Row, index int, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	at, ok := l.table.Find(exchange)
	if !ok {
		return Row{}, -1, false
	}
	index, shown := slices.BinarySearch(l.shown, at)
	if !shown {
		index = -1
	}
	return l.table.Rows[at], index, true
}
