package client

import (
	"context"
	"encoding/json"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// Completing is an argument of a prompt, or a variable of a resource template, as it is being typed.
type Completing struct {
	// Set either Prompt to a prompt's name, or Template to a URI template.
	Prompt, Template string
	Argument, Typed  string
	// Others has the arguments that are already filled in.
	Others map[string]string
}

// CompletionResult is a server's suggestions.
type CompletionResult struct {
	schema.Completion `json:"completion"`
	Raw               json.RawMessage `json:"-"`
}

// Complete asks for values that an argument could have.
func (c *Client) Complete(ctx context.Context, what Completing, options ...CallOption) (*CompletionResult, error) {
	if failure := checkText(what.Prompt + what.Template + what.Argument + what.Typed); failure != nil {
		return nil, failure
	}
	ref := map[string]string{"type": "ref/prompt", "name": what.Prompt}
	if what.Prompt == "" {
		ref = map[string]string{"type": "ref/resource", "uri": what.Template}
	}
	params := rawjson.Object{
		{Name: "ref", Value: rawjson.MustEncode(ref)},
		{Name: "argument", Value: rawjson.MustEncode(map[string]string{"name": what.Argument, "value": what.Typed})},
	}
	if len(what.Others) > 0 {
		params = params.With("context", rawjson.Set(nil, rawjson.MustEncode(what.Others), "arguments"))
	}
	_, answer, failure := c.request(ctx, schema.MethodComplete, params, options)
	result := &CompletionResult{Raw: answer.result}
	if failure == nil {
		failure = decodeResult(answer, result, "completion")
	}
	if failure != nil {
		return nil, failure
	}
	return result, nil
}
