//go:build linux

package main

import "time"

// A process is at rest once it has wanted under half a core for quietFor. That leaves room for a blinking caret.
const (
	quietFor   = 400 * time.Millisecond
	quietSlice = 100 * time.Millisecond
)

// activity follows whether a process is at work.
type activity struct {
	pid               int
	lastBusy, checked time.Time
	demand            time.Duration
}

func (a *activity) restart() {
	a.lastBusy, a.checked, a.demand = time.Now(), time.Now(), demand(a.pid)
}

func (a *activity) resting() bool {
	slice := time.Since(a.checked)
	if slice < quietSlice {
		return false
	}
	before := a.demand
	if a.checked, a.demand = time.Now(), demand(a.pid); a.demand-before > slice/2 {
		a.lastBusy = a.checked
	}
	return a.checked.Sub(a.lastBusy) >= quietFor
}
