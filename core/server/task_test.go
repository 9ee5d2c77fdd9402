package server_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/core/server/demo"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

// start calls a tool as a task, and returns the params that name the task.
func (c *talker) start(tool string) (task string) {
	c.t.Helper()
	created := c.result(schema.MethodCallTool, `{"name":"`+tool+`","task":{}}`)
	if !c.modern {
		created = at(created, "task")
	}
	mcptest.Equal(c.t, "first status", at(created, "status"), "working")
	return fmt.Sprintf(`{"taskId":%q}`, at(created, "taskId"))
}

func (c *talker) await(task string, status schema.TaskStatus) (described string) {
	c.t.Helper()
	mcptest.Eventually(c.t, "the status "+string(status), func() bool {
		described = c.result(schema.MethodGetTask, task)
		return at(described, "status") == string(status)
	})
	return described
}

// outcome returns what holds the result or the error of a task that ends with that status.
func (c *talker) outcome(task string, status schema.TaskStatus) string {
	c.t.Helper()
	if described := c.await(task, status); c.modern {
		return described
	}
	return string(c.request(schema.MethodTaskResult, task).Raw)
}

// gate is a tool that waits to be released or stopped.
type gate struct {
	release          chan struct{}
	entered, stopped atomic.Int32
}

func (s subject) addGate() *gate {
	g := &gate{release: make(chan struct{})}
	s.addTool("gate", schema.TaskRequired, func(ctx context.Context, call *server.Call) (schema.ToolResult, error) {
		call.Progress(schema.Progress{Message: "waiting"})
		g.entered.Add(1)
		select {
		case <-g.release:
		case <-ctx.Done():
			g.stopped.Add(1)
		}
		return schema.ToolResult{Content: []schema.Content{schema.Text("through")}}, nil
	})
	return g
}

func reaches(t *testing.T, what string, count *atomic.Int32) {
	t.Helper()
	mcptest.Eventually(t, "the handler to have "+what, func() bool { return count.Load() > 0 })
}

func TestATaskRunsAndIsAnnounced(t *testing.T) {
	eachEra(t, func(t *testing.T, modern bool) {
		s := newSubject(t)
		g, c := s.addGate(), s.talker(modern, offersAll)
		task := c.start("gate")
		reaches(t, "started", &g.entered)
		mcptest.Equal(t, "message", at(c.await(task, schema.TaskWorking), "statusMessage"), "waiting")
		if modern {
			c.send("2", schema.MethodListen, `{"notifications":{"taskIds":["unknown","`+at(task, "taskId")+`"]}}`)
			mcptest.Equal(t, "followed", at(c.read(), "params", "notifications", "taskIds"), `["`+at(task, "taskId")+`"]`)
		} else {
			mcptest.Equal(t, "listed", at(c.result(schema.MethodListTasks, `{}`), "tasks", "0", "taskId"), at(task, "taskId"))
		}
		close(g.release)
		mcptest.Equal(t, "result", at(c.outcome(task, schema.TaskCompleted), "result", "content", "0", "text"), "through")
		last := c.heard[len(c.heard)-1]
		mcptest.Equal(t, "notification", at(last, "method"), map[bool]string{false: schema.NotifyTaskStatus, true: schema.NotifyTask}[modern])
		mcptest.Equal(t, "announced status", at(last, "params", "status"), "completed")
		mcptest.Equal(t, "faults", mcptest.Faults(t, s.store), "")
	})
}

