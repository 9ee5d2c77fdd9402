package server

import (
	"context"
	"slices"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// maxSuggestions is the protocol's limit for one result.
const maxSuggestions = 100

// Completer suggests values for an argument of a prompt or a variable of a template.
type Completer struct {
	Argument string
	// Suggest returns the values for what has been typed, best first; the client gets
	// the first 100. The call's arguments are those that the user has already filled in.
	Suggest func(ctx context.Context, call *Call, typed string) ([]string, error)
}

func (c *Call) complete(ctx context.Context) (rawjson.Value, error) {
	completers, err := c.peer.server.completers(rawjson.Members(c.params.Get("ref")))
	if err != nil {
		return nil, err
	}
	argument := rawjson.Members(c.params.Get("argument"))
	if argument.Text("name") == "" || rawjson.Kind(argument.Get("value")) != '"' {
		return nil, invalidParams("The request needs an argument with a name and a value")
	}
	c.arguments = rawjson.Members(rawjson.Get(c.params.Get("context"), "arguments")).Raw()
	var values []string
	forArgument := func(completer Completer) bool { return completer.Argument == argument.Text("name") }
	if at := slices.IndexFunc(completers, forArgument); at >= 0 {
		c.flow.Yield()
		values, err = completers[at].Suggest(ctx, c, argument.Text("value"))
		if err != nil {
			return nil, err
		}
	}
	first := append([]string{}, values[:min(len(values), maxSuggestions)]...)
	completion, err := rawjson.Encode(schema.Completion{
		Values: first, Total: len(values), HasMore: len(first) < len(values),
	})
	return rawjson.Set(nil, completion, "completion"), err
}

func (s *Server) completers(ref rawjson.Object) ([]Completer, error) {
	switch ref.Text("type") {
	case "ref/prompt":
		if prompt, ok := find(s, &s.prompts, ref.Text("name")); ok {
			return prompt.completers, nil
		}
		return nil, invalidParams("Unknown prompt: %.200s", ref.Text("name"))
	case "ref/resource":
		template, isTemplate := find(s, &s.templates, ref.Text("uri"))
		if _, isResource := find(s, &s.resources, ref.Text("uri")); isTemplate || isResource {
			return template.completers, nil
		}
		return nil, invalidParams("Unknown resource template: %.200s", ref.Text("uri"))
	}
	return nil, invalidParams("The request needs a ref of the type ref/prompt or ref/resource")
}
