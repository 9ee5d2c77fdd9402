package server

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// routeSessionTask serves the methods for tasks of 2025-11-25.
func (c *Call) routeSessionTask(ctx context.Context, method string) (rawjson.Value, error) {
	if method == schema.MethodListTasks {
		return c.listTasks()
	}
	t := c.findTask(c.params.Text("taskId"))
	switch {
	case t == nil:
		return nil, unknownTask(c.params.Text("taskId"))
	case method == schema.MethodTaskResult:
		return c.awaitResult(ctx, t)
	case method == schema.MethodCancelTask:
		wasRunning := t.cancel()
		if !wasRunning {
			return nil, invalidParams("The task %q has already ended", t.id)
		}
	}
	return t.describe(), nil
}

// awaitResult carries the task's questions to the client until there is an outcome.
func (c *Call) awaitResult(ctx context.Context, t *task) (rawjson.Value, error) {
	c.flow.Yield()
	for {
		select {
		case question := <-t.relay:
			var err error
			select {
			case err = <-c.back.send(question.raw):
			case <-ctx.Done(): // it is on its way, and must not be sent twice
			}
			question.sent <- err
			if err != nil {
				return nil, err
			}
		case <-t.ended:
			if t.failure != nil {
				return nil, t.failure
			}
			if t.result == nil {
				return nil, invalidParams("The task %q was cancelled, and has no result", t.id)
			}
			return t.related(t.result), nil
		case <-t.lifetime.Done():
			return nil, unknownTask(t.id)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// listTasks uses a task's number as the cursor, so that none is skipped when others expire.
func (c *Call) listTasks() (rawjson.Value, error) {
	after, err := cursor(c.params)
	if err != nil {
		return nil, err
	}
	var own []*task
	s := c.peer.server
	s.mu.Lock()
	for _, t := range s.tasks {
		if t.owner == c.peer && t.number > after && t.lifetime.Err() == nil {
			own = append(own, t)
		}
	}
	s.mu.Unlock()
	slices.SortFunc(own, func(a, b *task) int { return cmp.Compare(a.number, b.number) })
	var listed []rawjson.Value
	for _, t := range own[:min(len(own), pageSize)] {
		listed = append(listed, t.describe())
	}
	result := rawjson.Object{{Name: "tasks", Value: rawjson.Array(listed)}}
	if len(own) > pageSize {
		result = result.With("nextCursor", rawjson.Quote(strconv.Itoa(own[pageSize-1].number)))
	}
	return result.Raw(), nil
}
