package client

import (
	"sync"
	"time"
)

// maxWithProgress is how long progress can keep a request alive.
const maxWithProgress = 10 * time.Minute

// clock is the timeout of one request. A nil clock never runs out.
type clock struct {
	limit time.Duration
	// out receives the limit that was reached.
	out chan time.Duration

	mu       sync.Mutex
	timer    *time.Timer
	deadline time.Time
	// latest is the furthest that progress can move the deadline.
	latest   time.Time
	pauses   int
	pausedAt time.Time
}

func startClock(limit time.Duration) *clock {
	now := time.Now()
	c := &clock{
		limit:    limit,
		out:      make(chan time.Duration, 1),
		deadline: now.Add(limit),
		latest:   now.Add(max(limit, maxWithProgress)),
	}
	c.timer = time.AfterFunc(limit, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		reached := c.limit
		if c.deadline.Equal(c.latest) {
			reached = max(c.limit, maxWithProgress)
		}
		select {
		case c.out <- reached:
		default:
		}
	})
	return c
}

func (c *clock) expired() <-chan time.Duration {
	if c == nil {
		return nil
	}
	return c.out
}

func (c *clock) locked(change func()) {
	if c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		change()
	}
}

func (c *clock) restart() {
	c.locked(func() {
		now := time.Now()
		if c.pauses > 0 {
			now = c.pausedAt // resume adds the length of the pause
		}
		c.deadline = now.Add(c.limit)
		if c.deadline.After(c.latest) {
			c.deadline = c.latest
		}
		if c.pauses == 0 {
			c.timer.Reset(time.Until(c.deadline))
		}
	})
}

// pause stops the clock until resume has been called as often as pause.
func (c *clock) pause() {
	c.locked(func() {
		c.pauses++
		if c.pauses == 1 {
			c.pausedAt = time.Now()
			c.timer.Stop()
		}
	})
}

func (c *clock) resume() {
	c.locked(func() {
		c.pauses--
		if c.pauses == 0 {
			pausedFor := time.Since(c.pausedAt)
			c.deadline = c.deadline.Add(pausedFor)
			c.latest = c.latest.Add(pausedFor)
			c.timer.Reset(time.Until(c.deadline))
		}
	})
}
