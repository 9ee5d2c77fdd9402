package proxy

import (
	"sync"
	"time"

	"mcploupe/core/capture"
)

const (
	// recordDelay gathers records, so that writing them does not compete with each round trip.
	recordDelay = 25 * time.Millisecond
	// maxBacklog bounds the bytes that wait to be recorded. Each entry counts as entryBytes more.
	maxBacklog = 128 << 20
	entryBytes = 256
)

// recorder writes records in order, away from the path that bytes take.
type recorder struct {
	store  *capture.Store
	failed func(error)

	// writing is held while entries are written, and guards what they share.
	writing sync.Mutex
	warned  bool

	mu      sync.Mutex
	backlog []entry
	bytes   int
}

// entry writes records, or else stands for some that found no room.
type entry struct {
	arrived time.Time
	write   func(arrived time.Time)
	lost    int64
}

// later queues the recording of size bytes. It never waits: with no room, there is a gap.
func (r *recorder) later(size int, write func(arrived time.Time)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.backlog) == 0 {
		time.AfterFunc(recordDelay, r.flush)
	}
	switch last := len(r.backlog) - 1; {
	case r.bytes < maxBacklog:
		r.backlog, r.bytes = append(r.backlog, entry{arrived: time.Now(), write: write}), r.bytes+size+entryBytes
	case r.backlog[last].lost > 0:
		r.backlog[last].lost++
	default:
		r.backlog = append(r.backlog, entry{arrived: time.Now(), lost: 1})
	}
}

// now writes what is queued, and then calls write.
func (r *recorder) now(write func()) {
	r.writing.Lock()
	defer r.writing.Unlock()
	r.mu.Lock()
	backlog := r.backlog
	r.backlog, r.bytes = nil, 0
	r.mu.Unlock()
	for _, entry := range backlog {
		if entry.lost > 0 {
			r.store.Append(capture.Record{Time: entry.arrived, Kind: capture.KindGap, Lost: entry.lost, Error: "the traffic came faster than it could be recorded"})
		} else {
			entry.write(entry.arrived)
		}
		r.check()
	}
	write()
	r.check()
}

func (r *recorder) flush() { r.now(func() {}) }

func (r *recorder) check() {
	if r.store == nil || r.warned {
		return
	}
	if err := r.store.Err(); err != nil {
		r.warned = true
		r.failed(err)
	}
}
