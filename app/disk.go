package app

import (
	"maps"
	"time"
)

// saveDelay is how long after a change the workspace is written, and so the most that a crash can lose.
const saveDelay = 250 * time.Millisecond

// onDisk does work on the workspace in the background, after all that was asked for before.
func onDisk[T any](a *App, work func() T, then func(T)) {
	earlier, done := a.diskIdle, make(chan struct{})
	a.diskIdle = done
	Background(a, func() T {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		return work()
	}, then)
}

// write is onDisk for work whose only news is its failure. A full disk is reported once, not at each key.
func (a *App) write(work func() error) {
	onDisk(a, work, func(err error) {
		if err != nil && !a.writeFailed {
			a.Report("The workspace was not saved as it should be", err)
		}
		a.writeFailed = err != nil
	})
}

// saveSoon gathers the changes of a moment into one write.
func (a *App) saveSoon() {
	if !a.saveDue {
		a.saveDue = true
		a.After(saveDelay, a.saveNow)
	}
}

func (a *App) saveNow() {
	a.saveDue = false
	for _, server := range a.Servers {
		server.save()
	}
	if a.layoutChanged {
		layout := a.Layout
		a.layoutChanged, layout.Splits = false, maps.Clone(layout.Splits)
		a.write(func() error { return a.layoutFile.Save(layout) })
	}
}

// KeepLayout saves Layout, which the window has changed.
func (a *App) KeepLayout() {
	a.layoutChanged = true
	a.saveSoon()
}
