package views

import "mcploupe/app/ui"

// derived is something that is computed from the whole log, in the background and once at a time.
type derived[T any] struct {
	ui      *ui.Thread
	compute func() T
	done    func(T)

	version          int
	started, running bool
}

// update computes it again if the log has changed. Call it at every refresh while it is shown.
func (d *derived[T]) update(version int) {
	if d.running || d.started && version == d.version {
		return
	}
	d.version = version
	d.started = true
	d.running = true
	ui.Background(d.ui, d.compute, func(result T) {
		d.running = false
		d.done(result)
	})
}
