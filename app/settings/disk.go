package settings

import "mcploupe/app/ui"

// diskQueue runs work on the workspace in the background, one job at a time and in order.
type diskQueue struct {
	ui *ui.Thread
	// last is closed when the newest job has finished.
	last    chan struct{}
	pending int
	// failing keeps a full disk from being reported at every keystroke.
	failing bool
}

// run queues work, and afterwards calls done on the UI thread.
func (q *diskQueue) run(work, done func()) {
	previous := q.last
	finished := make(chan struct{})
	q.last = finished
	q.pending++
	q.ui.Go(func() {
		defer close(finished)
		if previous != nil {
			<-previous
		}
		work()
		q.ui.Post(func() {
			q.pending--
			done()
		})
	})
}

func (q *diskQueue) write(work func() error) {
	var err error
	q.run(func() { err = work() }, func() {
		if err != nil && !q.failing {
			q.ui.Report("Could not save the workspace", err)
		}
		q.failing = err != nil
	})
}

// Read runs work in the background after all earlier writes, and then calls done on the UI thread.
func Read[T any](s *Server, work func() (T, error), done func(T, error)) {
	var result T
	var err error
	s.store.disk.run(func() { result, err = work() }, func() { done(result, err) })
}

// Write runs work on the server's folder in the background, and reports a failure.
func (s *Server) Write(work func() error) {
	if !s.removed {
		s.store.disk.write(work)
	}
}
