package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

// maxOpenQuestions bounds the requests from a server that are being answered at once.
const maxOpenQuestions = 256

// handle runs the elicitation, sampling or roots handler for a request from the server.
func (c *Client) handle(ctx context.Context, during, method string, params json.RawMessage) (result json.RawMessage, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("the handler panicked: %v", value)
		}
	}()
	switch {
	case method == schema.MethodElicit && c.settings.elicit != nil:
		question := Question{During: during}
		if err := rawjson.Decode(params, &question.Elicitation); err != nil {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
		}
		return encodeResult(c.settings.elicit(ctx, question))
	case method == schema.MethodSample && c.settings.sample != nil:
		return encodeResult(c.settings.sample(ctx, Sampling{Params: params, During: during}))
	case method == schema.MethodListRoots && c.settings.roots != nil:
		roots, err := c.settings.roots(ctx)
		return encodeResult(struct {
			Roots []schema.Root `json:"roots"`
		}{roots}, err)
	case c.settings.profile.setsCapabilities():
		return answerWithoutHandler(method)
	}
	return nil, noHandler(method)
}

func noHandler(method string) error {
	return &jsonrpc.Error{
		Code:    jsonrpc.CodeMethodNotFound,
		Message: "this client has no handler for " + human.Line(method, 120),
	}
}

func encodeResult[T any](result T, err error) (json.RawMessage, error) {
	if err != nil {
		return nil, err
	}
	return rawjson.Encode(result)
}

// gatherInput answers the inputRequests of an input_required result.
func (c *connection) gatherInput(ctx context.Context, label string, requests json.RawMessage) (json.RawMessage, *Error) {
	if requests == nil {
		return nil, nil
	}
	asked, err := rawjson.ParseObject(requests)
	if err != nil {
		return nil, malformedResult(label, errors.New("its inputRequests is not an object"))
	}
	asking, cancel := context.WithCancel(ctx)
	defer cancel()
	stop := context.AfterFunc(c.ctx, cancel)
	defer stop()

	var responses rawjson.Object
	for _, input := range asked {
		method := rawjson.Text(rawjson.Get(input.Value, "method"))
		result, err := c.handleInput(asking, label, method, rawjson.Get(input.Value, "params"))
		switch {
		case ctx.Err() != nil:
			return nil, interrupted(ctx, label)
		case c.ctx.Err() != nil:
			return nil, explain(label, 0, context.Cause(c.ctx))
		case err != nil:
			return nil, &Error{
				Kind:    ErrRuntime,
				Summary: "Could not answer the server's request for input during " + label,
				Detail:  human.Ended("The server asked for " + human.Line(method, 120) + ": " + err.Error()),
				Hint:    "A server may ask only for what the client's capabilities offer.",
				Cause:   err,
			}
		}
		responses = responses.With(input.Name, result)
	}
	return responses.Raw(), nil
}

func (c *connection) handleInput(ctx context.Context, label, method string, params json.RawMessage) (json.RawMessage, error) {
	if refusal := c.refuseUndeclared(method, params); refusal != nil {
		return nil, refusal
	}
	return c.client.handle(ctx, label, method, params)
}

// answer handles a request from the server in the background. Via is the call in whose stream it came, if any.
// The timeouts of the calls that may be waiting for the answer are paused meanwhile.
func (c *connection) answer(asked wire.Message, via jsonrpc.ID) {
	// Without a stream, the request may belong to any open call.
	calls := slices.DeleteFunc(c.allAwaited(), func(call *call) bool {
		return via != "" && call.id != via || schema.IsSubscription(call.method)
	})
	ctx, cancel := context.WithCancel(c.ctx)
	c.mu.Lock()
	busy := len(c.asked) >= maxOpenQuestions
	if !busy {
		c.asked[asked.ID.Key()] = cancel
	}
	c.mu.Unlock()
	for _, call := range calls {
		call.clock.pause()
	}

	started := c.spawn(func() {
		var result json.RawMessage
		var err error
		refusal := c.refuseUndeclared(asked.Method, asked.Params)
		switch {
		case refusal != nil:
			c.note(asked.Exchange, "The server sent "+asked.Method+", but "+refusal.Message+".")
			err = refusal
		case busy:
			err = fmt.Errorf("more than %d requests are open", maxOpenQuestions)
		case concernsHostedTask(asked.Message) && !c.leavesOut("tasks"):
			result, err = c.serveHostedTask(ctx, calls, asked.Message)
		case asked.Method == schema.MethodPing:
			result = json.RawMessage(`{}`)
		default:
			result, err = c.handleDuring(ctx, calls, asked.Message)
		}
		c.mu.Lock()
		delete(c.asked, asked.ID.Key())
		c.mu.Unlock()
		for _, call := range calls {
			call.clock.resume()
		}
		if ctx.Err() == nil {
			c.reply(asked, via, result, err)
		}
		cancel()
	})
	if !started {
		cancel()
	}
}

// handleDuring runs a handler, and cancels it if all the calls that it may belong to are abandoned.
func (c *connection) handleDuring(ctx context.Context, calls []*call, asked jsonrpc.Message) (json.RawMessage, error) {
	if len(calls) == 0 {
		return c.client.handle(ctx, "", asked.Method, asked.Params)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for _, watched := range calls {
		stop := context.AfterFunc(watched.ctx, func() {
			if !slices.ContainsFunc(calls, func(other *call) bool { return other.ctx.Err() == nil }) {
				cancel()
			}
		})
		defer stop()
	}
	result, err := c.client.handle(ctx, calls[len(calls)-1].label(), asked.Method, asked.Params)
	if err != nil && ctx.Err() != nil && asked.Method == schema.MethodElicit {
		return rawjson.Encode(schema.ElicitResult{Action: schema.ElicitCancel})
	}
	return result, err
}

func (c *connection) reply(asked wire.Message, via jsonrpc.ID, result json.RawMessage, err error) {
	raw := jsonrpc.NewResult(asked.ID, result)
	if failure, ok := errors.AsType[*jsonrpc.Error](err); ok {
		raw = jsonrpc.NewError(asked.ID, failure)
	} else if err != nil {
		raw = jsonrpc.NewError(asked.ID, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()})
	}
	_, done := c.send(c.ctx, raw, wire.Outgoing{Revision: c.serverInfo().Revision})
	err = c.awaitAccepted(asked, via, done)
	if err != nil && c.ctx.Err() == nil {
		c.note(asked.Exchange, "The response to "+asked.Method+" did not reach the server: "+err.Error())
	}
}
