package app

import (
	"context"
	"slices"
	"strings"
	"time"

	"mcploupe/app/document"
	"mcploupe/app/form"
	"mcploupe/app/output"
	"mcploupe/app/problem"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/rawjson"
)

// keptRuns is how many finished runs an item keeps in memory. The log has them all.
const keptRuns = 10

// Run is one call, from its start to its result or problem.
type Run struct {
	Number   int
	Started  time.Time
	Took     time.Duration
	Progress *schema.Progress
	// Task is set once the call has become one.
	Task    *schema.Task
	Result  *Result
	Problem *problem.Problem
	// Exchange is its row in the log, once it has been sent.
	Exchange int64

	cancel   context.CancelFunc
	again    func()
	progress latest
}

// Result is an answer, ready to be shown.
type Result struct {
	Blocks []output.Block
	// Raw is nil for a notification, and Structured for a result that has none.
	Raw, Structured *document.Document
	Size            int64
	IsError         bool
	// Checked says that it was held against an output schema, and Warnings how it breaks it.
	Checked  bool
	Warnings []string
	// Cache is how long the server says that it stays fresh.
	Cache string

	raw rawjson.Value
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
func (r *Run) CanRepeat() bool { return r.again != nil }

// Repeat makes the same request again, connecting first if need be.
func (r *Run) Repeat() { r.again() }

// Runs are the recent runs of one item, oldest first. Several may be running.
type Runs struct {
	All   []*Run
	Shown *Run
	count int
}

func (r *Runs) add(run *Run) {
	r.count++
	run.Number, run.Started = r.count, time.Now()
	r.All, r.Shown = append(r.All, run), run
	if oldest := slices.IndexFunc(r.All, func(run *Run) bool { return !run.Running() }); len(r.All) > keptRuns && oldest >= 0 {
		r.All = slices.Delete(r.All, oldest, oldest+1)
	}
}

func (r *Runs) refuse(server *Server, title string, err error) {
	r.add(&Run{Problem: problem.Input(title, err)})
	server.app.changed()
}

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

// job makes a request. If that succeeds, finish prepares the answer for showing,
// which is not counted in the time that the request took.
type (
	job    func(context.Context, *client.Client, []client.CallOption) (finish, error)
	finish func(output.Builder) Result
)

func (s *Server) start(runs *Runs, work job) {
	s.whenConnected(func() {
		current, explain, blocks, mail := s.link, s.explainer(), output.Builder{Secrets: s.Secrets}, &s.app.mail
		ctx, cancel := context.WithCancel(current.ctx)
		run := &Run{cancel: cancel, again: func() { s.start(runs, work) }}
		runs.add(run)
		s.running = append(s.running, run)
		options := []client.CallOption{
			client.OnProgress(func(progress schema.Progress) { mail.putLatest(&run.progress, func() { run.Progress = &progress }) }),
			client.OnTask(func(task schema.Task) { mail.put(func() { run.Task = &task }) }),
			client.OnSent(func(exchange int64) { mail.put(func() { run.Exchange = exchange }) }),
		}
		s.app.running.Go(func() {
			defer cancel()
			began := time.Now()
			finish, err := work(ctx, current.client, options)
			took, failure := time.Since(began), explain(err)
			var result *Result
			if err == nil {
				result = prepare(finish(blocks), blocks)
			}
			mail.put(func() {
				run.Took, run.Result, run.Problem = took, result, failure
				s.running = slices.DeleteFunc(s.running, func(other *Run) bool { return other == run })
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

func prepare(result Result, blocks output.Builder) *Result {
	if result.Size = int64(len(result.raw)); result.raw != nil {
		result.Raw, result.raw = document.JSON(blocks.Secrets.Bytes(result.raw)), nil
	}
	for i, warning := range result.Warnings {
		result.Warnings[i] = blocks.Secrets.Text(warning)
	}
	return &result
}

// Send sends any request by hand. Its run joins Sent.
func (s *Server) Send(method, paramsText string) {
	var params rawjson.Value
	if strings.TrimSpace(paramsText) != "" {
		var err error
		if params, err = form.ParseObject(paramsText); err != nil {
			s.Sent.refuse(s, "The params are not a JSON object", err)
			return
		}
	}
	s.start(&s.Sent, func(ctx context.Context, server *client.Client, options []client.CallOption) (finish, error) {
		raw, toolFailed, err := Send(ctx, server, strings.TrimSpace(method), params, options...)
		return func(output.Builder) Result { return Result{raw: raw, IsError: toolFailed} }, err
	})
}
