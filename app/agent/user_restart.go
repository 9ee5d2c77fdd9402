package agent

import (
	"context"
	"sync"
	"sync/atomic"

	"mcploupe/app/listing"
)

// userRestarts runs the restarts that the user asks for in the window, one at a time.
type userRestarts struct {
	// untold says that the agent has yet to hear of one.
	untold  atomic.Bool
	running sync.WaitGroup

	mu sync.Mutex
	// cancel is set while one is under way.
	cancel  context.CancelFunc
	stopped bool
}

func (u *userRestarts) start(restart func(context.Context)) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.stopped || u.cancel != nil {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	u.cancel = cancel
	u.running.Go(func() {
		defer cancel()
		restart(ctx)
		u.mu.Lock()
		defer u.mu.Unlock()
		u.cancel = nil
	})
}

func (u *userRestarts) stop() {
	u.mu.Lock()
	u.stopped = true
	if u.cancel != nil {
		u.cancel()
	}
	u.mu.Unlock()
	u.running.Wait()
}

// restartForUser leaves the catalog as it is, so that the agent's own restart still reports every change.
func (s *session) restartForUser() {
	s.userRestarts.start(func(ctx context.Context) {
		unlock, err := s.lock(ctx)
		if err != nil {
			return
		}
		defer unlock()
		s.userRestarts.untold.Store(true)
		if err := s.start(ctx); err == nil {
			_, _ = fetchEntries(ctx, s.client, listing.Tool) // the client needs the schemas; the log shows a failure
		}
	})
}
