package client

import (
	"context"
	"encoding/json"

	"mcploupe/core/schema"
)

// PromptResult is a prompt's messages.
type PromptResult struct {
	schema.PromptResult
	Raw json.RawMessage
}

// GetPrompt fills in a prompt. Arguments is a JSON object of strings, or nil.
func (c *Client) GetPrompt(ctx context.Context, name string, arguments json.RawMessage, options ...CallOption) (*PromptResult, error) {
	_, answer, failure := c.invoke(ctx, schema.MethodGetPrompt, name, arguments, options)
	result := &PromptResult{Raw: answer.result}
	if failure == nil {
		failure = decodeResult(answer, &result.PromptResult, "messages")
	}
	if failure != nil {
		return nil, failure
	}
	return result, nil
}
