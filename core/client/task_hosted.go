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

// hostedTask is a question that a server of 2025-11-25 has asked us to answer as a task.
type hostedTask struct {
	id      string
	created time.Time
	cancel  context.CancelFunc
	// done is closed once the rest is set.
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

// concernsHostedTask reports a request from the server that starts a task or asks after one.
func concernsHostedTask(asked jsonrpc.Message) bool {
	if asked.Method == schema.MethodElicit || asked.Method == schema.MethodSample {
		return rawjson.Get(asked.Params, "task") != nil
	}
	return slices.Contains([]string{schema.MethodGetTask, schema.MethodTaskResult, schema.MethodCancelTask}, asked.Method)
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
	case asked.Method == schema.MethodCancelTask && task.over():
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
	maps.DeleteFunc(c.hosted, func(_ string, old *hostedTask) bool { return old.over() && time.Since(old.ended) > hostedFor })
	full := len(c.hosted) >= maxOpenQuestions
	if !full {
		c.hosted[task.id] = task
	}
	c.mu.Unlock()
	announcement := rawjson.Set(nil, task.describe(), "task")
	if full || !c.spawn(func() {
		defer close(task.done)
		defer cancel()
		task.result, task.err = c.handleDuring(ctx, calls, asked)
		if task.ended, task.status = time.Now(), schema.TaskCompleted; ctx.Err() != nil {
			task.status = schema.TaskCancelled
		} else if task.err != nil {
			task.status = schema.TaskFailed
		}
	}) {
		cancel()
		return nil, fmt.Errorf("more than %d tasks are open", maxOpenQuestions)
	}
	return announcement, nil
}

func (t *hostedTask) over() bool {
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
	}{schema.Task{ID: t.id, Status: schema.TaskWorking, Message: "Waiting for the user"}, t.created, t.created, nil}
	if t.over() {
		state.Status, state.Message, state.Updated = t.status, "", t.ended
	}
	return rawjson.MustEncode(state)
}
