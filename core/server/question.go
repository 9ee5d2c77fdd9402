package server

import (
	"context"
	"errors"
	"fmt"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

var errInputRequired = errors.New("the client has yet to answer")

// inquire returns the client's answer to a question, in whichever way the call can get one.
func inquire[Q any](ctx context.Context, c *Call, key, method string, question Q) (rawjson.Value, error) {
	params, err := rawjson.Encode(question)
	answer := c.answersSoFar().Get(key)
	if err != nil || answer != nil {
		return answer, err
	}
	switch {
	case c.task != nil:
		answer, err = c.askInTask(ctx, key, method, params)
	case c.stateless:
		answer, err = c.recall(key, method, params)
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

// lacks is the refusal for a client without a capability, which is given by its path.
func (c *Call) lacks(what string, capability ...string) error {
	refusal := &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("This needs %s, which the client does not offer", what)}
	if c.stateless {
		refusal.Code, refusal.Data = schema.CodeMissingCapability, rawjson.Set(nil, rawjson.Set(nil, emptyResult, capability...), "requiredCapabilities")
	}
	return refusal
}

func inputRequest(method string, params rawjson.Value) rawjson.Value {
	return rawjson.Object{{Name: "method", Value: rawjson.Quote(method)}, {Name: "params", Value: params}}.Raw()
}

// recall returns the answer that came with a stateless call, or notes that it is wanted.
func (c *Call) recall(key, method string, params rawjson.Value) (rawjson.Value, error) {
	if answer := rawjson.Get(c.params.Get("inputResponses"), key); answer != nil {
		return answer, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wanted = c.wanted.With(key, inputRequest(method, params))
	return nil, errInputRequired
}

// inRounds serves a stateless request whose handler may need the client to answer and come again.
func (c *Call) inRounds(ctx context.Context, method string) (rawjson.Value, error) {
	if responses := c.params.Get("inputResponses"); responses != nil && rawjson.Kind(responses) != '{' {
		return nil, invalidParams("The inputResponses are %s, not an object", rawjson.Describe(responses))
	}
	if err := c.openState(method); err != nil {
		return nil, err
	}
	result, err := c.routeCommon(ctx, method)
	// If one of several questions cannot be put, the user is spared the others.
	if _, refused := errors.AsType[*jsonrpc.Error](err); refused || !errors.Is(err, errInputRequired) {
		return result, err
	}
	state := c.sealState(method)
	c.mu.Lock()
	defer c.mu.Unlock()
	return rawjson.Object{
		{Name: "resultType", Value: rawjson.Quote("input_required")},
		{Name: "inputRequests", Value: c.wanted.Raw()},
		{Name: "requestState", Value: rawjson.Quote(state)},
	}.Raw(), nil
}

// ask sends the client a request, as servers do up to 2025-11-25, and waits for its result.
func (c *Call) ask(ctx context.Context, send outlet, method string, params rawjson.Value) (rawjson.Value, error) {
	p, answered := c.peer, make(chan jsonrpc.Message, 1)
	p.mu.Lock()
	p.lastID++
	id := jsonrpc.NumberID(p.lastID)
	p.asked[id] = answered
	p.mu.Unlock()
	sent := send(jsonrpc.NewRequest(id, method, params)) != nil

	select {
	case answer := <-answered:
		if answer.Error != nil {
			// Not wrapped: the client's code must not come back to it as ours.
			return nil, fmt.Errorf("the client refused %s with %v", method, answer.Error)
		}
		return answer.Result, nil
	case <-p.inputEnded:
		p.answered(jsonrpc.Message{ID: id})
		return nil, errors.New("the client went away without answering")
	case <-ctx.Done():
		p.answered(jsonrpc.Message{ID: id})
		if sent {
			c.back.send(jsonrpc.NewRequest("", schema.NotifyCancelled, c.task.related(rawjson.Set(nil, rawjson.Value(id), "requestId"))))
		}
		return nil, ctx.Err()
	}
}

func (p *peer) awaits(id jsonrpc.ID) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.asked[id.Key()] != nil
}

func (p *peer) answered(response jsonrpc.Message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if waiting := p.asked[response.ID.Key()]; waiting != nil {
		delete(p.asked, response.ID.Key())
		waiting <- response
	}
}
