//go:build linux

package main

import "time"

// A process is at rest once it has needed less than half a core for quietFor. That leaves room for a blinking caret.
const (
	quietFor   = 400 * time.Millisecond
	quietSlice = 100 * time.Millisecond
)

// activity follows whether a process is at work.
type activity struct {
	pid               int
	lastBusy, checked time.Time
	busyTime          time.Duration
}

func (a *activity) restart() {
	a.lastBusy = time.Now()
	a.checked = time.Now()
	a.busyTime = busyTime(a.pid)
}

// sample looks at the process, at most once a quietSlice.
func (a *activity) sample() {
	slice := time.Since(a.checked)
	if slice < quietSlice {
		return
	}
	before := a.busyTime
	a.checked = time.Now()
	a.busyTime = busyTime(a.pid)
	if a.busyTime-before > slice/2 {
		a.lastBusy = a.checked
	}
}

func (a *activity) resting() bool { return a.checked.Sub(a.lastBusy) >= quietFor }
