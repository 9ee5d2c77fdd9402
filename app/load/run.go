package load

import (
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

const (
	progressInterval = 250 * time.Millisecond
	// maxUnsentGroups bounds the work of counting the calls that were never sent.
	maxUnsentGroups = 10_000
)

type run struct {
	plan   Plan
	server *client.Client
	params rawjson.Value
	start  time.Time
	// next is the number of the first call that no worker has taken.
	next  atomic.Int64
	tally *tally
	// abort ends the run with a failure after which no call can succeed.
	abort context.CancelCauseFunc
}

// Run runs a plan on a connected client, and calls progress with the figures so far a few times a second.
// If ctx ends or the server is lost, it returns the figures so far with the reason.
func Run(ctx context.Context, server *client.Client, plan Plan, progress func(Report)) (Report, error) {
	running, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	params := rawjson.Object{
		{Name: "name", Value: rawjson.Quote(plan.Tool)},
		{Name: "arguments", Value: rawjson.Members(rawjson.Compact(plan.Arguments)).Raw()},
	}
	r := &run{plan: plan, server: server, params: params.Raw(), start: time.Now(), tally: newTally(), abort: abort}
	var workers sync.WaitGroup
	for range plan.Concurrency {
		workers.Go(func() { r.work(running) })
	}
	ended := make(chan struct{})
	go func() {
		workers.Wait()
		close(ended)
	}()

	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			progress(r.tally.report(r.elapsed()))
		case <-ended:
			elapsed := r.elapsed()
			r.countUnsent(elapsed)
			return r.tally.report(elapsed), context.Cause(running)
		}
	}
}

func (r *run) elapsed() time.Duration { return time.Since(r.start) }

func (r *run) isOver(at time.Duration) bool { return r.plan.Duration > 0 && at >= r.plan.Duration }

// dueAt is when the rate schedules a call.
func (r *run) dueAt(number int64) time.Duration {
	return time.Duration(float64(number) * float64(time.Second) / r.plan.Rate)
}

// work makes one call after another. Latency counts from when a call was due, however late a worker takes it.
func (r *run) work(ctx context.Context) {
	for ctx.Err() == nil {
		due := r.elapsed()
		if r.isOver(due) {
			return
		}
		number := r.next.Add(1) - 1
		if r.plan.Calls > 0 && number >= int64(r.plan.Calls) {
			return
		}
		if r.plan.Rate > 0 {
			due = r.dueAt(number)
			r.waitUntil(ctx, due)
		}
		if r.isOver(due) {
			return
		}
		r.call(ctx, due)
	}
}

// waitUntil waits no longer than the run lasts.
func (r *run) waitUntil(ctx context.Context, at time.Duration) {
	if r.isOver(at) {
		at = r.plan.Duration
	}
	wait := at - r.elapsed()
	if wait <= 0 {
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(wait):
	}
}

func (r *run) call(ctx context.Context, due time.Duration) {
	if ctx.Err() != nil {
		r.countInterrupted(due)
		return
	}
	// Unlike CallTool, Send neither decodes nor validates the result, which would count as the server's time.
	result, err := r.server.Send(ctx, schema.MethodCallTool, r.params)
	latency := r.elapsed() - due
	if errors.Is(err, client.ErrCancelled) && ctx.Err() != nil {
		r.countInterrupted(due)
		return
	}
	r.tally.addCall(due, latency, classify(result, err))
	if err != nil && endsRun(err, r.server.Server().SSE) {
		r.abort(err)
	}
}

// countInterrupted adds a call that a worker had taken when the run was cut short, if it was due by then.
func (r *run) countInterrupted(due time.Duration) {
	if waited := r.elapsed() - due; r.plan.Rate > 0 && waited > 0 {
		r.tally.addUnfinished(due, waited, 1)
	}
}

// countUnsent adds the calls that were due but found no free worker, with the time that they waited until the end.
func (r *run) countUnsent(end time.Duration) {
	if r.plan.Rate == 0 {
		return
	}
	scheduled := end
	if r.isOver(end) {
		scheduled = r.plan.Duration
	}
	dueCalls := int64(math.Ceil(float64(scheduled) * r.plan.Rate / float64(time.Second)))
	if r.plan.Calls > 0 {
		dueCalls = min(dueCalls, int64(r.plan.Calls))
	}
	first := r.next.Load()
	group := max(1, (dueCalls-first)/maxUnsentGroups)
	for number := first; number < dueCalls; number += group {
		due := r.dueAt(number)
		r.tally.addUnfinished(due, end-due, int(min(group, dueCalls-number)))
	}
}
