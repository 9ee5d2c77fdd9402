// Package request sends one request of any kind, and prepares its result for display.
package request

import (
	"context"
	"strings"

	"mcploupe/app/workspace"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// Reply is the result of any request, with the parts that can be displayed.
type Reply struct {
	Content    []schema.Content          `json:"content"`
	Structured rawjson.Value             `json:"structuredContent"`
	IsError    bool                      `json:"isError"`
	Contents   []schema.ResourceContents `json:"contents"`
	Messages   []schema.PromptMessage    `json:"messages"`

	// Raw is nil for a notification.
	Raw rawjson.Value `json:"-"`
	// checked says that it was validated against an output schema, and warnings how it failed.
	checked  bool
	warnings []string
}

// ParseReply reads what it understands of a raw result.
func ParseReply(raw rawjson.Value) Reply {
	var reply Reply
	_ = rawjson.Decode(raw, &reply) // the Raw tab shows the rest
	reply.Raw = raw
	return reply
}

// Send sends any request, or a notification if the method starts with "notifications/".
func Send(
	ctx context.Context, server *client.Client, method string, params rawjson.Value, options ...client.CallOption,
) (Reply, error) {
	if strings.HasPrefix(method, "notifications/") {
		return Reply{}, server.Notify(ctx, method, params)
	}
	result, err := server.Send(ctx, method, params, options...)
	toolFailed := method == schema.MethodCallTool && string(rawjson.Get(result, "isError")) == "true"
	return Reply{Raw: result, IsError: toolFailed}, err
}

// Do calls the tool, reads the resource or gets the prompt that a request names. One without a name is sent as it is.
func Do(ctx context.Context, server *client.Client, asked workspace.Request, options ...client.CallOption) (Reply, error) {
	switch {
	case asked.Name == "":
		return Send(ctx, server, asked.Method, asked.Arguments, options...)
	case asked.Method == schema.MethodReadResource:
		result, err := server.ReadResource(ctx, asked.Name, options...)
		if err != nil {
			return Reply{}, err
		}
		return Reply{Raw: result.Raw, Contents: result.Contents}, nil
	case asked.Method == schema.MethodGetPrompt:
		result, err := server.GetPrompt(ctx, asked.Name, asked.Arguments, options...)
		if err != nil {
			return Reply{}, err
		}
		return Reply{Raw: result.Raw, Messages: result.Messages}, nil
	}
	if asked.AsTask {
		options = append(options, client.AsTask())
	}
	result, err := server.CallTool(ctx, asked.Name, asked.Arguments, options...)
	if err != nil {
		return Reply{}, err
	}
	return Reply{
		Raw:        result.Raw,
		Content:    result.Content,
		Structured: result.StructuredContent,
		IsError:    result.IsError,
		checked:    result.Checked,
		warnings:   result.Warnings,
	}, nil
}
