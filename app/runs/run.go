// Package runs makes calls in the background, and keeps the history of each tool, resource and prompt.
package runs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"mcploupe/app/document"
	"mcploupe/app/home"
	"mcploupe/app/problem"
	"mcploupe/app/request"
	"mcploupe/app/ui"
	"mcploupe/app/variables"
	"mcploupe/app/workspace"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
)

// Run is one call, from its start to its result or problem.
type Run struct {
	Number   int
	Request  workspace.Request
	Started  time.Time
	Took     time.Duration
	Progress *schema.Progress
	// Waiting is set until the server is connected.
	Waiting bool
	// Warning quotes a response that may be meant for the call, but does not have its id.
	Warning string
	// Task is set once the call has become a task.
	Task    *schema.Task
	Result  *request.Result
	Problem *problem.Problem
	// Exchange is the call's row in the event log, once it has been sent.
	Exchange int64
	// Use says how Request was made from variables.
	Use variables.Use

	history        *History
	cancel         context.CancelFunc
	latestProgress ui.Latest
	latestTask     ui.Latest
	// file holds the result, once that is saved.
	file string
}

// Running reports whether the run is still waiting for its result.
func (r *Run) Running() bool { return r.Result == nil && r.Problem == nil }

// Cancelled reports whether the user cancelled the run.
func (r *Run) Cancelled() bool { return r.Problem != nil && r.Problem.Kind == client.ErrCancelled }

// Cancel cancels a run that is still waiting.
func (r *Run) Cancel() {
	if r.Running() {
		r.cancel()
	}
}

// CanRepeat reports whether the run has a request. One with invalid arguments has none.
func (r *Run) CanRepeat() bool { return r.Request.Method != "" }

// Repeat makes the same request again, connecting first if needed.
func (r *Run) Repeat() { r.history.StartUsing(r.Request, r.Use) }

// Previous returns the latest earlier run that has a result, or nil.
func (r *Run) Previous() *Run {
	for _, other := range slices.Backward(r.history.All) {
		if other.Number < r.Number && other.Result != nil {
			return other
		}
	}
	return nil
}

// Title tells a run from those of other items.
func (r *Run) Title() string {
	return human.Line(fmt.Sprintf("%s, run %d", cmp.Or(r.Request.Name, r.Request.Method), r.Number), 200)
}

// ServerName names the server that the call went to.
func (r *Run) ServerName() string { return r.history.runner.settings.Name }

// When is the time at which the run started, with the date unless that is today.
func (r *Run) When() string {
	started := r.Started.Local()
	if started.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return started.Format(time.TimeOnly)
	}
	return home.When(started)
}

// CompareWith works out in the background how the result differs from an earlier run's.
func (r *Run) CompareWith(earlier *Run, done func(request.Comparison)) {
	loadBefore := earlier.resultLoader()
	loadAfter := r.resultLoader()
	compare := func() request.Comparison { return request.Compare(loadBefore(), loadAfter()) }
	ui.Background(r.history.runner.ui, compare, done)
}

// resultLoader returns a function that gets the whole result, and can run off the UI thread.
func (r *Run) resultLoader() func() *request.Result {
	result := r.Result
	file := r.file
	secrets := r.history.runner.settings.Secrets
	return func() *request.Result {
		if result == nil || !result.OnDisk {
			return result
		}
		raw, err := workspace.LoadResult(file)
		loaded := request.ParseReply(raw).Prepare(secrets)
		loaded.Facts = result.Facts
		if err != nil {
			loaded.Lost = true
			loaded.Raw = document.Plain("This result is no longer in the history: " + err.Error())
		}
		return loaded
	}
}
