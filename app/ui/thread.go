// Package ui connects background work to the UI thread, without knowing the toolkit.
// The window's model and all its parts belong to that thread.
package ui

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"mcploupe/app/problem"
)

// Frame is the shortest time between two deliveries.
const Frame = 16 * time.Millisecond

// Thread carries work to the UI thread in batches, with at most one batch pending.
type Thread struct {
	// OnChange is called after each batch, so that views can refresh.
	OnChange func()
	// OnError receives the errors given to Report.
	OnError func(*problem.Problem)
	// Status is the latest message given to Announce. It clears itself.
	Status string

	post       func(func())
	ctx        context.Context
	cancel     context.CancelFunc
	background sync.WaitGroup

	mu           sync.Mutex
	queue        []func()
	scheduled    bool
	lastDelivery time.Time
	closed       bool
}

// New returns a Thread that reaches the UI thread through post.
func New(post func(func())) *Thread {
	t := &Thread{post: post, OnChange: func() {}, OnError: func(*problem.Problem) {}}
	t.ctx, t.cancel = context.WithCancel(context.Background())
	return t
}

// Context ends when the Thread is closed.
func (t *Thread) Context() context.Context { return t.ctx }

// Go runs work in the background. Close waits for it.
func (t *Thread) Go(work func()) { t.background.Go(work) }

// Post queues work for the UI thread. It can be called from any goroutine, and never waits.
func (t *Thread) Post(work func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.queue = append(t.queue, work)
	t.schedule()
}

// Changed makes the views refresh. It can be called from any goroutine.
func (t *Thread) Changed() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.schedule()
}

func (t *Thread) schedule() {
	if t.scheduled || t.closed {
		return
	}
	t.scheduled = true
	time.AfterFunc(Frame-time.Since(t.lastDelivery), func() { t.post(t.Deliver) })
}

// After runs work on the UI thread after a delay.
func (t *Thread) After(delay time.Duration, work func()) {
	time.AfterFunc(delay, func() { t.Post(work) })
}

// Deliver runs the queued work now.
func (t *Thread) Deliver() {
	t.mu.Lock()
	queue := t.queue
	closed := t.closed
	t.queue = nil
	t.scheduled = false
	t.lastDelivery = time.Now()
	t.mu.Unlock()
	if closed {
		return
	}
	for _, work := range queue {
		work()
	}
	t.OnChange()
}

// DeliverDuring keeps delivering, on another goroutine, while the UI thread does slow work that does not touch the model.
// So a server's lists load while the window opens, which the "tools" row of make bench needs.
func (t *Thread) DeliverDuring(work func()) {
	done := make(chan struct{})
	var delivering sync.WaitGroup
	delivering.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(Frame):
				t.Deliver()
			}
		}
	})
	work()
	close(done)
	delivering.Wait()
}

// Close stops deliveries, ends the context and waits for all background work.
func (t *Thread) Close() {
	t.mu.Lock()
	t.closed = true
	t.mu.Unlock()
	t.cancel()
	t.background.Wait()
}

// Latest is a slot for work of which only the newest matters, such as showing progress.
type Latest struct {
	work atomic.Pointer[func()]
}

// PostLatest is like Post, but replaces work that still waits in the slot.
func (t *Thread) PostLatest(slot *Latest, work func()) {
	waiting := slot.work.Swap(&work)
	if waiting != nil {
		return
	}
	t.Post(func() {
		newest := *slot.work.Swap(nil)
		newest()
	})
}

// Background runs work off the UI thread, and then calls done on the UI thread.
func Background[T any](t *Thread, work func() T, done func(T)) {
	t.Go(func() {
		result := work()
		t.Post(func() { done(result) })
	})
}

// Try is Background for work that can fail. An error is reported under a title, and done is not called.
func Try[T any](t *Thread, title string, work func() (T, error), done func(T)) {
	t.Go(func() {
		result, err := work()
		t.Post(func() {
			if err != nil {
				t.Report(title, err)
				return
			}
			done(result)
		})
	})
}
