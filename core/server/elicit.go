package server

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/rawjson"
)

var errInputRequired = errors.New("the client has yet to answer")

// Elicit asks the user, and returns the answer. If it returns an error, the
// handler must return that error.
//
// On 2026-07-28 a server cannot wait for an answer: the request ends, and the
// handler runs again from its start once the client has one. So do nothing before
// Elicit that must not be done twice, and give each question of a call its own key.
func (c *Call) Elicit(ctx context.Context, key string, question schema.Elicitation) (answer schema.ElicitResult, err error) {
	if err := c.checkCanElicit(question.Mode); err != nil {
		return answer, err
	}
	if c.stateless {
		question.ID = ""
	} else if question.Mode == schema.ElicitURL && question.ID == "" {
		question.ID = uuid.NewString()
	}
	raw, err := rawjson.Encode(question)
	if err == nil && c.stateless {
		raw, err = c.recall(key, schema.MethodElicit, raw)
	} else if err == nil {
		raw, err = c.ask(ctx, schema.MethodElicit, raw)
	}
	if err != nil {
		return answer, err
	}
	if rawjson.Decode(raw, &answer) != nil || !slices.Contains([]schema.ElicitAction{schema.ElicitAccept, schema.ElicitDecline, schema.ElicitCancel}, answer.Action) {
		return answer, invalidParams("The answer to %q needs an action: accept, decline or cancel", key)
	}
	if answer.Action != schema.ElicitAccept || question.RequestedSchema == nil {
		return answer, nil
	}
	form, err := schema.Compile(question.RequestedSchema)
	if answer.Content == nil {
		answer.Content = rawjson.Value(`{}`)
	}
	if err == nil {
		if violations := form.Validate(answer.Content); len(violations) > 0 {
			err = invalidParams("The answer to %q does not fit the form, at %s", key, violations[0])
		}
	}
	return answer, err
}

func (c *Call) checkCanElicit(mode schema.ElicitMode) error {
	if mode == "" {
		mode = schema.ElicitForm
	}
	offered := rawjson.Get(c.flow.Session.Identity().Capabilities, "elicitation")
	modes := rawjson.Members(offered)
	if modes.Has(string(mode)) || offered != nil && len(modes) == 0 && mode == schema.ElicitForm {
		return nil
	}
	refusal := &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("This needs elicitation by %s, which the client does not offer", mode)}
	if c.stateless {
		refusal.Code, refusal.Data = schema.CodeMissingCapability, rawjson.Set(nil, emptyResult, "requiredCapabilities", "elicitation", string(mode))
	}
	return refusal
}

// answers returns what the client has answered in this round and the earlier
// ones. The state holds only its own answers, so forging it gains it nothing.
func (c *Call) answers() rawjson.Object {
	state, _ := base64.RawURLEncoding.DecodeString(c.params.Text("requestState")) // without it, we ask again
	return append(rawjson.Members(state), rawjson.Members(c.params.Get("inputResponses"))...)
}

// recall returns the answer to a stateless call's question, or notes that it is wanted.
func (c *Call) recall(key, method string, params rawjson.Value) (rawjson.Value, error) {
	if answer := c.answers().Get(key); answer != nil {
		return answer, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wanted = c.wanted.With(key, rawjson.Object{{Name: "method", Value: rawjson.Quote(method)}, {Name: "params", Value: params}}.Raw())
	return nil, errInputRequired
}

func (c *Call) inputRequired() rawjson.Object {
	c.mu.Lock()
	defer c.mu.Unlock()
	return rawjson.Object{
		{Name: "resultType", Value: rawjson.Quote("input_required")},
		{Name: "inputRequests", Value: c.wanted.Raw()},
		{Name: "requestState", Value: rawjson.Quote(base64.RawURLEncoding.EncodeToString(c.answers().Raw()))},
	}
}

// ask sends the client a request, as servers do up to 2025-11-25, and waits for its result.
func (c *Call) ask(ctx context.Context, method string, params rawjson.Value) (rawjson.Value, error) {
	p, answered := c.peer, make(chan jsonrpc.Message, 1)
	p.mu.Lock()
	p.lastID++
	id := jsonrpc.NumberID(p.lastID)
	p.asked[id] = answered
	p.mu.Unlock()
	c.back.send(jsonrpc.NewRequest(id, method, params))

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
		c.back.send(jsonrpc.NewRequest("", schema.NotifyCancelled, rawjson.Set(nil, rawjson.Value(id), "requestId")))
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
