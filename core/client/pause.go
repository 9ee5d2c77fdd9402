package client

import (
	"context"
	"sync"
	"time"
)

// clockGroup holds the running timeouts of a connection, so that a breakpoint in the server can stop them.
// It stops them all, because a breakpoint may block the server's whole process. The zero value is ready.
type clockGroup struct {
	mu     sync.Mutex
	clocks map[*clock]bool
	pauses int
}

// add makes a clock follow the group's pauses, until remove.
func (g *clockGroup) add(member *clock) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.clocks == nil {
		g.clocks = map[*clock]bool{}
	}
	g.clocks[member] = true
	if g.pauses > 0 {
		member.pause()
	}
}

func (g *clockGroup) remove(member *clock) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.clocks[member] && g.pauses > 0 {
		member.resume()
	}
	delete(g.clocks, member)
}

// start returns a new clock in the group. Pass it to stop when it is no longer needed.
func (g *clockGroup) start(limit time.Duration) *clock {
	member := startClock(limit)
	g.add(member)
	return member
}

func (g *clockGroup) stop(member *clock) {
	member.pause()
	g.remove(member)
}

// pause stops every clock, including those added later, until each pause has been resumed.
func (g *clockGroup) pause() (resume func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pauses++
	if g.pauses == 1 {
		for member := range g.clocks {
			member.pause()
		}
	}
	return sync.OnceFunc(g.resume)
}

func (g *clockGroup) resume() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pauses--
	if g.pauses == 0 {
		for member := range g.clocks {
			member.resume()
		}
	}
}

// withTimeout is context.WithTimeout, except that the time stands still while the group is paused.
func (g *clockGroup) withTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	member := g.start(limit)
	ctx, cancel := withClock(ctx, member)
	return ctx, func() {
		cancel()
		g.stop(member)
	}
}

// withClock returns a context that ends with a timeoutCause when the clock runs out.
func withClock(parent context.Context, timeout *clock) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	go func() {
		select {
		case limit := <-timeout.expired():
			cancel(timeoutCause(limit))
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}

// WithTimeout limits the calls made with the returned context, as the option Timeout limits one call.
// Unlike context.WithTimeout, it does not count the time that a traced server is paused at a breakpoint.
func (c *Client) WithTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	conn, failure := c.current()
	if failure != nil {
		return context.WithTimeoutCause(ctx, limit, timeoutCause(limit))
	}
	return conn.clocks.withTimeout(ctx, limit)
}

// PauseTimeouts stops the timeouts of the current connection until resume is called, as while a debugger has the server paused.
func (c *Client) PauseTimeouts() (resume func()) {
	conn, failure := c.current()
	if failure != nil {
		return func() {}
	}
	return conn.clocks.pause()
}
