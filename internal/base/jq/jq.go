// Package jq runs the expressions that users write. They have no access to
// files or the environment, since gojq is given no loader for them.
package jq

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"
	"unicode/utf8"

	"github.com/itchyny/gojq"

	"mcploupe/internal/base/budget"
)

// maxText also bounds the nesting, which gojq compiles by recursion.
const maxText = 64 << 10

// Program is an expression that is ready to run.
type Program struct {
	Query *gojq.Query
	code  *gojq.Code
}

// Compile reads an expression. Its error is worded to follow the expression's name.
func Compile(text string, variables ...string) (*Program, error) {
	if len(text) > maxText {
		return nil, fmt.Errorf("is longer than the limit of %d KiB", maxText>>10)
	}
	query, err := gojq.Parse(text)
	if syntax, ok := errors.AsType[*gojq.ParseError](err); ok {
		before := text[:min(len(text), max(0, syntax.Offset-len(syntax.Token)))]
		err = fmt.Errorf("%w at character %d", err, utf8.RuneCountInString(before)+1)
	}
	var code *gojq.Code
	if err == nil {
		code, err = gojq.Compile(query, gojq.WithVariables(variables))
	}
	if err != nil {
		return nil, fmt.Errorf("is not valid jq: %w", err)
	}
	return &Program{query, code}, nil
}

// Outputs runs the program within a time limit and a memory budget. It stops
// after an error, which is worded to follow the expression's name.
func (p *Program) Outputs(ctx context.Context, limit time.Duration, input any, variables ...any) iter.Seq2[any, error] {
	return func(yield func(any, error) bool) {
		ctx, cancel := budget.Start(ctx, limit)
		defer cancel()
		results := p.code.RunWithContext(ctx, input, variables...)
		for {
			output, more := results.Next()
			if failure, failed := output.(error); failed {
				yield(nil, describe(ctx, failure, limit))
				return
			}
			if !more || !yield(output, nil) {
				return
			}
		}
	}
}

func describe(ctx context.Context, failure error, limit time.Duration) error {
	switch {
	case errors.As(context.Cause(ctx), new(budget.Exceeded)):
		return context.Cause(ctx)
	case errors.Is(failure, context.DeadlineExceeded):
		return fmt.Errorf("ran for longer than %s", limit)
	}
	return fmt.Errorf("failed: %w", failure)
}

// True reports whether a value is neither false nor null.
func True(value any) bool { return value != nil && value != false }
