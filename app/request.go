package app

import (
	"context"
	"hash/crc32"
	"slices"
	"strings"

	"mcploupe/app/cost"
	"mcploupe/app/document"
	"mcploupe/app/form"
	"mcploupe/app/output"
	"mcploupe/app/workspace"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// answer is the result of any request, as far as it can be shown.
type answer struct {
	Content    []schema.Content          `json:"content"`
	Structured rawjson.Value             `json:"structuredContent"`
	IsError    bool                      `json:"isError"`
	Contents   []schema.ResourceContents `json:"contents"`
	Messages   []schema.PromptMessage    `json:"messages"`

	raw      rawjson.Value
	checked  bool
	warnings []string
}

// readAnswer takes what it understands of a result. The Raw tab has the rest.
func readAnswer(raw rawjson.Value) answer {
	var read answer
	_ = rawjson.Decode(raw, &read)
	read.raw = raw
	return read
}

// job makes a request.
type job func(context.Context, *client.Client, []client.CallOption) (answer, error)

func jobFor(request workspace.Request) job {
	return func(ctx context.Context, server *client.Client, options []client.CallOption) (answer, error) {
		switch {
		case request.Name == "":
			raw, toolFailed, err := Send(ctx, server, request.Method, request.Arguments, options...)
			return answer{raw: raw, IsError: toolFailed}, err
		case request.Method == schema.MethodReadResource:
			result, err := server.ReadResource(ctx, request.Name, options...)
			if err != nil {
				return answer{}, err
			}
			return answer{raw: result.Raw, Contents: result.Contents}, nil
		case request.Method == schema.MethodGetPrompt:
			result, err := server.GetPrompt(ctx, request.Name, request.Arguments, options...)
			if err != nil {
				return answer{}, err
			}
			return answer{raw: result.Raw, Messages: result.Messages}, nil
		case request.AsTask:
			options = append(options, client.AsTask())
		}
		result, err := server.CallTool(ctx, request.Name, request.Arguments, options...)
		if err != nil {
			return answer{}, err
		}
		return answer{
			raw: result.Raw, Content: result.Content, Structured: result.StructuredContent,
			IsError: result.IsError, checked: result.Checked, warnings: result.Warnings,
		}, nil
	}
}

// Result is an answer, ready to be shown. A notification's has the size 0.
type Result struct {
	workspace.Facts
	// OnDisk says that only the facts are in memory.
	OnDisk bool
	Blocks []output.Block
	// Structured is nil for a result that has none.
	Raw, Structured *document.Document
}

// prepare does the slow work of showing, which is not counted in the time that the request took.
func (a answer) prepare(secrets secret.Set) *Result {
	blocks := output.Builder{Secrets: secrets}
	result := &Result{Blocks: slices.Concat(blocks.Contents(a.Content), blocks.Resources(a.Contents), blocks.Messages(a.Messages))}
	result.Facts = workspace.Facts{Size: int64(len(a.raw)), Digest: crc32.ChecksumIEEE(a.raw), IsError: a.IsError, Checked: a.checked}
	if a.raw != nil {
		result.Raw = document.JSONLater(secrets.Bytes(a.raw))
	}
	if a.Structured != nil {
		result.Structured = document.JSONLater(secrets.Bytes(a.Structured))
	}
	if a.Contents != nil {
		result.Cache = output.CacheHint(rawjson.Members(a.raw))
	}
	for _, warning := range a.warnings {
		result.Warnings = append(result.Warnings, secrets.Text(warning))
	}
	// A model is given the text. What an image costs depends on the model.
	for _, block := range result.Blocks {
		if block.Text != nil {
			result.Tokens += cost.Tokens(block.Text.Text)
		}
	}
	if len(result.Blocks) == 0 {
		result.Tokens = cost.Tokens(a.Structured)
	}
	return result
}

// sentKey is the place in the workspace of the requests that are sent by hand.
const sentKey = "request"

// Composed returns what was last typed into the box for any request.
func (s *Server) Composed() (method, params string) {
	return s.record.Items[sentKey].Method, s.record.Items[sentKey].Arguments
}

// Compose remembers what is typed there.
func (s *Server) Compose(method, params string) {
	s.editItem(sentKey, func(item *workspace.Item) { item.Method, item.Arguments = method, params })
}

// Send sends any request by hand. Its run joins Sent.
func (s *Server) Send(method, paramsText string) {
	request := workspace.Request{Method: strings.TrimSpace(method)}
	if strings.TrimSpace(paramsText) != "" {
		var err error
		if request.Arguments, err = form.ParseObject(paramsText); err != nil {
			s.Sent.refuse("The params are not a JSON object", err)
			return
		}
	}
	s.lastCall = func() { s.Sent.start(request) }
	s.lastCall()
}
