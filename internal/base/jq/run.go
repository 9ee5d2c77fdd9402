package jq

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync/atomic"
	"time"

	"github.com/itchyny/gojq"

	"mcploupe/internal/base/budget"
)

const (
	// stopGrace is how long a step has to end before it is abandoned, and left to finish in the background.
	stopGrace = 250 * time.Millisecond
	// maxAbandoned bounds the abandoned steps, each of which keeps a processor busy.
	maxAbandoned = 4
	// runAhead is how many outputs may wait, so that goroutines need not take turns for each.
	runAhead = 16
)

// allAbandoned counts the abandoned steps of all programs that are still running.
var allAbandoned atomic.Int32

// Outputs runs the program within a time limit and a memory budget. It stops
// after an error, which is worded to follow the expression's name.
func (p *Program) Outputs(ctx context.Context, limit time.Duration, input any, variables ...any) iter.Seq2[any, error] {
	return func(yield func(any, error) bool) {
		if err := p.checkAbandoned(); err != nil {
			yield(nil, err)
			return
		}
		ctx, cancel := budget.Start(ctx, limit)
		outputs := make(chan any, runAhead)
		go produce(p.code.RunWithContext(ctx, input, variables...), outputs)
		defer p.awaitEnd(outputs)
		defer cancel()
		for {
			output, more := next(ctx, outputs)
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

func next(ctx context.Context, outputs <-chan any) (output any, more bool) {
	select {
	case output, more = <-outputs:
		return output, more
	case <-ctx.Done():
		return ctx.Err(), true
	}
}

// produce sends the outputs up to the first error, and closes the channel.
func produce(results gojq.Iter, outputs chan<- any) {
	defer close(outputs)
	defer func() {
		if value := recover(); value != nil {
			outputs <- fmt.Errorf("internal error: %v", value)
		}
	}()
	for {
		output, more := results.Next()
		if !more {
			return
		}
		output = withinLimits(output)
		outputs <- output
		if _, failed := output.(error); failed {
			return
		}
	}
}

// withinLimits returns the output, or an error if it is too large to write or compare.
func withinLimits(output any) any {
	value := output
	if raised, ok := output.(gojq.ValueError); ok {
		value = raised.Value()
	}
	if err := checkSize(value); err != nil {
		return err
	}
	return output
}

// awaitEnd waits for a cancelled run, but only briefly.
func (p *Program) awaitEnd(outputs <-chan any) {
	grace := time.NewTimer(stopGrace)
	defer grace.Stop()
	for running := true; running; {
		select {
		case _, running = <-outputs:
		case <-grace.C:
			p.abandon(outputs)
			return
		}
	}
}

func (p *Program) abandon(outputs <-chan any) {
	p.abandoned.Add(1)
	allAbandoned.Add(1)
	go func() {
		for range outputs {
			continue
		}
		p.abandoned.Add(-1)
		allAbandoned.Add(-1)
	}()
}

// checkAbandoned gives a program only one abandoned step, so that it cannot use up the allowance of the others.
func (p *Program) checkAbandoned() error {
	switch {
	case p.abandoned.Load() > 0:
		return errors.New("was not run: its last run is still in a step that cannot be stopped")
	case allAbandoned.Load() >= maxAbandoned:
		const format = "was not run: %d other expressions are still in steps that cannot be stopped. Wait, or restart"
		return fmt.Errorf(format, maxAbandoned)
	}
	return nil
}

func describe(ctx context.Context, failure error, limit time.Duration) error {
	switch {
	case errors.As(failure, new(budget.Exceeded)):
		return failure
	case errors.As(context.Cause(ctx), new(budget.Exceeded)):
		return context.Cause(ctx)
	case errors.Is(failure, context.DeadlineExceeded):
		return fmt.Errorf("ran for longer than %s", limit)
	}
	return fmt.Errorf("failed: %w", failure)
}
