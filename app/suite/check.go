package suite

import (
	"context"
	"errors"
	"strings"
	"time"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/jq"
)

const (
	// checkLimit is for an assertion that is being typed.
	checkLimit = time.Second
	maxShown   = 400
)

// runLimit is longer than checkLimit, to allow for a busy machine. A test lowers it.
var runLimit = 10 * time.Second

// Failure is an expected value and the actual one.
type Failure struct {
	// Assertion is as it was written, or "" where the call itself went wrong.
	Assertion string `json:"assertion"`
	Expected  string `json:"expected"`
	Got       string `json:"got"`
}

func (f Failure) String() string {
	text := "expected " + f.Expected + ", got " + f.Got
	if f.Assertion == "" {
		return text
	}
	return f.Assertion + ": " + text
}

// compile also returns the variables that an expression uses.
func compile(expression string) (*jq.Program, []string, error) {
	if strings.TrimSpace(expression) == "" {
		return nil, nil, errors.New("is empty")
	}
	return jq.CompileOpen(expression)
}

func (s Scope) check(ctx context.Context, assertion string, input any) *Failure {
	program, values, err := s.compile(assertion)
	if err != nil {
		return &Failure{assertion, "an expression in jq", human.Cut("one that "+err.Error(), maxShown)}
	}
	ctx, cancel := context.WithTimeout(ctx, s.limit())
	defer cancel()
	e := evaluator{ctx, s}
	found := e.test(program, input, values)
	if found == nil {
		return nil
	}
	// After a timeout the parts would time out too, which would explain nothing.
	if detailed := e.explain(program.Query, input); detailed != nil && ctx.Err() == nil {
		found = detailed
	}
	failure := &Failure{assertion, human.Cut(found.expected, maxShown), human.Cut(found.got, maxShown)}
	if found.part != "" {
		failure.Expected += " (in " + human.Cut(found.part, maxShown) + ")"
	}
	return failure
}

// evaluator evaluates one assertion and its parts, within one time limit.
type evaluator struct {
	ctx   context.Context
	scope Scope
}

// finding is why an expression is not true.
type finding struct {
	expected, got string
	// part is the side of an "and" that it is about.
	part string
}

func (e evaluator) test(program *jq.Program, input any, variables []any) *finding {
	found := &finding{expected: "true", got: "no value"}
	for output, err := range program.Outputs(e.ctx, e.scope.limit(), input, variables...) {
		switch {
		case err != nil:
			return &finding{expected: "true", got: "an expression that " + err.Error()}
		case !jq.True(output):
			return &finding{expected: "true", got: show(output)}
		}
		found = nil
	}
	return found
}

func show(value any) string { return string(jq.Encode(value)) }
