package server

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/google/uuid"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

const (
	defaultMaxTasks     = 10_000
	defaultTaskLifetime = time.Hour
)

// WithTaskLimits sets how many tasks are kept at once, ended ones included, and how long
// after its start each is stopped and forgotten. The defaults are 10,000 and an hour.
func WithTaskLimits(count int, lifetime time.Duration) Option {
	return func(s *Server) { s.maxTasks, s.taskLifetime = count, lifetime }
}

// runsAsTask is the client's choice on 2025-11-25, and the server's from 2026-07-28 on.
func (c *Call) runsAsTask(tool string, support schema.TaskSupport) (bool, error) {
	allowed, asked := support == schema.TaskOptional || support == schema.TaskRequired, rawjson.Kind(c.params.Get("task")) == '{'
	switch {
	case c.stateless:
		refusal := c.checkOffersTasks()
		if support == schema.TaskRequired {
			return true, refusal
		}
		return allowed && refusal == nil, nil
	case c.Session().Revision() < schema.Revision20251125:
		return false, nil
	case asked && !allowed:
		return false, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "The tool " + tool + " does not run as a task"}
	case !asked && support == schema.TaskRequired:
		return false, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "The tool " + tool + " runs only as a task"}
	}
	return asked, nil
}

// startTask returns the result that announces a new task, whose handler starts once that has gone.
func (c *Call) startTask(handle ToolHandler) (rawjson.Value, error) {
	s, now := c.peer.server, time.Now()
	t := &task{
		server: s, id: uuid.NewString(), owner: c.taskOwner(), created: now, updated: now, ttl: s.taskLifetime,
		status: schema.TaskWorking, ended: make(chan struct{}), relay: make(chan relayed), usedKeys: map[string]bool{},
	}
	parent := s.ctx
	if t.owner != nil {
		parent = t.owner.ctx
		var wished int64
		if rawjson.Decode(rawjson.Get(c.params.Get("task"), "ttl"), &wished) == nil && wished > 0 && wished < t.ttl.Milliseconds() {
			t.ttl = time.Duration(wished) * time.Millisecond
		}
	}
	kept, forget := context.WithTimeout(parent, t.ttl)
	ctx, stop := context.WithCancel(kept)
	t.kept, t.stop = kept, stop
	if err := s.keep(t); err != nil {
		forget()
		return nil, err
	}
	inTask := &Call{
		peer: c.peer, flow: c.flow, back: route{ctx: ctx, send: c.peer.subscriber.send}, stateless: c.stateless,
		params: c.params, arguments: c.arguments, answers: c.answersSoFar(), task: t,
	}
	c.afterReply = func(replied bool) {
		if !replied || !s.spawn(func() { inTask.runTask(ctx, handle) }) {
			forget()
		}
	}
	if c.stateless {
		return rawjson.Set(t.describe(), rawjson.Quote("task"), "resultType"), nil
	}
	return rawjson.Set(nil, t.describe(), "task"), nil
}

func (s *Server) keep(t *task) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.tasks) >= s.maxTasks {
		return fmt.Errorf("the server has its limit of %d tasks", s.maxTasks)
	}
	s.tasksMade++
	t.number, s.tasks[t.id] = s.tasksMade, t
	context.AfterFunc(t.kept, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.tasks, t.id)
	})
	return nil
}

func (c *Call) runTask(ctx context.Context, handle ToolHandler) {
	t := c.task
	defer func() {
		if value := recover(); value != nil {
			c.finish()
			c.flow.Record(capture.Record{
				Kind: capture.KindHandler, Exchange: c.flow.Exchange, Session: c.Session().ID(), Method: schema.MethodCallTool,
				DurationNS: new(int64(time.Since(t.created))), Outcome: capture.OutcomeFailed, Error: fmt.Sprint("panic: ", value), Stack: string(debug.Stack()),
			})
			t.fail(&jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "Internal error"}) // its text may hold anything
		}
	}()
	result, err := handle(ctx, c)
	c.finish()
	var raw rawjson.Value
	if err == nil {
		raw, err = rawjson.Encode(result)
	}
	chosen, isChosen := errors.AsType[*jsonrpc.Error](err)
	switch {
	case errors.Is(t.kept.Err(), context.Canceled): // the server or the session has ended, so nobody is left to tell
	case t.kept.Err() != nil:
		t.fail(unknownTask(t.id))
	case isChosen && (chosen.Data == nil || rawjson.Valid(chosen.Data)):
		t.fail(chosen)
	case err != nil:
		t.fail(&jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()})
	default:
		t.complete(raw, result.IsError)
	}
}
