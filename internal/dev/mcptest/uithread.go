package mcptest

import (
	"testing"
	"time"
)

// UIThread replaces the toolkit's thread: what is posted runs on the test's goroutine.
type UIThread chan func()

// NewUIThread returns an empty queue.
func NewUIThread() UIThread { return make(UIThread, 1024) }

// Post queues work.
func (u UIThread) Post(work func()) { u <- work }

// Until runs what is posted until a condition holds.
func (u UIThread) Until(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.After(30 * time.Second); !condition(); {
		select {
		case work := <-u:
			work()
		case <-time.After(20 * time.Millisecond):
		case <-deadline:
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
