package runs

import (
	"context"
	"slices"
	"time"

	"mcploupe/app/connection"
	"mcploupe/app/problem"
	"mcploupe/app/request"
	"mcploupe/app/settings"
	"mcploupe/app/ui"
	"mcploupe/app/variables"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
)

// Runner makes the calls of one server.
type Runner struct {
	// RepeatLast repeats what the user ran last, if the gate lets it. It is nil before the first call.
	RepeatLast func(Gate)
	// Started counts the calls so far.
	Started int
	// Variables are what {{name}} in a request stands for.
	Variables *variables.Set
	// OnSent is called as a run is sent, and OnEnded with its unmasked reply.
	OnSent  func(*Run)
	OnEnded func(*Run, request.Reply)

	ui         *ui.Thread
	connection *connection.Connection
	settings   *settings.Server
	running    []*Run
}

// NewRunner returns a runner for a connection.
func NewRunner(thread *ui.Thread, conn *connection.Connection) *Runner {
	return &Runner{
		Variables:  new(variables.Set),
		OnSent:     func(*Run) {},
		OnEnded:    func(*Run, request.Reply) {},
		ui:         thread,
		connection: conn,
		settings:   conn.Settings,
	}
}

// Newest returns the latest run that is still waiting, or nil.
func (r *Runner) Newest() *Run {
	if len(r.running) == 0 {
		return nil
	}
	return r.running[len(r.running)-1]
}

// Job makes a call, off the UI thread.
type Job func(context.Context, *client.Client, ...client.CallOption) (request.Reply, error)

// start sends a call once the server is connected. Done is called on the UI thread, when the call has ended.
func (r *Runner) start(run *Run, job Job, done func(request.Reply)) {
	r.Started++
	r.running = append(r.running, run)
	giveUp := func(failure *problem.Problem) {
		if run.Waiting {
			run.Waiting = false
			run.Problem = failure
			r.remove(run)
			r.ui.Changed()
		}
	}
	run.cancel = func() { giveUp(problem.NotSent()) }
	r.connection.WhenConnected(func() {
		if run.Waiting {
			r.send(run, job, done)
		}
	}, giveUp)
}

func (r *Runner) remove(run *Run) {
	r.running = slices.DeleteFunc(r.running, func(other *Run) bool { return other == run })
}

func (r *Runner) send(run *Run, job Job, done func(request.Reply)) {
	link := r.connection.Link()
	ctx, cancel := context.WithCancel(link.Context)
	run.cancel = cancel
	run.Waiting = false
	r.OnSent(run)
	r.ui.Go(func() {
		defer cancel()
		began := time.Now()
		reply, err := job(ctx, link.Client, r.callbacks(run)...)
		took := time.Since(began)
		failure := link.Explain(err)
		var result *request.Result
		if err == nil {
			result = reply.Prepare(r.settings.Secrets)
		}
		r.ui.Post(func() {
			run.Took = took
			run.Result = result
			run.Problem = failure
			r.remove(run)
			r.OnEnded(run, reply)
			done(reply)
		})
	})
}

func (r *Runner) callbacks(run *Run) []client.CallOption {
	return []client.CallOption{
		client.OnProgress(func(progress schema.Progress) {
			r.ui.PostLatest(&run.latestProgress, func() { run.Progress = &progress })
		}),
		client.OnTask(func(task schema.Task) {
			r.ui.PostLatest(&run.latestTask, func() { run.Task = &task })
		}),
		client.OnWarning(func(text string) {
			warning := human.Line(r.settings.Secrets.Text(text), 600)
			r.ui.Post(func() { run.Warning = warning })
		}),
		client.OnSent(func(exchange int64) {
			r.ui.Post(func() { run.Exchange = exchange })
		}),
	}
}
