package suite

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"mcploupe/internal/base/jq"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// Values has JSON values by the names of their variables.
type Values = map[string]rawjson.Value

// Scope is the variables that a call can use. The zero Scope has none.
type Scope struct {
	Values Values
	// Typing gives expressions less time, since the user is waiting to see what they do.
	Typing bool
	// failedCalls names, for a variable without a value, the call that should have bound it.
	failedCalls map[string]string
}

// After returns the scope of the next call. What a call failed to bind loses its earlier value.
func (s Scope) After(outcome Outcome) Scope {
	next := Scope{Values: Values{}, Typing: s.Typing, failedCalls: map[string]string{}}
	maps.Copy(next.Values, s.Values)
	maps.Copy(next.failedCalls, s.failedCalls)
	for name := range outcome.Call.Bind {
		delete(next.Values, name)
		next.failedCalls[name] = outcome.Call.Name
	}
	maps.Copy(next.Values, outcome.Bound)
	return next
}

func (s Scope) limit() time.Duration {
	if s.Typing {
		return checkLimit
	}
	return runLimit
}

func (s Scope) masked(secrets secret.Set) Scope {
	masked := Scope{Values: Values{}, failedCalls: s.failedCalls}
	for name, value := range s.Values {
		masked.Values[name] = secrets.Bytes(value)
	}
	return masked
}

// Missing returns a failure for the first variable that a call needs and the scope lacks, or nil.
func (s Scope) Missing(call Call) *Failure {
	for _, name := range call.Needs() {
		if s.Values[name] != nil {
			continue
		}
		got := "none, since no such variable is set"
		if failed, ok := s.failedCalls[name]; ok {
			got = fmt.Sprintf("none, since the call %q failed before it bound $%s", failed, name)
		}
		return &Failure{Expected: "a value for $" + name, Got: got}
	}
	return nil
}

// compile returns an expression with the values of its variables. Its error follows the expression's name.
func (s Scope) compile(text string) (program *jq.Program, values []any, err error) {
	program, names, err := compile(text)
	if err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		if s.Values[name] == nil {
			return nil, nil, fmt.Errorf("uses $%s, which has no value", name)
		}
		values = append(values, jq.Decode(string(s.Values[name])))
	}
	return program, values, nil
}

// single returns the one value that an expression gives.
func (s Scope) single(ctx context.Context, text string, input any) (any, error) {
	program, values, err := s.compile(text)
	if err != nil {
		return nil, err
	}
	var outputs []any
	for output, err := range program.Outputs(ctx, s.limit(), input, values...) {
		if err != nil {
			return nil, err
		}
		if len(outputs) > 0 {
			return nil, errors.New("gave several values")
		}
		outputs = append(outputs, output)
	}
	if len(outputs) == 0 {
		return nil, errors.New("gave no value")
	}
	return outputs[0], nil
}

// Needs lists the variables that must have a value before the call is made.
func (c Call) Needs() []string {
	names := variablesIn(c.With)
	for _, name := range c.Bind.Names() {
		names = append(names, variablesIn(c.Bind[name])...)
	}
	for _, assertion := range c.Expect {
		names = append(names, slices.DeleteFunc(variablesIn(assertion), c.Bind.Has)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func variablesIn(expression string) []string {
	if !strings.Contains(expression, "$") {
		return nil
	}
	_, names, _ := compile(expression) // validate reports an invalid expression
	return names
}

// Input is a variable that no earlier call binds, with the first call that uses it.
type Input struct{ Name, Call string }

// Inputs lists the variables that must be given for the calls to run in order.
func Inputs(calls []Call) (inputs []Input) {
	known := map[string]bool{}
	for _, call := range calls {
		for _, name := range call.Needs() {
			if !known[name] {
				inputs = append(inputs, Input{name, call.Name})
			}
			known[name] = true
		}
		for name := range call.Bind {
			known[name] = true
		}
	}
	return inputs
}
