package ui

import (
	"context"
	"sync"
)

// Restartable is a slot for background work of which only the newest matters, such as a search as it is typed.
type Restartable struct {
	cancel context.CancelFunc
	// running keeps stale work from piling up on the processors.
	running sync.Mutex
}

// Cancel ends the context of the work in the slot, and drops its result.
func (r *Restartable) Cancel() {
	if r.cancel != nil {
		r.cancel()
	}
}

// Restart is like Background, but cancels the earlier work in the slot, and starts once that has ended.
func Restart[T any](t *Thread, slot *Restartable, work func(context.Context) T, done func(T)) {
	slot.Cancel()
	ctx, cancel := context.WithCancel(t.ctx)
	slot.cancel = cancel
	t.Go(func() {
		slot.running.Lock()
		defer slot.running.Unlock()
		if ctx.Err() != nil {
			return
		}
		result := work(ctx)
		t.Post(func() {
			defer cancel()
			if ctx.Err() == nil {
				done(result)
			}
		})
	})
}
