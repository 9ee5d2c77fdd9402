package dispatch

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/base/jq"
)

const expressionTimeLimit = time.Second

// Input is what an expression sees: the message as its input, the rest as variables.
type Input struct {
	Message string
	Method  string
	Session json.RawMessage
	Request string
}

// Input returns the event as an expression sees it.
func (e *Event) Input() Input {
	input := Input{Message: e.Message, Method: e.Method, Session: e.Session.JSON(), Request: e.Handled}
	if e.Name == capture.EventRequest || e.Name == capture.EventServerRequest {
		input.Request = e.Message
	}
	return input
}

// Expression is jq over a message, for a rule or for a breakpoint's condition.
type Expression struct {
	Text string

	code *jq.Program
	// Variables are decoded only for an expression that names them.
	usesSession, usesRequest bool
}

// CompileExpression returns nil for blank text. Its error is worded to follow the expression's name.
func CompileExpression(text string) (*Expression, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	code, err := jq.Compile(text, "$method", "$session", "$request")
	if err != nil {
		return nil, err
	}
	return &Expression{
		Text:        text,
		code:        code,
		usesSession: strings.Contains(text, "$session"),
		usesRequest: strings.Contains(text, "$request"),
	}, nil
}

// Outputs returns at most two, which is enough to tell one from many.
func (x *Expression) Outputs(ctx context.Context, input Input) ([]any, error) {
	var session, request any
	if x.usesSession {
		session = jq.Decode(string(input.Session))
	}
	if x.usesRequest {
		request = jq.Decode(input.Request)
	}
	var outputs []any
	for output, err := range x.code.Outputs(ctx, expressionTimeLimit, jq.Decode(input.Message), input.Method, session, request) {
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, output)
		if len(outputs) == 2 {
			break
		}
	}
	return outputs, nil
}

// IsTrue reports whether the first output is neither false nor null. A nil expression is true.
func (x *Expression) IsTrue(ctx context.Context, input Input) (bool, error) {
	if x == nil {
		return true, nil
	}
	outputs, err := x.Outputs(ctx, input)
	return len(outputs) > 0 && jq.True(outputs[0]), err
}
