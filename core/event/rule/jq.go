package rule

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/jq"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
)

const maxLogged = 8 << 10

// Input is what an expression sees: the message as its input, the rest as variables.
type Input struct {
	Message string
	Method  string
	Session json.RawMessage
	Request string
}

// expression is the jq under one key of a listener.
type expression struct {
	key  string
	code *dispatch.Expression
}

// compile returns nil for no text.
func compile(key, text string) (*expression, error) {
	code, err := dispatch.CompileExpression(text)
	if err != nil {
		return nil, &FieldError{key, err}
	}
	if code == nil {
		return nil, nil
	}
	return &expression{key, code}, nil
}

func (x *expression) outputs(ctx context.Context, input Input) ([]any, error) {
	outputs, err := x.code.Outputs(ctx, dispatch.Input(input))
	if err != nil {
		return nil, &FieldError{x.key, errors.New(human.Cut(err.Error(), maxLogged))}
	}
	return outputs, nil
}

// isTrue reports whether the first output is neither false nor null. A missing expression is true.
func (x *expression) isTrue(ctx context.Context, input Input) (bool, error) {
	if x == nil {
		return true, nil
	}
	outputs, err := x.outputs(ctx, input)
	return len(outputs) > 0 && jq.True(outputs[0]), err
}

func (x *expression) single(ctx context.Context, input Input) (any, error) {
	outputs, err := x.outputs(ctx, input)
	if err != nil {
		return nil, err
	}
	switch len(outputs) {
	case 0:
		return nil, &FieldError{x.key, errors.New("must give one value, and gave none")}
	case 1:
		return outputs[0], nil
	}
	return nil, &FieldError{x.key, errors.New("must give one value, and gave several")}
}

func (x *expression) text(ctx context.Context, input Input) (string, error) {
	output, err := x.single(ctx, input)
	return human.Cut(rawjson.Plain(jq.Encode(output)), maxLogged), err
}

// result returns the expression's value as the result of a request.
func (x *expression) result(ctx context.Context, input Input) ([]byte, error) {
	output, err := x.single(ctx, input)
	if err != nil {
		return nil, err
	}
	result, err := dispatch.ParseResult(jq.Encode(output))
	if err != nil {
		return nil, &FieldError{x.key, fmt.Errorf("cannot answer: %w", err)}
	}
	return result, nil
}

func (x *expression) rewrite(ctx context.Context, input Input) ([]byte, error) {
	output, err := x.single(ctx, input)
	return jq.EncodeLike(output, jq.Decode(input.Message), rawjson.Value(input.Message)), err
}
