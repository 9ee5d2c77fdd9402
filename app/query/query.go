// Package query filters a result with jq, for --jq and the window's jq box. Numbers and the order of keys are kept.
package query

import (
	"context"
	"fmt"
	"sync"
	"time"

	"mcploupe/internal/base/jq"
	"mcploupe/internal/base/rawjson"
)

const (
	timeLimit  = 10 * time.Second
	maxOutputs = 1_000_000
	maxBytes   = 128 << 20
)

// Query is an expression that is ready to run.
type Query struct {
	program *jq.Program
	// built has the rank of each key of the objects that the expression builds.
	built map[string]int
}

// Compile reads an expression. Its error is worded to follow the expression's name.
func Compile(expression string) (*Query, error) {
	program, err := jq.Compile(expression)
	if err != nil {
		return nil, err
	}
	return &Query{program: program, built: builtKeys(expression)}, nil
}

// Input is a result to filter. It is decoded when first needed, and once for all expressions.
type Input struct {
	value func() any
	keys  func() *keyOrders
}

// NewInput returns the input for a JSON value.
func NewInput(raw rawjson.Value) *Input {
	return &Input{
		value: sync.OnceValue(func() any { return jq.Decode(string(raw)) }),
		keys:  sync.OnceValue(func() *keyOrders { return readKeyOrders(raw) }),
	}
}

// Run returns each value that the expression gives. Its error is worded to follow the expression's name.
func (q *Query) Run(ctx context.Context, input *Input) ([]rawjson.Value, error) {
	var outputs []rawjson.Value
	size := 0
	writer := encoder{input: input, built: q.built}
	for value, err := range q.program.Outputs(ctx, timeLimit, input.value()) {
		if err != nil {
			return nil, err
		}
		output := writer.append(nil, value)
		outputs = append(outputs, output)
		size += len(output)
		if err := checkSize(len(outputs), size); err != nil {
			return nil, err
		}
	}
	return outputs, nil
}

func checkSize(outputs, bytes int) error {
	if outputs > maxOutputs || bytes > maxBytes {
		return fmt.Errorf("gave more than a million values or %d MiB. Select less", maxBytes>>20)
	}
	return nil
}
