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

// Outcome is how a call went.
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
		// The list says which headers to send and what needs a task. The call is worth making without it.
		_, _ = server.ListTools(ctx)
	}
	outcome, began := Outcome{Call: call}, time.Now()
	outcome.Result, outcome.Err = send(ctx, server, call.tidy(), options)
	outcome.Took = time.Since(began)
	if refusal, ok := errors.AsType[*jsonrpc.Error](outcome.Err); ok && !errors.Is(outcome.Err, client.ErrAuthorization) {
		outcome.Result = rawjson.Object{{Name: "error", Value: rawjson.MustEncode(refusal)}}.Raw()
	}
	outcome.Failures = outcome.judge(ctx)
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

func (o Outcome) judge(ctx context.Context) (failures []Failure) {
	isError := (o.Call.Tool != "" || o.Call.Method == schema.MethodCallTool) && string(rawjson.Get(o.Result, "isError")) == "true"
	switch {
	case o.Err != nil && !o.Call.Fails:
		return []Failure{{Expected: "a result", Got: "an error: " + o.Err.Error()}}
	case o.Err != nil && o.Result == nil:
		// A crash or a timeout is not the failure that anyone means.
		return []Failure{{Expected: "a refusal or isError", Got: "another error: " + o.Err.Error()}}
	case isError && !o.Call.Fails:
		said := rawjson.Get(o.Result, "content", "0", "text")
		if said == nil {
			said = o.Result
		}
		return []Failure{{Expected: "success", Got: "isError: " + human.Cut(rawjson.Plain(said), maxShown)}}
	case o.Err == nil && !isError && o.Call.Fails:
		return []Failure{{Expected: "a refusal or isError", Got: "success: " + human.Cut(rawjson.Plain(o.Result), maxShown)}}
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

// MaskedFailures returns the failures without credentials. They are worded anew
// from a masked result, since cutting may have left half of one, which no mask would find.
func (o Outcome) MaskedFailures(ctx context.Context, secrets secret.Set) []Failure {
	reworded := map[string]Failure{}
	if masked := secrets.Bytes(o.Result); !o.Passed() && !bytes.Equal(masked, o.Result) {
		o.Result = masked
		for _, failure := range o.judge(ctx) {
			reworded[failure.Assertion] = failure
		}
		for _, failure := range o.Failures {
			reworded[failure.Assertion] = cmp.Or(reworded[failure.Assertion], Failure{failure.Assertion, "true", "a value with a credential in it"})
		}
	}
	failures := make([]Failure, len(o.Failures))
	for i, failure := range o.Failures {
		failure = cmp.Or(reworded[failure.Assertion], failure)
		failures[i] = Failure{secrets.Text(failure.Assertion), secrets.Text(failure.Expected), secrets.Text(failure.Got)}
	}
	return failures
}
