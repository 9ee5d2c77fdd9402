package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"mcploupe/core/event"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
)

// Call is the request that a handler is answering. Once the handler has
// returned, Progress and Log do nothing.
type Call struct {
	peer      *peer
	flow      *dispatch.Flow
	back      replyPath
	id        jsonrpc.ID
	stateless bool
	params    rawjson.Object
	arguments json.RawMessage
	// task is the one that the handler runs in, if any.
	task *task
	// afterReply starts work that must not overtake the reply.
	afterReply func(replied bool)

	mu       sync.Mutex
	finished bool
	// inputRequests has the questions of a stateless call that the client has yet to answer.
	inputRequests rawjson.Object
	// answers has what the client has answered so far, by key.
	answers rawjson.Object
}

// Session returns the session that the request came in.
func (c *Call) Session() *event.Session { return (*event.Session)(c.flow.Session) }

// Scope returns the values that the handler shares with the request's listeners, for an event.RequestKey.
func (c *Call) Scope() *event.Scope { return (*event.Scope)(&c.flow.Values) }

// Arguments returns the arguments of a tool or a prompt, or the variables of a template, as an object.
func (c *Call) Arguments() json.RawMessage { return bytes.Clone(c.arguments) }

// Text returns one argument: the content of a string, the JSON of another value, or "".
func (c *Call) Text(argument string) string { return rawjson.Plain(rawjson.Get(c.arguments, argument)) }

// URI returns the URI of the resource that is being read.
func (c *Call) URI() string { return c.params.Text("uri") }

func (c *Call) meta(key string) json.RawMessage { return rawjson.Get(c.params.Get("_meta"), key) }

// Progress tells the client how far the work has come, if it asked to be told.
// In a task, the message also becomes the task's status message.
func (c *Call) Progress(progress schema.Progress) {
	if c.task != nil {
		c.task.update(func() { c.task.message = progress.Message })
	}
	token := c.meta(schema.MetaProgressToken)
	if params, err := rawjson.Encode(progress); err == nil && token != nil {
		c.notify(schema.NotifyProgress, rawjson.Set(params, token, "progressToken"))
	}
}

// Log sends the client a log message, if it wants those of that level.
func (c *Call) Log(level schema.LogLevel, text string) {
	if c.wantsLog(level) {
		params := rawjson.Object{
			{Name: "level", Value: rawjson.Quote(string(level))},
			{Name: "data", Value: rawjson.Quote(text)},
		}
		c.notify(schema.NotifyLog, params.Raw())
	}
}

func (c *Call) wantsLog(level schema.LogLevel) bool {
	c.peer.mu.Lock()
	minLevel := c.peer.logLevel
	c.peer.mu.Unlock()
	if c.stateless {
		minLevel = schema.LogLevel(rawjson.Text(c.meta(schema.MetaLogLevel)))
	}
	levels := schema.LogLevels()
	return slices.Contains(levels, minLevel) && slices.Index(levels, level) >= slices.Index(levels, minLevel)
}

// notify waits until the notification is written, so that a handler cannot outrun its client.
func (c *Call) notify(method string, params json.RawMessage) {
	c.mu.Lock()
	if c.finished || c.task != nil && c.stateless { // a stateless task has no stream to send on
		c.mu.Unlock()
		return
	}
	sent := c.back.send(jsonrpc.NewRequest("", method, c.task.related(params)))
	c.mu.Unlock()
	select {
	case <-sent: //nolint:errcheck // a handler can do nothing about a notification that is lost
	case <-c.peer.ctx.Done():
	case <-c.back.ctx.Done():
	}
}

func (c *Call) finish() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.finished = true
}

// run calls the user's handler. That may take any time, so it yields to later messages first.
func run[R any](ctx context.Context, c *Call, handle func(context.Context, *Call) (R, error)) (rawjson.Value, error) {
	c.flow.Yield()
	result, err := handle(ctx, c)
	if err != nil {
		return nil, err
	}
	return rawjson.Encode(result)
}

func (c *Call) readArguments() error {
	c.arguments = c.params.Get("arguments")
	if c.arguments == nil {
		c.arguments = emptyObject
	}
	if rawjson.Kind(c.arguments) != '{' {
		return invalidParams("The arguments are %s, not an object", rawjson.Describe(c.arguments))
	}
	return nil
}

func (c *Call) callTool(ctx context.Context) (rawjson.Value, error) {
	name := c.params.Text("name")
	tool, ok := find(c.peer.server, &c.peer.server.tools, name)
	if !ok {
		return nil, invalidParams("Unknown tool: %.200s", name)
	}
	if err := c.readArguments(); err != nil {
		return nil, err
	}
	asTask, err := c.runsAsTask(name, tool.taskSupport)
	if err != nil {
		return nil, err
	}
	var violations []string
	for _, violation := range tool.arguments.Validate(c.arguments) {
		violations = append(violations, violation.String())
	}
	if violations == nil {
		return c.runTool(ctx, tool, asTask)
	}
	message := fmt.Sprintf("Invalid arguments for %s: %.2000s", name, strings.Join(violations, "; "))
	// From this protocol version on, invalid arguments are a tool error, so that a model sees it and can retry.
	if c.Session().Revision() < schema.Revision20251125 {
		return nil, invalidParams("%s", message)
	}
	refusal := schema.ToolResult{Content: []schema.Content{schema.Text(message)}, IsError: true}
	if asTask && !c.stateless { // a client that asked for a task expects nothing else
		return c.startTask(func(context.Context, *Call) (schema.ToolResult, error) { return refusal, nil })
	}
	return rawjson.Encode(refusal)
}

func (c *Call) runTool(ctx context.Context, tool tool, asTask bool) (rawjson.Value, error) {
	for _, preflight := range tool.preflights {
		c.flow.Yield()
		if err := preflight(ctx, c); err != nil {
			return nil, err
		}
	}
	if asTask {
		return c.startTask(tool.handle)
	}
	return run(ctx, c, tool.handle)
}

func (c *Call) readResource(ctx context.Context) (rawjson.Value, error) {
	s := c.peer.server
	uri := c.URI()
	if resource, ok := find(s, &s.resources, uri); ok {
		c.arguments = emptyObject
		return run(ctx, c, resource.handle)
	}
	for _, template := range entries(s, &s.templates) {
		values := template.value.pattern.Match(uri)
		if values == nil {
			continue
		}
		var variables rawjson.Object
		for _, name := range template.value.pattern.Names {
			if value := values.Get(name); value.Valid() {
				variables = variables.With(name, rawjson.Quote(strings.Join(value.V, ",")))
			}
		}
		c.arguments = variables.Raw()
		return run(ctx, c, template.value.handle)
	}
	missing := &jsonrpc.Error{
		Code:    schema.CodeResourceNotFound,
		Message: "Resource not found",
		Data:    rawjson.Set(nil, rawjson.Quote(uri), "uri"),
	}
	if c.stateless {
		missing.Code = jsonrpc.CodeInvalidParams
	}
	return nil, missing
}

func (c *Call) getPrompt(ctx context.Context) (rawjson.Value, error) {
	name := c.params.Text("name")
	prompt, ok := find(c.peer.server, &c.peer.server.prompts, name)
	if !ok {
		return nil, invalidParams("Unknown prompt: %.200s", name)
	}
	if err := c.readArguments(); err != nil {
		return nil, err
	}
	for _, argument := range prompt.arguments {
		if argument.Required && rawjson.Get(c.arguments, argument.Name) == nil {
			return nil, invalidParams("The prompt %s needs the argument %s", name, argument.Name)
		}
	}
	return run(ctx, c, prompt.handle)
}
