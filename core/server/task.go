package server

import (
	"context"
	"slices"
	"sync"
	"time"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// pollInterval is how often a client is advised to poll a task.
const pollInterval = 500 * time.Millisecond

// task is a call of a tool that outlasts its request.
type task struct {
	server *Server
	id     string
	// number counts the server's tasks from 1, and orders tasks/list.
	number int
	// owner is the session of a task of 2025-11-25. A stateless task has none, and is open to whoever knows its id.
	owner   *peer
	created time.Time
	ttl     time.Duration
	// size is that of the request while the handler runs, and then that of the result. The server's lock guards it.
	size int

	// lifetime ends when the task is removed. Calling stop ends only its handler.
	lifetime context.Context
	stop     context.CancelFunc
	// ended is closed once status, result and failure are final.
	ended chan struct{}
	// relay hands the questions of a session's task to a tasks/result request.
	relay chan relayed

	mu        sync.Mutex
	status    schema.TaskStatus
	message   string
	updated   time.Time
	questions []*openQuestion
	usedKeys  map[string]bool
	result    rawjson.Value
	failure   *jsonrpc.Error
}

// update makes a change unless the task has ended, and notifies the client if the change is visible.
func (t *task) update(change func()) (made bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.running() {
		return false
	}
	oldStatus := t.status
	oldMessage := t.message
	oldQuestions := len(t.questions)
	change()
	switch {
	case !t.running():
		t.questions = nil
		defer close(t.ended)
		defer t.stop()
	case len(t.questions) > 0:
		t.status = schema.TaskInputRequired
	default:
		t.status = schema.TaskWorking
	}
	if oldStatus != t.status || oldMessage != t.message || oldQuestions != len(t.questions) {
		t.updated = time.Now()
		t.announce()
	}
	return true
}

// running must be called with the lock held.
func (t *task) running() bool {
	return t.status == schema.TaskWorking || t.status == schema.TaskInputRequired
}

// announce must be called with the lock held, which keeps the notifications in order.
func (t *task) announce() {
	if t.owner != nil {
		t.owner.subscriber.send(jsonrpc.NewRequest("", schema.NotifyTaskStatus, t.fields().Raw()))
		return
	}
	follows := func(to *subscriber) bool { return slices.Contains(to.tasks, t) }
	t.server.notify(schema.NotifyTask, t.fields().Raw(), follows)
}

func (t *task) cancel() (wasRunning bool) {
	return t.update(func() {
		t.status = schema.TaskCancelled
		t.message = "The client cancelled the task."
	})
}

func (t *task) fail(failure *jsonrpc.Error) {
	t.update(func() {
		t.status = schema.TaskFailed
		t.message = failure.Message
		t.failure = failure
	})
}

func (t *task) complete(result rawjson.Value, isError bool) {
	t.update(func() {
		t.status = schema.TaskCompleted
		t.message = ""
		t.result = result
		if isError && t.owner != nil { // only 2025-11-25 counts a tool's own error as a failure
			t.status = schema.TaskFailed
			t.message = "The tool reported an error."
		}
	})
}

// describe returns the task as tasks/get gives it.
func (t *task) describe() rawjson.Value {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.fields().Raw()
}

// fields must be called with the lock held.
func (t *task) fields() rawjson.Object {
	fields := rawjson.Members(rawjson.MustEncode(schema.Task{ID: t.id, Status: t.status, Message: t.message})).
		With("createdAt", timestamp(t.created)).With("lastUpdatedAt", timestamp(t.updated))
	ttl := rawjson.MustEncode(t.ttl.Milliseconds())
	interval := rawjson.MustEncode(pollInterval.Milliseconds())
	if t.owner != nil {
		return fields.With("ttl", ttl).With("pollInterval", interval)
	}
	fields = fields.With("ttlMs", ttl).With("pollIntervalMs", interval)
	switch t.status {
	case schema.TaskInputRequired:
		var requests rawjson.Object
		for _, question := range t.questions {
			requests = requests.With(question.key, question.request)
		}
		return fields.With("inputRequests", requests.Raw())
	case schema.TaskCompleted:
		return fields.With("result", rawjson.Set(t.result, rawjson.Quote("complete"), "resultType"))
	case schema.TaskFailed:
		return fields.With("error", rawjson.MustEncode(t.failure))
	}
	return fields
}

func timestamp(at time.Time) rawjson.Value {
	return rawjson.Quote(at.UTC().Format("2006-01-02T15:04:05.000Z"))
}

// related marks params or a result as belonging to the task, if there is one.
func (t *task) related(object rawjson.Value) rawjson.Value {
	if t == nil {
		return object
	}
	return rawjson.Set(object, rawjson.Quote(t.id), "_meta", schema.MetaRelatedTask, "taskId")
}

// findTask returns the task with that id, or nil if it is unknown or belongs to another session.
func (c *Call) findTask(id string) *task {
	s := c.peer.server
	s.mu.Lock()
	defer s.mu.Unlock()
	if t := s.tasks[id]; t != nil && t.owner == c.taskOwner() && t.lifetime.Err() == nil {
		return t
	}
	return nil
}

func (c *Call) taskOwner() *peer {
	if c.stateless {
		return nil
	}
	return c.peer
}

func unknownTask(id string) *jsonrpc.Error {
	return invalidParams("The task %.200q is unknown or has expired", id)
}
