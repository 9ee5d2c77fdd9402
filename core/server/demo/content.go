package demo

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcploupe/assets"
	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/internal/base/rawjson"
)

const readme = `# The local server

Each message to this server goes past its listeners, which may change, delay,
hold or refuse it. The timeline shows what each of them did.

So far the listener "audit" has seen %d events.
`

func textResource(call *server.Call, mediaType, text string) (schema.ResourceResult, error) {
	return schema.ResourceResult{Contents: []schema.ResourceContents{{URI: call.URI(), MIMEType: mediaType, Text: &text}}}, nil
}

// suggesting completes an argument with those of the values that start as it does, in any case.
func suggesting(argument string, values ...string) server.Completer {
	return server.Completer{Argument: argument, Suggest: func(_ context.Context, _ *server.Call, typed string) ([]string, error) {
		return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return !strings.HasPrefix(strings.ToLower(value), strings.ToLower(typed)) }), nil
	}}
}

func (d *Demo) addResources() error {
	return errors.Join(
		d.AddResource(schema.Resource{URI: "demo://readme", Name: "readme", Description: "What this server is for.", MIMEType: "text/markdown"},
			func(_ context.Context, call *server.Call) (schema.ResourceResult, error) {
				return textResource(call, "text/markdown", fmt.Sprintf(readme, d.events.Load()))
			}),
		d.AddResource(schema.Resource{URI: "demo://logo", Name: "logo", Description: "The icon of MCP Loupe.", MIMEType: "image/png"},
			func(_ context.Context, call *server.Call) (schema.ResourceResult, error) {
				logo := schema.ResourceContents{URI: call.URI(), MIMEType: "image/png", Blob: new(base64.StdEncoding.EncodeToString(assets.Icon))}
				return schema.ResourceResult{Contents: []schema.ResourceContents{logo}}, nil
			}),
		d.AddResourceTemplate(schema.ResourceTemplate{URITemplate: "demo://users/{id}", Name: "user", Description: "A made-up record for any id.", MIMEType: "application/json"},
			func(_ context.Context, call *server.Call) (schema.ResourceResult, error) {
				id := call.Text("id")
				return textResource(call, "application/json", fmt.Sprintf(`{"id":%s,"name":%s}`, rawjson.Quote(id), rawjson.Quote("User "+id)))
			}, suggesting("id", "1", "2", "3", "10", "42", "100")),
	)
}

func userSays(text string) (schema.PromptResult, error) {
	return schema.PromptResult{Messages: []schema.PromptMessage{{Role: "user", Content: schema.Text(text)}}}, nil
}

func (d *Demo) addPrompts() error {
	greet := schema.Prompt{Name: "greet", Description: "Asks for a greeting.", Arguments: []schema.PromptArgument{{Name: "name", Description: "Whom to greet."}}}
	return d.AddPrompt(greet, func(_ context.Context, call *server.Call) (schema.PromptResult, error) {
		return userSays("Write a short greeting for " + cmp.Or(call.Text("name"), "the world") + ".")
	}, suggesting("name", "Ada", "Alan", "Barbara", "Edsger", "Grace"))
}
