package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
)

const (
	defaultMaxTasks     = 10_000
	defaultMaxTaskBytes = 256 << 20
	defaultTaskLifetime = time.Hour
)

// WithTaskLimits sets how many tasks are kept at once, ended ones included, and how long
// after its start each is stopped and removed. The defaults are 10,000 and an hour.
func WithTaskLimits(count int, lifetime time.Duration) Option {
	return func(s *Server) {
		s.maxTasks = count
		s.taskLifetime = lifetime
	}
}

// runsAsTask is the client's choice on 2025-11-25, and the server's from 2026-07-28 on.
func (c *Call) runsAsTask(tool string, support schema.TaskSupport) (bool, error) {
	allowed := support == schema.TaskOptional || support == schema.TaskRequired
	requested := rawjson.Kind(c.params.Get("task")) == '{'
	switch {
	case c.stateless:
		refusal := c.checkOffersTasks()
		if support == schema.TaskRequired {
			return true, refusal
		}
		return allowed && refusal == nil, nil
	case c.Session().Revision() < schema.Revision20251125:
		return false, nil
	case requested && !allowed:
		return false, methodNotFound("The tool %s does not run as a task", tool)
	case !requested && support == schema.TaskRequired:
		return false, methodNotFound("The tool %s runs only as a task", tool)
	}
	return requested, nil
}

// startTask returns the result that announces a new task. The handler starts after that result is sent.
func (c *Call) startTask(handle ToolHandler) (rawjson.Value, error) {
	s := c.peer.server
	now := time.Now()
	t := &task{
		server:   s,
		id:       uuid.NewString(),
		owner:    c.taskOwner(),
		created:  now,
		updated:  now,
		ttl:      s.taskLifetime,
		status:   schema.TaskWorking,
		ended:    make(chan struct{}),
		relay:    make(chan relayed),
		usedKeys: map[string]bool{},
	}
	parent := s.ctx
	if t.owner != nil {
		parent = t.owner.ctx
		var requestedMS int64
		_ = rawjson.Decode(rawjson.Get(c.params.Get("task"), "ttl"), &requestedMS) // optional
		if requestedMS > 0 && requestedMS < t.ttl.Milliseconds() {
			t.ttl = time.Duration(requestedMS) * time.Millisecond
		}
	}
	lifetime, discard := context.WithTimeout(parent, t.ttl)
	ctx, stop := context.WithCancel(lifetime)
	t.lifetime = lifetime
	t.stop = stop
	if err := s.addTask(t, len(c.params.Raw())); err != nil {
		discard()
		return nil, err
	}
	inTask := &Call{
		peer:      c.peer,
		flow:      c.flow,
		back:      replyPath{ctx: ctx, send: c.peer.subscriber.send},
		stateless: c.stateless,
		params:    c.params,
		arguments: c.arguments,
		answers:   c.answersSoFar(),
		task:      t,
	}
	c.afterReply = func(replied bool) {
		started := false
		if replied {
			started = s.spawn(func() { inTask.runTask(ctx, handle) })
		}
		if !started {
			discard()
		}
	}
	if c.stateless {
		return rawjson.Set(t.describe(), rawjson.Quote("task"), "resultType"), nil
	}
	return rawjson.Set(nil, t.describe(), "task"), nil
}

// addTask keeps a task until its lifetime ends.
func (s *Server) addTask(t *task, size int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.tasks) >= s.maxTasks {
		return fmt.Errorf("the server has reached its limit of %d tasks", s.maxTasks)
	}
	if err := s.setTaskSize(t, size); err != nil {
		return err
	}
	s.tasksMade++
	t.number = s.tasksMade
	s.tasks[t.id] = t
	context.AfterFunc(t.lifetime, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.tasks, t.id)
		s.taskBytes -= t.size
	})
	return nil
}

// resizeTask counts a task's result in place of its request.
func (s *Server) resizeTask(t *task, size int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tasks[t.id] == nil {
		return nil
	}
	return s.setTaskSize(t, size)
}

// setTaskSize must be called with the lock held. A task that does not fit counts as empty.
func (s *Server) setTaskSize(t *task, size int) error {
	s.taskBytes -= t.size
	t.size = 0
	if s.taskBytes+size > s.maxTaskBytes {
		return fmt.Errorf("the server has reached its limit of %d MiB for tasks", s.maxTaskBytes>>20)
	}
	t.size = size
	s.taskBytes += size
	return nil
}

func (c *Call) runTask(ctx context.Context, handle ToolHandler) {
	t := c.task
	var result schema.ToolResult
	var raw rawjson.Value
	err := dispatch.CatchPanic(func() (err error) {
		result, err = handle(ctx, c)
		if err == nil {
			raw, err = rawjson.Encode(result)
		}
		return err
	})
	c.finish()
	if ctx.Err() != nil {
		raw = nil // a task that was stopped keeps no result
	}
	sizeErr := t.server.resizeTask(t, len(raw))
	_, panicked := errors.AsType[*dispatch.Panic](err)
	switch {
	case panicked:
		c.recordTaskPanic(err)
		t.fail(dispatch.ProtocolError(err))
	case errors.Is(t.lifetime.Err(), context.Canceled): // the server or the session has ended
	case t.lifetime.Err() != nil:
		t.fail(unknownTask(t.id))
	case err != nil:
		t.fail(dispatch.ProtocolError(err))
	case sizeErr != nil:
		t.fail(dispatch.ProtocolError(sizeErr))
	default:
		t.complete(raw, result.IsError)
	}
}

// recordTaskPanic puts the panic's text and stack in the capture, since the client gets neither.
func (c *Call) recordTaskPanic(err error) {
	record := dispatch.HandlerRecord(schema.MethodCallTool, c.task.created)
	record.Exchange = c.flow.Exchange
	record.Session = c.Session().ID()
	dispatch.MarkFailed(&record, err)
	seq := c.flow.Record(record)
	dispatch.LogUnrecordedPanic(seq, record)
}
