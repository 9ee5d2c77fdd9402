package app

import (
	"cmp"
	"context"
	"strings"

	"github.com/yosida95/uritemplate/v3"

	"mcploupe/app/cost"
	"mcploupe/app/output"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// ItemKind is the sort of thing that a server lists.
type ItemKind string

// The kinds of item.
const (
	Tool     ItemKind = "tool"
	Resource ItemKind = "resource"
	Template ItemKind = "template"
	Prompt   ItemKind = "prompt"
)

// Definition is an entry of any of a server's lists.
type Definition struct {
	Kind ItemKind
	// Key is the name, URI or URI template.
	Key                string
	Title, Description string
	// Badges are its hints or its media type.
	Badges []string
	// Schema is that of its arguments. It is made up for templates and prompts.
	Schema  rawjson.Value
	Raw     rawjson.Value
	Fault   string
	Dropped bool
	// Tokens is an estimate of what it costs a model.
	Tokens int
	// Task says whether a tool runs as a task.
	Task schema.TaskSupport
}

// Listing is one of a server's lists.
type Listing struct {
	Entries []Definition
	// Fault says why it may be incomplete, and Cache how long it is said to stay fresh.
	Fault, Cache string
}

// List fetches one of a server's lists.
func List(ctx context.Context, server *client.Client, kind ItemKind) (Listing, error) {
	switch kind {
	case Tool:
		return define(ctx, server.ListTools, defineTool)
	case Resource:
		return define(ctx, server.ListResources, defineResource)
	case Template:
		return define(ctx, server.ListResourceTemplates, defineTemplate)
	}
	return define(ctx, server.ListPrompts, definePrompt)
}

func define[T any](ctx context.Context, fetch func(context.Context, ...client.CallOption) (client.List[T], error), convert func(T) Definition) (Listing, error) {
	list, err := fetch(ctx)
	definitions := make([]Definition, len(list.Entries))
	for i, entry := range list.Entries {
		definition := convert(entry.Value)
		definition.Key, definition.Raw, definition.Fault, definition.Dropped = entry.Key, entry.Raw, entry.Fault, entry.Dropped
		definition.Tokens = cost.Tokens(entry.Raw)
		definitions[i] = definition
	}
	return Listing{definitions, list.Fault, output.CacheHint(rawjson.Members(list.Rest))}, err
}

// definitionOf reads an entry that was kept. What is wrong with it shows once the server lists it again.
func definitionOf(kind ItemKind, raw rawjson.Value) (definition Definition) {
	key := "name"
	switch kind {
	case Tool:
		definition = defineTool(decoded[schema.Tool](raw))
	case Resource:
		definition, key = defineResource(decoded[schema.Resource](raw)), "uri"
	case Template:
		definition, key = defineTemplate(decoded[schema.ResourceTemplate](raw)), "uriTemplate"
	default:
		definition = definePrompt(decoded[schema.Prompt](raw))
	}
	definition.Key, definition.Raw, definition.Tokens = rawjson.Members(raw).Text(key), raw, cost.Tokens(raw)
	return definition
}

func decoded[T any](raw rawjson.Value) (value T) {
	_ = rawjson.Decode(raw, &value)
	return value
}

func defineResource(resource schema.Resource) Definition {
	return Definition{Kind: Resource, Title: cmp.Or(resource.Title, resource.Name), Description: resource.Description, Badges: strings.Fields(resource.MIMEType)}
}

func defineTool(tool schema.Tool) Definition {
	definition := Definition{Kind: Tool, Title: cmp.Or(tool.Title, tool.Annotations.Title), Description: tool.Description, Schema: tool.InputSchema, Task: tool.Execution.TaskSupport}
	stated := func(hint *bool) bool { return hint != nil && *hint }
	switch hints := tool.Annotations; {
	case stated(hints.ReadOnly):
		definition.Badges = append(definition.Badges, "read-only")
	case stated(hints.Destructive):
		definition.Badges = append(definition.Badges, Destructive)
	case stated(hints.Idempotent):
		definition.Badges = append(definition.Badges, "idempotent")
	}
	if stated(tool.Annotations.OpenWorld) {
		definition.Badges = append(definition.Badges, "open world")
	}
	return definition
}

// Destructive is the badge of a tool that says that it may destroy something.
const Destructive = "destructive"

func defineTemplate(template schema.ResourceTemplate) Definition {
	var variables []schema.PromptArgument
	if parsed, err := uritemplate.New(template.URITemplate); err == nil {
		for _, name := range parsed.Varnames() {
			// Only a simple expansion leaves a hole in the URI when it is missing.
			variables = append(variables, schema.PromptArgument{Name: name, Required: strings.Contains(template.URITemplate, "{"+name+"}")})
		}
	}
	return Definition{
		Kind: Template, Title: cmp.Or(template.Title, template.Name), Description: template.Description,
		Badges: strings.Fields(template.MIMEType), Schema: textArguments(variables),
	}
}

func definePrompt(prompt schema.Prompt) Definition {
	return Definition{Kind: Prompt, Title: prompt.Title, Description: prompt.Description, Schema: textArguments(prompt.Arguments)}
}

// textArguments returns the schema of an object of strings.
func textArguments(arguments []schema.PromptArgument) rawjson.Value {
	var properties rawjson.Object
	var required []rawjson.Value
	for _, argument := range arguments {
		property := rawjson.Object{{Name: "type", Value: rawjson.Quote("string")}, {Name: "description", Value: rawjson.Quote(argument.Description)}}
		if properties = properties.With(argument.Name, property.Raw()); argument.Required {
			required = append(required, rawjson.Quote(argument.Name))
		}
	}
	return rawjson.Object{{Name: "properties", Value: properties.Raw()}, {Name: "required", Value: rawjson.Array(required)}}.Raw()
}

// expand fills in a URI template. A variable may be a list or a map, as RFC 6570 allows.
func expand(template string, arguments rawjson.Value) (string, error) {
	parsed, err := uritemplate.New(template)
	if err != nil {
		return "", err
	}
	values := uritemplate.Values{}
	for _, variable := range rawjson.Members(arguments) {
		var parts []string
		for _, element := range rawjson.Elements(variable.Value) {
			parts = append(parts, rawjson.Plain(element))
		}
		for _, member := range rawjson.Members(variable.Value) {
			parts = append(parts, member.Name, rawjson.Plain(member.Value))
		}
		switch rawjson.Kind(variable.Value) {
		case '[':
			values.Set(variable.Name, uritemplate.List(parts...))
		case '{':
			values.Set(variable.Name, uritemplate.KV(parts...))
		default:
			values.Set(variable.Name, uritemplate.String(rawjson.Plain(variable.Value)))
		}
	}
	return parsed.Expand(values)
}

// Capabilities words each capability of a server, such as "resources: subscribe, listChanged".
func Capabilities(server client.Server) (lines []string) {
	for _, capability := range rawjson.Members(rawjson.Get(server.Raw, "capabilities")) {
		var features []string
		for _, feature := range rawjson.Members(capability.Value) {
			if string(feature.Value) != "false" {
				features = append(features, feature.Name)
			}
		}
		lines = append(lines, strings.TrimSuffix(capability.Name+": "+strings.Join(features, ", "), ": "))
	}
	return lines
}

// Send sends any request, or a notification if the method is named like one.
// The result is nil for a notification.
func Send(ctx context.Context, server *client.Client, method string, params rawjson.Value, options ...client.CallOption) (result rawjson.Value, toolFailed bool, err error) {
	if strings.HasPrefix(method, "notifications/") {
		return nil, false, server.Notify(ctx, method, params)
	}
	result, err = server.Send(ctx, method, params, options...)
	return result, method == schema.MethodCallTool && string(rawjson.Get(result, "isError")) == "true", err
}
