package client

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// hostedFor is how long the answer to a hosted task is kept.
const hostedFor = 10 * time.Minute

// hostedTask is an elicitation or sampling request that a 2025-11-25 server asked the client to run as a task.
type hostedTask struct {
	id      string
	created time.Time
	cancel  context.CancelFunc
	// done is closed once the fields below it are set.
	done   chan struct{}
	ended  time.Time
	status schema.TaskStatus
	result json.RawMessage
	err    error
}

func (c *Client) hostedTaskCapability() (offer json.RawMessage) {
	if c.settings.elicit != nil {
		offer = rawjson.Set(offer, rawjson.Value(`{}`), "requests", "elicitation", "create")
	}
	if c.settings.sample != nil {
		offer = rawjson.Set(offer, rawjson.Value(`{}`), "requests", "sampling", "createMessage")
	}
	if offer == nil {
		return nil
	}
	return rawjson.Set(offer, rawjson.Value(`{}`), "cancel")
}

// concernsHostedTask reports whether a request from the server starts, polls or cancels a hosted task.
func concernsHostedTask(asked jsonrpc.Message) bool {
	if asked.Method == schema.MethodElicit || asked.Method == schema.MethodSample {
		return rawjson.Get(asked.Params, "task") != nil
	}
	taskMethods := []string{schema.MethodGetTask, schema.MethodTaskResult, schema.MethodCancelTask}
	return slices.Contains(taskMethods, asked.Method)
}

func (c *connection) serveHostedTask(ctx context.Context, calls []*call, asked jsonrpc.Message) (json.RawMessage, error) {
	if !strings.HasPrefix(asked.Method, "tasks/") {
		return c.host(calls, asked)
	}
	c.mu.Lock()
	task := c.hosted[rawjson.Text(rawjson.Get(asked.Params, "taskId"))]
	c.mu.Unlock()
	switch {
	case task == nil:
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "this client has no such task"}
	case asked.Method == schema.MethodGetTask:
		return task.describe(), nil
	case asked.Method == schema.MethodCancelTask && task.finished():
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the task has already ended"}
	case asked.Method == schema.MethodCancelTask:
		task.cancel()
	}
	select {
	case <-task.done:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if asked.Method == schema.MethodCancelTask {
		return task.describe(), nil
	}
	return rawjson.Set(task.result, rawjson.Quote(task.id), "_meta", schema.MetaRelatedTask, "taskId"), task.err
}

func (c *connection) host(calls []*call, asked jsonrpc.Message) (json.RawMessage, error) {
	ctx, cancel := context.WithCancel(c.ctx)
	task := &hostedTask{id: uuid.NewString(), created: time.Now(), cancel: cancel, done: make(chan struct{})}
	c.mu.Lock()
	maps.DeleteFunc(c.hosted, func(_ string, old *hostedTask) bool {
		return old.finished() && time.Since(old.ended) > hostedFor
	})
	full := len(c.hosted) >= maxOpenQuestions
	if !full {
		c.hosted[task.id] = task
	}
	c.mu.Unlock()
	if full {
		cancel()
		return nil, fmt.Errorf("more than %d tasks are open", maxOpenQuestions)
	}
	announcement := rawjson.Set(nil, task.describe(), "task")
	started := c.spawn(func() {
		defer close(task.done)
		defer cancel()
		task.result, task.err = c.handleDuring(ctx, calls, asked)
		task.ended = time.Now()
		switch {
		case ctx.Err() != nil:
			task.status = schema.TaskCancelled
		case task.err != nil:
			task.status = schema.TaskFailed
		default:
			task.status = schema.TaskCompleted
		}
	})
	if !started {
		cancel()
		return nil, context.Cause(c.ctx)
	}
	return announcement, nil
}

func (t *hostedTask) finished() bool {
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

func (t *hostedTask) describe() json.RawMessage {
	state := struct {
		schema.Task `json:",inline"`
		Created     time.Time `json:"createdAt"`
		Updated     time.Time `json:"lastUpdatedAt"`
		TTL         *int64    `json:"ttl"`
	}{
		Task:    schema.Task{ID: t.id, Status: schema.TaskWorking, Message: "Waiting for the user"},
		Created: t.created,
		Updated: t.created,
	}
	if t.finished() {
		state.Status = t.status
		state.Message = ""
		state.Updated = t.ended
	}
	return rawjson.MustEncode(state)
}
