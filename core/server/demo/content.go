package demo

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"mcploupe/assets"
	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/internal/base/rawjson"
)

const readme = `# The local server

Each message to this server passes its listeners, which may change, delay,
pause or reject it. The timeline shows what each listener did.

So far the listener "audit" has seen %d events.
`

func textResource(call *server.Call, mediaType, text string) (schema.ResourceResult, error) {
	contents := schema.ResourceContents{URI: call.URI(), MIMEType: mediaType, Text: &text}
	return schema.ResourceResult{Contents: []schema.ResourceContents{contents}}, nil
}

// prefixCompleter suggests the values that start with what was typed, ignoring case.
func prefixCompleter(argument string, values ...string) server.Completer {
	suggest := func(_ context.Context, _ *server.Call, typed string) (matches []string, err error) {
		for _, value := range values {
			if strings.HasPrefix(strings.ToLower(value), strings.ToLower(typed)) {
				matches = append(matches, value)
			}
		}
		return matches, nil
	}
	return server.Completer{Argument: argument, Suggest: suggest}
}

func (d *Demo) addResources() error {
	return errors.Join(
		d.AddResource(schema.Resource{
			URI: "demo://readme", Name: "readme", Description: "What this server is for.", MIMEType: "text/markdown",
		}, d.readReadme),
		d.AddResource(schema.Resource{
			URI: "demo://logo", Name: "logo", Description: "The icon of MCP Loupe.", MIMEType: "image/png",
		}, readLogo),
		d.AddResourceTemplate(schema.ResourceTemplate{
			URITemplate: "demo://users/{id}",
			Name:        "user",
			Description: "A made-up record for any id.",
			MIMEType:    "application/json",
		}, readUser, prefixCompleter("id", "1", "2", "3", "10", "42", "100")),
	)
}

func (d *Demo) readReadme(_ context.Context, call *server.Call) (schema.ResourceResult, error) {
	return textResource(call, "text/markdown", fmt.Sprintf(readme, d.events.Load()))
}

func readLogo(_ context.Context, call *server.Call) (schema.ResourceResult, error) {
	blob := base64.StdEncoding.EncodeToString(assets.Icon)
	logo := schema.ResourceContents{URI: call.URI(), MIMEType: "image/png", Blob: &blob}
	return schema.ResourceResult{Contents: []schema.ResourceContents{logo}}, nil
}

func readUser(_ context.Context, call *server.Call) (schema.ResourceResult, error) {
	id := call.Text("id")
	record := fmt.Sprintf(`{"id":%s,"name":%s}`, rawjson.Quote(id), rawjson.Quote("User "+id))
	return textResource(call, "application/json", record)
}

func userPrompt(text string) (schema.PromptResult, error) {
	return schema.PromptResult{Messages: []schema.PromptMessage{{Role: "user", Content: schema.Text(text)}}}, nil
}

func (d *Demo) addPrompts() error {
	greet := schema.Prompt{
		Name:        "greet",
		Description: "Asks for a greeting.",
		Arguments:   []schema.PromptArgument{{Name: "name", Description: "Whom to greet."}},
	}
	return d.AddPrompt(greet, func(_ context.Context, call *server.Call) (schema.PromptResult, error) {
		return userPrompt("Write a short greeting for " + cmp.Or(call.Text("name"), "the world") + ".")
	}, prefixCompleter("name", "Ada", "Alan", "Barbara", "Edsger", "Grace"))
}
