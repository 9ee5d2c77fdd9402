package server

import (
	"context"
	"errors"
	"fmt"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

var errInputRequired = errors.New("the client has yet to answer")

// askClient returns the client's answer to a question. How it is asked depends on the kind of call.
func askClient[Q any](ctx context.Context, c *Call, key, method string, question Q) (rawjson.Value, error) {
	params, err := rawjson.Encode(question)
	answer := c.answersSoFar().Get(key)
	if err != nil || answer != nil {
		return answer, err
	}
	switch {
	case c.task != nil:
		answer, err = c.askInTask(ctx, key, method, params)
	case c.stateless:
		answer, err = c.inputResponse(key, method, params)
	default:
		answer, err = c.ask(ctx, c.back.send, method, params)
	}
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answers = c.answers.With(key, answer)
	return answer, nil
}

func (c *Call) answersSoFar() rawjson.Object {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.answers
}

func (c *Call) offers(capability ...string) bool {
	return rawjson.Kind(rawjson.Get(c.flow.Session.Identity().Capabilities, capability...)) == '{'
}

// missingCapability returns the error for a client without a capability, which is given by its path.
func (c *Call) missingCapability(what string, capability ...string) error {
	message := fmt.Sprintf("The request needs %s, which the client does not support", what)
	refusal := &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: message}
	if c.stateless {
		refusal.Code = schema.CodeMissingCapability
		refusal.Data = rawjson.Set(nil, rawjson.Set(nil, emptyObject, capability...), "requiredCapabilities")
	}
	return refusal
}

func inputRequest(method string, params rawjson.Value) rawjson.Value {
	return rawjson.Object{{Name: "method", Value: rawjson.Quote(method)}, {Name: "params", Value: params}}.Raw()
}

// inputResponse returns the answer that came with a stateless call, or adds the question to its input requests.
func (c *Call) inputResponse(key, method string, params rawjson.Value) (rawjson.Value, error) {
	if answer := rawjson.Get(c.params.Get("inputResponses"), key); answer != nil {
		return answer, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inputRequests = c.inputRequests.With(key, inputRequest(method, params))
	return nil, errInputRequired
}

// serveRound serves one round of a stateless request. If answers are missing, the result is input_required.
func (c *Call) serveRound(ctx context.Context, method string) (rawjson.Value, error) {
	if responses := c.params.Get("inputResponses"); responses != nil && rawjson.Kind(responses) != '{' {
		return nil, invalidParams("The inputResponses are %s, not an object", rawjson.Describe(responses))
	}
	if err := c.openState(method); err != nil {
		return nil, err
	}
	result, err := c.routeCommon(ctx, method)
	// If one of several questions was refused, fail now rather than ask the others.
	if _, refused := errors.AsType[*jsonrpc.Error](err); refused || !errors.Is(err, errInputRequired) {
		return result, err
	}
	state := c.sealState(method)
	c.mu.Lock()
	defer c.mu.Unlock()
	return rawjson.Object{
		{Name: "resultType", Value: rawjson.Quote("input_required")},
		{Name: "inputRequests", Value: c.inputRequests.Raw()},
		{Name: "requestState", Value: rawjson.Quote(state)},
	}.Raw(), nil
}

// pendingRequest is a request of ours that awaits the client's reply.
type pendingRequest struct {
	// ctx ends when the reply is no longer awaited.
	ctx context.Context
	// answered gets the reply. It has no Raw if it does not come from the client.
	answered chan wire.Message
}

// ask sends the client a request, as servers do up to 2025-11-25, and waits for its result.
func (c *Call) ask(ctx context.Context, send sendFunc, method string, params rawjson.Value) (rawjson.Value, error) {
	p := c.peer
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	answered := make(chan wire.Message, 1)
	p.mu.Lock()
	p.lastID++
	id := jsonrpc.NumberID(p.lastID)
	p.pending[id] = &pendingRequest{ctx: ctx, answered: answered}
	p.mu.Unlock()
	defer p.resolve(wire.Message{Message: jsonrpc.Message{ID: id}})
	request := jsonrpc.Message{Method: method, Raw: jsonrpc.NewRequest(id, method, params)}
	queued := send(request.Raw)

	select {
	case reply := <-answered:
		answer := reply.Message
		if answer.Raw != nil && p.server.listeners.Listens(capture.EventClientResponse) {
			answer = p.newFlow(reply, c.flow.Session, func() {}).ClientResponse(ctx, request, answer)
			if answer.Raw == nil {
				return nil, ctx.Err()
			}
		}
		if answer.Raw == nil && answer.Error != nil {
			return nil, fmt.Errorf("%s was not sent to the client: %v", method, answer.Error)
		}
		if answer.Error != nil {
			// Not wrapped: the client's code must not come back to it as ours.
			return nil, fmt.Errorf("the client refused %s with %v", method, answer.Error)
		}
		return answer.Result, nil
	case <-p.inputEnded:
		return nil, errors.New("the client disconnected without answering")
	case <-ctx.Done():
		if queued != nil {
			cancellation := c.task.related(rawjson.Set(nil, rawjson.Value(id), "requestId"))
			c.back.send(jsonrpc.NewRequest("", schema.NotifyCancelled, cancellation))
		}
		return nil, ctx.Err()
	}
}

func (p *peer) awaits(id jsonrpc.ID) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.pending[id.Key()] != nil
}

// resolve passes a response to the request of ours that awaits it.
func (p *peer) resolve(response wire.Message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if waiting := p.pending[response.ID.Key()]; waiting != nil {
		delete(p.pending, response.ID.Key())
		waiting.answered <- response
	}
}