func TestWhichCallsBecomeTasks(t *testing.T) {
	s := newSubject(t)
	s.addGate()
	old, without, with := s.talker(false, `{}`), s.talker(true, `{}`), s.talker(true, offersAll)
	const sleep = `{"name":"sleep","arguments":{"seconds":0}}`
	mcptest.Contains(t, old.result(schema.MethodCallTool, sleep), "Slept")
	mcptest.Contains(t, without.result(schema.MethodCallTool, sleep), "Slept")
	mcptest.Equal(t, "with the extension", at(with.result(schema.MethodCallTool, sleep), "resultType"), "task")
	old.refused(schema.MethodCallTool, `{"name":"gate"}`, -32601, "only as a task")
	old.refused(schema.MethodCallTool, `{"name":"fail","task":{}}`, -32601, "does not run as a task")
	without.refused(schema.MethodCallTool, `{"name":"gate"}`, -32021, schema.ExtensionTasks)
	without.refused(schema.MethodGetTask, with.start("gate"), -32021, schema.ExtensionTasks)
}

func TestASessionsTaskIsItsOwnAndEndsWithIt(t *testing.T) {
	s := newSubject(t)
	g, owner, other := s.addGate(), s.talker(false, offersAll), s.talker(false, offersAll)
	task := owner.start("gate")
	for _, method := range []string{schema.MethodGetTask, schema.MethodCancelTask} {
		other.refused(method, task, -32602, "is unknown")
		s.talker(true, offersAll).refused(method, task, -32602, "is unknown")
	}
	mcptest.Equal(t, "another's list", other.result(schema.MethodListTasks, `{}`), `{"tasks":[]}`)
	reaches(t, "started", &g.entered)
	owner.rest()
	reaches(t, "stopped", &g.stopped)
}

func TestAStatelessTaskOutlastsItsConnection(t *testing.T) {
	s := newSubject(t)
	g, first := s.addGate(), s.talker(true, offersAll)
	task := first.start("gate")
	first.rest()
	close(g.release)
	mcptest.Contains(t, s.talker(true, offersAll).outcome(task, schema.TaskCompleted), "through")
	mcptest.Equal(t, "stopped", g.stopped.Load(), 0)
}

func TestCancellingATask(t *testing.T) {
	eachEra(t, func(t *testing.T, modern bool) {
		s := newSubject(t)
		g, c := s.addGate(), s.talker(modern, offersAll)
		task := c.start("gate")
		c.result(schema.MethodCancelTask, task)
		reaches(t, "stopped", &g.stopped)
		mcptest.Equal(t, "the late result", at(c.outcome(task, schema.TaskCancelled), "result"), "")
		if modern {
			c.result(schema.MethodCancelTask, task)
		} else {
			c.refused(schema.MethodCancelTask, task, -32602, "already ended")
		}
		c.await(task, schema.TaskCancelled)
	})
}

func TestTaskLimits(t *testing.T) {
	eachEra(t, func(t *testing.T, modern bool) {
		synctest.Test(t, func(t *testing.T) {
			s := subject{Demo: demo.New(server.WithTaskLimits(2, time.Minute)), t: t}
			defer s.Close()
			g, c := s.addGate(), s.talker(modern, offersAll)
			first := c.start("gate")
			time.Sleep(40 * time.Second)
			second := c.start("gate")
			c.refused(schema.MethodCallTool, `{"name":"gate","task":{}}`, -32603, "limit of 2 tasks")
			time.Sleep(40 * time.Second)
			mcptest.Equal(t, "stopped", g.stopped.Load(), 1)
			c.refused(schema.MethodGetTask, first, -32602, "has expired")
			c.await(second, schema.TaskWorking)
			c.start("gate")
		})
	})
}

func TestCloseStopsTasksAndWaitsForThem(t *testing.T) {
	eachEra(t, func(t *testing.T, modern bool) {
		s := newSubject(t)
		g := s.addGate()
		s.talker(modern, offersAll).start("gate")
		reaches(t, "started", &g.entered)
		s.Close()
		mcptest.Equal(t, "stopped", g.stopped.Load(), 1)
	})
}

