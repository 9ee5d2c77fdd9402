package suite

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"
	"time"

	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// Outcome is the result of running a saved call.
type Outcome struct {
	Call Call
	Took time.Duration
	// Result is what assertions see: the result, or {"error": ...} if the server refused.
	Result rawjson.Value
	// Err is the client's error, also where the call was meant to fail.
	Err      error
	Failures []Failure
	// Bound has the variables of the call's Bind that got a value.
	Bound Values

	scope Scope
}

var errNotSent = errors.New(`the call was not sent, because its "with" failed or a variable is missing`)

// Passed reports whether all was as expected.
func (o Outcome) Passed() bool { return len(o.Failures) == 0 }

// Run makes a call with the scope's variables, binds its own, and checks its assertions.
func (s Scope) Run(ctx context.Context, server *client.Client, call Call, options ...client.CallOption) Outcome {
	outcome := Outcome{Call: call, scope: s}
	prepared, failure := s.prepare(ctx, call)
	if failure != nil {
		outcome.Err = errNotSent
		outcome.Failures = []Failure{*failure}
		return outcome
	}
	if call.Tool != "" && server.Server().Capabilities.Tools != nil {
		// The list says which headers to send and which tools need a task. If listing fails, call anyway.
		_, _ = server.ListTools(ctx)
	}
	began := time.Now()
	outcome.Result, outcome.Err = send(ctx, server, prepared, options)
	outcome.Took = time.Since(began)
	refusal, refused := errors.AsType[*jsonrpc.Error](outcome.Err)
	if refused && !errors.Is(outcome.Err, client.ErrAuthorization) {
		outcome.Result = rawjson.Object{{Name: "error", Value: rawjson.MustEncode(refusal)}}.Raw()
	}
	outcome.Bound, outcome.Failures = outcome.check(ctx)
	return outcome
}

func send(ctx context.Context, server *client.Client, call Call, options []client.CallOption) (rawjson.Value, error) {
	switch {
	case call.Tool != "":
		result, err := server.CallTool(ctx, call.Tool, call.Arguments, options...)
		return cmp.Or(result, new(client.ToolResult)).Raw, err
	case call.Prompt != "":
		result, err := server.GetPrompt(ctx, call.Prompt, call.Arguments, options...)
		return cmp.Or(result, new(client.PromptResult)).Raw, err
	case call.Resource != "":
		result, err := server.ReadResource(ctx, call.Resource, options...)
		return cmp.Or(result, new(client.ResourceResult)).Raw, err
	case strings.HasPrefix(call.Method, "notifications/"):
		return nil, server.Notify(ctx, call.Method, call.Params)
	}
	return server.Send(ctx, call.Method, call.Params, options...)
}

// check returns the variables that the call binds, and its failures.
func (o Outcome) check(ctx context.Context) (Values, []Failure) {
	if errors.Is(o.Err, errNotSent) {
		_, failure := o.scope.prepare(ctx, o.Call)
		if failure == nil {
			return nil, nil
		}
		return nil, []Failure{*failure}
	}
	if failures := o.callFailures(); failures != nil {
		return nil, failures
	}
	return o.scope.Check(ctx, o.Call, o.Result)
}

// callFailures says whether the call itself went as expected.
func (o Outcome) callFailures() []Failure {
	callsTool := o.Call.Tool != "" || o.Call.Method == schema.MethodCallTool
	isError := callsTool && string(rawjson.Get(o.Result, "isError")) == "true"
	switch {
	case o.Err != nil && !o.Call.Fails:
		return []Failure{{Expected: "a result", Got: "an error: " + o.Err.Error()}}
	case o.Err != nil && o.Result == nil:
		// "fails" does not cover a crash or a timeout.
		return []Failure{{Expected: "a refusal or isError", Got: "another error: " + o.Err.Error()}}
	case isError && !o.Call.Fails:
		text := rawjson.Get(o.Result, "content", "0", "text")
		if text == nil {
			text = o.Result
		}
		return []Failure{{Expected: "success", Got: "isError: " + human.Cut(rawjson.Plain(text), maxShown)}}
	case o.Err == nil && !isError && o.Call.Fails:
		got := "success: " + human.Cut(rawjson.Plain(o.Result), maxShown)
		return []Failure{{Expected: "a refusal or isError", Got: got}}
	}
	return nil
}

// masked returns the outcome without credentials in its result and its variables, and whether it had any.
func (o Outcome) masked(secrets secret.Set) (Outcome, bool) {
	masked := o
	masked.Result = secrets.Bytes(o.Result)
	masked.scope = o.scope.masked(secrets)
	same := func(a, b rawjson.Value) bool { return bytes.Equal(a, b) }
	return masked, !same(masked.Result, o.Result) || !maps.EqualFunc(masked.scope.Values, o.scope.Values, same)
}

// MaskedFailures returns the failures with credentials masked. It evaluates the assertions again on
// a masked result, because a truncated value may hold half a credential, which masking would miss.
func (o Outcome) MaskedFailures(ctx context.Context, secrets secret.Set) []Failure {
	reworded := map[string]Failure{}
	if masked, differs := o.masked(secrets); differs && !o.Passed() {
		_, maskedFailures := masked.check(ctx)
		for _, failure := range maskedFailures {
			reworded[failure.Assertion] = failure
		}
		for _, failure := range o.Failures {
			// An assertion may pass on the masked result, and must still be reported.
			fallback := Failure{failure.Assertion, "true", "a value with a credential in it"}
			reworded[failure.Assertion] = cmp.Or(reworded[failure.Assertion], fallback)
		}
	}
	failures := make([]Failure, len(o.Failures))
	for i, failure := range o.Failures {
		failure = cmp.Or(reworded[failure.Assertion], failure)
		failures[i] = Failure{
			Assertion: secrets.Text(failure.Assertion),
			Expected:  secrets.Text(failure.Expected),
			Got:       secrets.Text(failure.Got),
		}
	}
	return failures
}
