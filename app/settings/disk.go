package settings

import (
	"time"

	"mcploupe/app/ui"
)

// retryDelay is how long after a failed save it is tried again.
const retryDelay = 2 * time.Second

// diskQueue runs work on the workspace in the background, one job at a time and in order.
type diskQueue struct {
	ui *ui.Thread
	// last is closed when the newest job has finished.
	last    chan struct{}
	pending int
	// failing keeps a full disk from being reported at every keystroke.
	failing        bool
	retryScheduled bool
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

// write queues work and reports its failure, after which it calls failed.
func (q *diskQueue) write(work func() error, failed func()) {
	var err error
	q.run(func() { err = work() }, func() {
		if err == nil {
			q.failing = q.failing && q.retryScheduled
			return
		}
		if !q.failing {
			q.ui.Report("Could not save the workspace", err)
		}
		q.failing = true
		failed()
	})
}

// save is write for the settings and the layout. After a failure it sets unsaved again, so that a later Flush retries.
func (s *Store) save(unsaved *bool, work func() error) {
	*unsaved = false
	s.disk.write(work, func() {
		*unsaved = true
		if s.disk.retryScheduled {
			return
		}
		s.disk.retryScheduled = true
		s.ui.After(retryDelay, func() {
			s.disk.retryScheduled = false
			s.Flush()
		})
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
		s.store.disk.write(work, func() {})
	}
}
