package suite

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/jq"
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
}

// Passed reports whether all was as expected.
func (o Outcome) Passed() bool { return len(o.Failures) == 0 }

// Run makes a call and checks its assertions.
func Run(ctx context.Context, server *client.Client, call Call, options ...client.CallOption) Outcome {
	if call.Tool != "" && server.Server().Capabilities.Tools != nil {
		// The list says which headers to send and which tools need a task. If listing fails, call anyway.
		_, _ = server.ListTools(ctx)
	}
	outcome := Outcome{Call: call}
	began := time.Now()
	outcome.Result, outcome.Err = send(ctx, server, call.normalized(), options)
	outcome.Took = time.Since(began)
	refusal, refused := errors.AsType[*jsonrpc.Error](outcome.Err)
	if refused && !errors.Is(outcome.Err, client.ErrAuthorization) {
		outcome.Result = rawjson.Object{{Name: "error", Value: rawjson.MustEncode(refusal)}}.Raw()
	}
	outcome.Failures = outcome.findFailures(ctx)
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

func (o Outcome) findFailures(ctx context.Context) (failures []Failure) {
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
	case len(o.Call.Expect) == 0:
		return nil
	}
	input := jq.Decode(string(o.Result))
	for _, assertion := range o.Call.Expect {
		if failure := check(ctx, runLimit, assertion, input); failure != nil {
			failures = append(failures, *failure)
		}
	}
	return failures
}

// MaskedFailures returns the failures with credentials masked. It evaluates the assertions again on
// a masked result, because a truncated value may hold half a credential, which masking would miss.
func (o Outcome) MaskedFailures(ctx context.Context, secrets secret.Set) []Failure {
	reworded := map[string]Failure{}
	if masked := secrets.Bytes(o.Result); !o.Passed() && !bytes.Equal(masked, o.Result) {
		o.Result = masked
		for _, failure := range o.findFailures(ctx) {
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
