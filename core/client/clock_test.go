package client

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestClock(t *testing.T) {
	cases := map[string]struct {
		meanwhile func(*clock)
		runsFor   time.Duration
		reports   time.Duration
	}{
		"runs out": {func(*clock) {}, 2 * time.Minute, 2 * time.Minute},
		"progress restarts it": {func(c *clock) {
			time.Sleep(time.Minute)
			c.restart()
		}, 3 * time.Minute, 2 * time.Minute},
		"but not past ten minutes": {func(c *clock) {
			for range 9 {
				time.Sleep(time.Minute)
				c.restart()
			}
		}, 10 * time.Minute, 10 * time.Minute},
		"progress during a pause counts": {func(c *clock) {
			time.Sleep(time.Minute)
			c.pause()
			time.Sleep(time.Hour)
			c.restart()
			c.resume()
		}, time.Hour + 3*time.Minute, 2 * time.Minute},
		"stands still until the last question is answered": {func(c *clock) {
			time.Sleep(time.Minute)
			c.pause()
			c.pause()
			c.resume()
			time.Sleep(time.Hour)
			c.resume()
		}, time.Hour + 2*time.Minute, 2 * time.Minute},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				began, clock := time.Now(), startClock(2*time.Minute)
				c.meanwhile(clock)
				if limit := <-clock.expired(); limit != c.reports || time.Since(began) != c.runsFor {
					t.Errorf("ran for %s and reported %s, want %s and %s", time.Since(began), limit, c.runsFor, c.reports)
				}
			})
		})
	}
}
