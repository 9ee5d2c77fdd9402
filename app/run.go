package app

import (
	"context"
	"slices"
	"time"

	"mcploupe/app/problem"
	"mcploupe/app/workspace"
	"mcploupe/core/client"
	"mcploupe/core/schema"
)

// Run is one call, from its start to its result or problem.
type Run struct {
	Number   int
	Request  workspace.Request
	Started  time.Time
	Took     time.Duration
	Progress *schema.Progress
	// Task is set once the call has become one.
	Task    *schema.Task
	Result  *Result
	Problem *problem.Problem
	// Exchange is its row in the log, once it has been sent.
	Exchange int64

	runs     *Runs
	cancel   context.CancelFunc
	progress latest
	// file has its result, once that is in the history.
	file string
}

// Running reports whether the run is still waiting.
func (r *Run) Running() bool { return r.Result == nil && r.Problem == nil }

// Cancel cancels a run that is still waiting.
func (r *Run) Cancel() {
	if r.Running() {
		r.cancel()
	}
}

// CanRepeat reports whether the run got as far as having a request.
func (r *Run) CanRepeat() bool { return r.Request.Method != "" }

// Repeat makes the same request again, connecting first if need be.
func (r *Run) Repeat() { r.runs.start(r.Request) }

// Runs are the recent runs of one item, oldest first. Several may be running.
type Runs struct {
	All   []*Run
	Shown *Run

	server *Server
	// key is the item's place in the workspace, or "" for runs that are not kept.
	key           string
	count         int
	historyLoaded bool
}

func (r *Runs) add(run *Run) {
	r.LoadHistory()
	r.count++
	run.Number, run.Started, run.runs = r.count, time.Now(), r
	r.All = append(r.All, run)
	r.trim()
	r.Show(run)
}

func (r *Runs) trim() {
	for len(r.All) > workspace.KeptRuns {
		oldest := slices.IndexFunc(r.All, func(run *Run) bool { return !run.Running() })
		if oldest < 0 {
			return
		}
		r.All = slices.Delete(r.All, oldest, oldest+1)
	}
}

func (r *Runs) refuse(title string, err error) { r.add(&Run{Problem: problem.Input(title, err)}) }

// Running returns the run to cancel: the one shown, or else the newest that is running.
func (r *Runs) Running() *Run {
	if r.Shown != nil && r.Shown.Running() {
		return r.Shown
	}
	for _, run := range slices.Backward(r.All) {
		if run.Running() {
			return run
		}
	}
	return nil
}

func (r *Runs) start(request workspace.Request) { r.startJob(request, jobFor(request), func(*Run) {}) }

func (r *Runs) startJob(request workspace.Request, work job, finished func(*Run)) {
	s := r.server
	s.whenConnected(func() {
		current, explain, secrets, mail := s.link, s.explainer(), s.Secrets, &s.app.mail
		ctx, cancel := context.WithCancel(current.ctx)
		run := &Run{Request: request, cancel: cancel}
		r.add(run)
		s.running = append(s.running, run)
		options := []client.CallOption{
			client.OnProgress(func(progress schema.Progress) { mail.putLatest(&run.progress, func() { run.Progress = &progress }) }),
			client.OnTask(func(task schema.Task) { mail.put(func() { run.Task = &task }) }),
			client.OnSent(func(exchange int64) { mail.put(func() { run.Exchange = exchange }) }),
		}
		s.app.running.Go(func() {
			defer cancel()
			began := time.Now()
			answer, err := work(ctx, current.client, options)
			took, failure := time.Since(began), explain(err)
			var result *Result
			if err == nil {
				result = answer.prepare(secrets)
			}
			mail.put(func() {
				run.Took, run.Result, run.Problem = took, result, failure
				s.running = slices.DeleteFunc(s.running, func(other *Run) bool { return other == run })
				r.keep(run, answer.raw)
				finished(run)
			})
		})
	})
	s.app.changed()
}

// NewestRunning returns the latest of the server's runs that is still waiting, or nil.
func (s *Server) NewestRunning() *Run {
	if len(s.running) == 0 {
		return nil
	}
	return s.running[len(s.running)-1]
}
