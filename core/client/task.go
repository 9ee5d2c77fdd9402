package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// The interval at which a task is polled: the default, and the bounds on what a server may ask for.
const (
	defaultPoll = 500 * time.Millisecond
	minPoll     = 20 * time.Millisecond
	maxPoll     = time.Hour
)

// AsTask lets a tool run as a task. The call watches the task until it ends and
// returns its result; cancelling the call cancels the task. A listed tool that
// requires a task gets one without this option.
func AsTask() CallOption { return func(s *callSettings) { s.asTask = true } }

// OnTask sets a callback for the status of a call's task, each time that it is polled.
func OnTask(callback func(schema.Task)) CallOption {
	return func(s *callSettings) { s.onTask = callback }
}

// OffersTasks reports whether the server can run tools as tasks.
func (s Server) OffersTasks() bool {
	if s.Revision.Stateless() {
		return rawjson.Get(s.Raw, "capabilities", "extensions", schema.ExtensionTasks) != nil
	}
	return rawjson.Get(s.Raw, "capabilities", "tasks", "requests", "tools", "call") != nil
}

// withTask marks a request as a task, if the caller or the tool asks for one.
func (c *connection) withTask(asked request) request {
	if asked.method != schema.MethodCallTool || asked.params.Has("task") {
		asked.asTask = false // a caller who put "task" in the params polls it too
		return asked
	}
	asked.asTask = asked.asTask || c.tool(asked.params.Text("name")).needsTask
	if asked.asTask && !asked.revision.Stateless() {
		asked.params = asked.params.With("task", rawjson.Value(`{}`))
	}
	return asked
}

// taskState is a task's status, with the members of both 2025-11-25 and 2026-07-28.
type taskState struct {
	schema.Task   `json:",inline"`
	PollMS        float64         `json:"pollIntervalMs"`
	OldPollMS     float64         `json:"pollInterval"`
	InputRequests json.RawMessage `json:"inputRequests"`
	Result        json.RawMessage `json:"result"`
	Error         *jsonrpc.Error  `json:"error"`
}

func (s taskState) pollInterval() time.Duration {
	milliseconds := min(cmp.Or(s.PollMS, s.OldPollMS), float64(maxPoll.Milliseconds()))
	interval := time.Duration(milliseconds) * time.Millisecond
	return max(cmp.Or(interval, defaultPoll), minPoll)
}

// watcher follows one task.
type watcher struct {
	conn  *connection
	asked request
	id    string
	// answered has the keys of the input requests that were answered, so that the user is not asked twice.
	answered map[string]bool
}

// followTask returns the result of the task that an answer announces, or else that answer.
func (c *connection) followTask(ctx context.Context, asked request, answer reply) (reply, *Error) {
	if !asked.asTask {
		return answer, nil
	}
	announced := rawjson.Get(answer.result, "task")
	if asked.revision.Stateless() && rawjson.Text(rawjson.Get(answer.result, "resultType")) == "task" {
		announced = answer.result
	}
	if announced == nil {
		return answer, nil
	}
	w := watcher{conn: c, asked: asked, id: rawjson.Text(rawjson.Get(announced, "taskId")), answered: map[string]bool{}}
	if w.id == "" {
		return answer, answer.malformed(errors.New("its task has no taskId"))
	}
	answer.result = announced
	answer, failure := w.watch(ctx, answer)
	if failure != nil && (ctx.Err() != nil || failure.Kind == ErrRuntime) {
		cancelCtx, cancel := context.WithTimeout(context.Background(), cancelWait)
		defer cancel()
		_, _ = w.send(cancelCtx, schema.MethodCancelTask, nil) // the log shows a failure
	}
	return answer, failure
}

func (w watcher) send(ctx context.Context, method string, more rawjson.Object) (reply, *Error) {
	params := more.With("taskId", rawjson.Quote(w.id))
	return w.conn.rounds(ctx, request{method: method, revision: w.asked.revision, params: params})
}

func (w watcher) watch(ctx context.Context, latest reply) (_ reply, failure *Error) {
	for polled := false; ; polled = true {
		var state taskState
		if err := rawjson.Decode(latest.result, &state); err != nil {
			return latest, latest.malformed(err)
		}
		if w.asked.onTask != nil {
			w.asked.onTask(state.Task)
		}
		switch {
		case state.Status == schema.TaskWorking:
		case state.Status == schema.TaskCancelled:
			return latest, latest.withRecords(w.ended("was cancelled on the server", state))
		case !w.asked.revision.Stateless():
			// tasks/result waits for the task to end, and the server sends its requests for input meanwhile.
			return w.send(ctx, schema.MethodTaskResult, nil)
		case !polled: // only tasks/get has the details, so poll at once
			state.PollMS = 1
		case state.Status != schema.TaskInputRequired:
			return w.outcome(latest, state)
		default:
			if failure := w.answer(ctx, state.InputRequests); failure != nil {
				return latest, latest.withRecords(failure)
			}
		}
		select {
		case <-time.After(state.pollInterval()):
		case <-ctx.Done():
			return latest, latest.withRecords(interrupted(ctx, w.asked.label()))
		case <-w.conn.ctx.Done():
			return latest, explain(w.asked.label(), 0, context.Cause(w.conn.ctx))
		}
		latest, failure = w.send(ctx, schema.MethodGetTask, nil)
		if failure != nil {
			return latest, failure
		}
	}
}

func (w watcher) outcome(latest reply, state taskState) (reply, *Error) {
	switch {
	case state.Error != nil:
		return latest, latest.withRecords(refused(w.asked.label(), state.Error))
	case state.Status == schema.TaskFailed:
		return latest, latest.withRecords(w.ended("failed", state))
	case state.Status != schema.TaskCompleted || rawjson.Kind(state.Result) != '{':
		return latest, latest.malformed(fmt.Errorf("the task is %.80q and has no result", state.Status))
	}
	latest.result = state.Result
	return latest, nil
}

func (w watcher) ended(how string, state taskState) *Error {
	return &Error{
		Kind:    ErrRequest,
		Summary: "The task of " + w.asked.label() + " " + how,
		Detail:  human.Sentence(human.Cut(state.Message, maxQuoted)),
		Hint:    "Check the server's log.",
	}
}

func (w watcher) answer(ctx context.Context, requests json.RawMessage) *Error {
	fresh := slices.DeleteFunc(rawjson.Members(requests), func(question rawjson.Member) bool {
		return w.answered[question.Name]
	})
	if len(fresh) == 0 {
		return nil
	}
	for _, question := range fresh {
		w.answered[question.Name] = true
	}
	responses, failure := w.conn.gatherInput(ctx, w.asked.label(), fresh.Raw())
	if failure == nil {
		_, failure = w.send(ctx, schema.MethodUpdateTask, rawjson.Object{{Name: "inputResponses", Value: responses}})
	}
	return failure
}
