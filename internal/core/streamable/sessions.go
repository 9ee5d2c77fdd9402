package streamable

import (
	"sync"
	"time"
)

// Sessions holds a limited number of sessions by id, and expires those with no open request.
// It is safe for concurrent use.
type Sessions[S comparable] struct {
	Limit       int
	IdleTimeout time.Duration
	// Expire is called, on its own goroutine, with a session that was removed for being idle.
	Expire func(S)

	mu   sync.Mutex
	byID map[string]*entry[S]
}

type entry[S comparable] struct {
	session      S
	openRequests int
	// idle runs while no request is open.
	idle *time.Timer
}

// Full reports whether Add would refuse.
func (t *Sessions[S]) Full() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.byID) >= t.Limit
}

// Add adds and acquires a session, unless the limit is reached.
func (t *Sessions[S]) Add(id string, session S) (release func(), ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.byID) >= t.Limit {
		return nil, false
	}
	if t.byID == nil {
		t.byID = map[string]*entry[S]{}
	}
	added := &entry[S]{session: session, openRequests: 1}
	t.byID[id] = added
	return func() { t.release(id, added) }, true
}

// Acquire returns a session, which cannot expire until release is called. For an unknown id it returns the zero S.
func (t *Sessions[S]) Acquire(id string) (session S, release func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	found := t.byID[id]
	if found == nil {
		return session, func() {}
	}
	found.openRequests++
	found.stopTimer()
	return found.session, func() { t.release(id, found) }
}

func (t *Sessions[S]) release(id string, e *entry[S]) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e.openRequests--
	if e.openRequests == 0 && t.byID[id] == e {
		e.idle = time.AfterFunc(t.IdleTimeout, func() {
			t.Remove(id, e.session)
			t.Expire(e.session)
		})
	}
}

// Remove removes a session, unless another has taken over its id.
func (t *Sessions[S]) Remove(id string, session S) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if found := t.byID[id]; found != nil && found.session == session {
		found.stopTimer()
		delete(t.byID, id)
	}
}

// All returns the sessions in no particular order.
func (t *Sessions[S]) All() (sessions []S) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range t.byID {
		sessions = append(sessions, e.session)
	}
	return sessions
}

func (e *entry[S]) stopTimer() {
	if e.idle != nil {
		e.idle.Stop()
	}
}
