package app

import (
	"sync"
	"sync/atomic"
	"time"
)

// frame is the least time between two deliveries.
const frame = 16 * time.Millisecond

// mailbox carries work to the UI thread in batches, with at most one pending.
type mailbox struct {
	post      func(func())
	delivered func()

	mu        sync.Mutex
	queue     []func()
	scheduled bool
	last      time.Time
	closed    bool
}

// put queues work, which may be nil to have the views look again. It never waits.
func (m *mailbox) put(work func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if work != nil {
		m.queue = append(m.queue, work)
	}
	if !m.scheduled && !m.closed {
		m.scheduled = true
		time.AfterFunc(frame-time.Since(m.last), func() { m.post(m.deliver) })
	}
}

func (m *mailbox) deliver() {
	m.mu.Lock()
	queue, closed := m.queue, m.closed
	m.queue, m.scheduled, m.last = nil, false, time.Now()
	m.mu.Unlock()
	if closed {
		return
	}
	for _, work := range queue {
		work()
	}
	m.delivered()
}

func (m *mailbox) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = true
}

// latest is a place for work of which only the newest matters, such as showing progress.
type latest struct {
	work atomic.Pointer[func()]
}

func (m *mailbox) putLatest(place *latest, work func()) {
	if place.work.Swap(&work) == nil {
		m.put(func() { (*place.work.Swap(nil))() })
	}
}