func TestTasksThatFail(t *testing.T) {
	eachEra(t, func(t *testing.T, modern bool) {
		s := newSubject(t)
		c := s.talker(modern, offersAll)
		outcome := func(status schema.TaskStatus, handle func() (schema.ToolResult, error)) string {
			s.addTool("job", schema.TaskOptional, func(context.Context, *server.Call) (schema.ToolResult, error) { return handle() })
			return c.outcome(c.start("job"), status)
		}
		panicked := outcome(schema.TaskFailed, func() (schema.ToolResult, error) { panic("a secret") })
		mcptest.Equal(t, "a panic", at(panicked, "error"), `{"code":-32603,"message":"Internal error"}`)
		mcptest.Equal(t, "its text leaked", strings.Contains(panicked+fmt.Sprint(c.heard), "a secret"), false)
		mcptest.Equal(t, "its stack is in the capture", slices.ContainsFunc(mcptest.Records(t, s.store, capture.KindHandler), func(record capture.Record) bool {
			return record.Error == "panic: a secret" && strings.Contains(record.Stack, "task_test.go")
		}), true)

		chosen := outcome(schema.TaskFailed, func() (schema.ToolResult, error) {
			return schema.ToolResult{}, &schema.Error{Code: 4001, Message: "no"}
		})
		mcptest.Equal(t, "a chosen error", at(chosen, "error"), `{"code":4001,"message":"no"}`)
		status := map[bool]schema.TaskStatus{false: schema.TaskFailed, true: schema.TaskCompleted}[modern]
		reported := outcome(status, func() (schema.ToolResult, error) { return schema.ToolResult{IsError: true}, nil })
		mcptest.Equal(t, "the tool's own error", at(reported, "result", "isError"), "true")
	})
}

func TestATaskWaitsForItsAnswers(t *testing.T) {
	eachEra(t, func(t *testing.T, modern bool) {
		s := newSubject(t)
		s.addTool("consult", schema.TaskRequired, consult)
		c := s.talker(modern, offersAll)
		task := c.start("consult")
		waiting := c.await(task, schema.TaskInputRequired)
		if modern {
			update := func(responses string) {
				c.result(schema.MethodUpdateTask, string(rawjson.Set([]byte(task), []byte(responses), "inputResponses")))
			}
			mcptest.Equal(t, "first question", at(waiting, "inputRequests", "where", "method"), schema.MethodListRoots)
			c.refused(schema.MethodUpdateTask, task, -32602, "needs inputResponses")
			update(`{"unasked":{},"where":` + rootsAnswer + `}`)
			mcptest.Equal(t, "second question", at(c.await(task, schema.TaskInputRequired), "inputRequests", "what", "method"), schema.MethodSample)
			update(`{"what":` + sampleAnswer + `}`)
		} else {
			c.answers = map[string]string{schema.MethodListRoots: rootsAnswer, schema.MethodSample: sampleAnswer}
			mcptest.Equal(t, "the result's task", at(c.result(schema.MethodTaskResult, task), "_meta", schema.MetaRelatedTask), task)
			mcptest.Contains(t, fmt.Sprint(c.heard), `"roots/list","params":{"_meta":{"`+schema.MetaRelatedTask+`":`+task)
		}
		mcptest.Equal(t, "result", at(c.outcome(task, schema.TaskCompleted), "result", "content"), consulted)
	})
}

func TestCancellingATaskThatWaitsForAnAnswer(t *testing.T) {
	eachEra(t, func(t *testing.T, modern bool) {
		s := newSubject(t)
		var returned atomic.Int32
		s.addTool("consult", schema.TaskRequired, func(ctx context.Context, call *server.Call) (schema.ToolResult, error) {
			defer returned.Add(1)
			return consult(ctx, call)
		})
		c := s.talker(modern, offersAll)
		task := c.start("consult")
		c.await(task, schema.TaskInputRequired)
		c.result(schema.MethodCancelTask, task)
		reaches(t, "returned", &returned)
		mcptest.Equal(t, "open questions", at(c.await(task, schema.TaskCancelled), "inputRequests"), "")
		mcptest.Equal(t, "a request withdrawn that was never sent", strings.Contains(fmt.Sprint(c.heard), schema.NotifyCancelled), false)
	})
}
