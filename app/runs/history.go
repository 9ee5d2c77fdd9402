package runs

import (
	"context"
	"slices"
	"time"

	"mcploupe/app/problem"
	"mcploupe/app/request"
	"mcploupe/app/ui"
	"mcploupe/app/variables"
	"mcploupe/app/workspace"
	"mcploupe/core/client"
)

// LargeResult is the size above which a result that is not shown is kept on disk only.
const LargeResult = 256 << 10

// History is the recent runs of one item, oldest first. Several may be running.
type History struct {
	All   []*Run
	Shown *Run

	runner *Runner
	// key is the item's key in the workspace, or "" if the runs are not saved.
	key    string
	count  int
	loaded bool
}

// NewHistory returns an empty history. With the key "" its runs are not saved.
func (r *Runner) NewHistory(key string) *History { return &History{runner: r, key: key} }

// Start makes a request, connecting first if needed.
func (h *History) Start(asked workspace.Request) { h.StartUsing(asked, variables.Use{}) }

// StartUsing is Start for a request that was made from variables.
func (h *History) StartUsing(asked workspace.Request, use variables.Use) {
	h.runner.MaskVariables(use.Names)
	if err := CheckNotMasked(asked); err != nil {
		h.Reject("A credential is missing", err)
		return
	}
	job := func(ctx context.Context, server *client.Client, options ...client.CallOption) (request.Reply, error) {
		return request.Do(ctx, server, asked, options...)
	}
	h.start(&Run{Request: asked, Use: use}, job, func(*Run) {})
}

// StartJob is Start for a call that the caller makes itself. Done is not called for a call that is never sent.
func (h *History) StartJob(asked workspace.Request, job Job, done func(*Run)) {
	h.start(&Run{Request: asked}, job, done)
}

func (h *History) start(run *Run, job Job, done func(*Run)) {
	run.Waiting = true
	h.add(run)
	h.runner.start(run, job, func(reply request.Reply) {
		h.save(run, reply.Raw)
		done(run)
	})
}

// Reject adds a run that was not sent, because its input is invalid.
func (h *History) Reject(title string, err error) { h.add(&Run{Problem: problem.Input(title, err)}) }

func (h *History) add(run *Run) {
	h.Load()
	h.count++
	run.Number = h.count
	run.Started = time.Now()
	run.history = h
	h.All = append(h.All, run)
	h.trim()
	h.Show(run)
}

// trim drops the oldest finished runs that are past the limit.
func (h *History) trim() {
	for len(h.All) > workspace.KeptRuns {
		oldest := slices.IndexFunc(h.All, func(run *Run) bool { return !run.Running() })
		if oldest < 0 {
			return
		}
		h.All = slices.Delete(h.All, oldest, oldest+1)
	}
}

// Running returns the run to cancel: the one shown, or else the newest that is running. It may be nil.
func (h *History) Running() *Run {
	if h.Shown != nil && h.Shown.Running() {
		return h.Shown
	}
	for _, run := range slices.Backward(h.All) {
		if run.Running() {
			return run
		}
	}
	return nil
}

// Show shows a run, and reads its result from disk if needed.
func (h *History) Show(run *Run) {
	if h.Shown != nil && h.Shown != run {
		h.Shown.unloadIfLarge()
	}
	h.Shown = run
	if run.Result != nil && run.Result.OnDisk {
		ui.Background(h.runner.ui, run.resultLoader(), func(result *request.Result) { run.Result = result })
	}
	h.runner.ui.Changed()
}

func (r *Run) unloadIfLarge() {
	if r.file != "" && r.Result != nil && r.Result.Size > LargeResult {
		r.Result = &request.Result{Facts: r.Result.Facts, OnDisk: true}
	}
}
