package listing

import (
	"cmp"
	"strings"

	"mcploupe/app/cost"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// Kind is the kind of thing that a server lists.
type Kind string

// The kinds.
const (
	Tool     Kind = "tool"
	Resource Kind = "resource"
	Template Kind = "template"
	Prompt   Kind = "prompt"
	Skill    Kind = "skill"
	Event    Kind = "event"
)

// Destructive is the badge of a tool with destructiveHint.
const Destructive = "destructive"

// ReadOnly is the badge of a tool with readOnlyHint.
const ReadOnly = "read-only"

// Definition is an entry of any of a server's lists.
type Definition struct {
	Kind Kind
	// Key is the name, URI or URI template.
	Key                string
	Title, Description string
	// Badges are a tool's hints, a resource's media type or an event's delivery modes.
	Badges []string
	// Schema describes the arguments. For templates and prompts it is generated.
	Schema rawjson.Value
	Raw    rawjson.Value
	// Fault says what is wrong with the entry, and Dropped that the client must not use it.
	Fault   string
	Dropped bool
	// Tokens estimates what the entry costs a model.
	Tokens int
	// Repeatable says that a tool is marked read-only or idempotent.
	Repeatable bool
	// Task says whether a tool runs as a task.
	Task schema.TaskSupport
}

// Parse reads an entry that was saved. Its faults show once the server lists it again.
func Parse(kind Kind, raw rawjson.Value) Definition {
	var definition Definition
	key := "name"
	switch kind {
	case Tool:
		definition = defineTool(decode[schema.Tool](raw))
	case Resource:
		definition = defineResource(decode[schema.Resource](raw))
		key = "uri"
	case Template:
		definition = defineTemplate(decode[schema.ResourceTemplate](raw))
		key = "uriTemplate"
	default:
		definition = definePrompt(decode[schema.Prompt](raw))
	}
	definition.Key = rawjson.Members(raw).Text(key)
	definition.Raw = raw
	definition.Tokens = cost.Tokens(raw)
	return definition
}

func decode[T any](raw rawjson.Value) T {
	var value T
	_ = rawjson.Decode(raw, &value) // a malformed entry is shown as far as it can be read
	return value
}

func defineTool(tool schema.Tool) Definition {
	hints := tool.Annotations
	isSet := func(hint *bool) bool { return hint != nil && *hint }
	var badges []string
	switch {
	case isSet(hints.ReadOnly):
		badges = append(badges, ReadOnly)
	case isSet(hints.Destructive):
		badges = append(badges, Destructive)
	case isSet(hints.Idempotent):
		badges = append(badges, "idempotent")
	}
	if isSet(hints.OpenWorld) {
		badges = append(badges, "open world")
	}
	return Definition{
		Kind:        Tool,
		Title:       cmp.Or(tool.Title, hints.Title),
		Description: tool.Description,
		Badges:      badges,
		Schema:      tool.InputSchema,
		Repeatable:  isSet(hints.ReadOnly) || isSet(hints.Idempotent),
		Task:        tool.Execution.TaskSupport,
	}
}

func defineResource(resource schema.Resource) Definition {
	return Definition{
		Kind:        Resource,
		Title:       cmp.Or(resource.Title, resource.Name),
		Description: resource.Description,
		Badges:      strings.Fields(resource.MIMEType),
	}
}

func defineTemplate(template schema.ResourceTemplate) Definition {
	return Definition{
		Kind:        Template,
		Title:       cmp.Or(template.Title, template.Name),
		Description: template.Description,
		Badges:      strings.Fields(template.MIMEType),
		Schema:      stringsSchema(templateVariables(template.URITemplate)),
	}
}

func definePrompt(prompt schema.Prompt) Definition {
	return Definition{
		Kind:        Prompt,
		Title:       prompt.Title,
		Description: prompt.Description,
		Schema:      stringsSchema(prompt.Arguments),
	}
}

// stringsSchema returns the schema of an object whose properties are all strings.
func stringsSchema(arguments []schema.PromptArgument) rawjson.Value {
	var properties rawjson.Object
	var required []rawjson.Value
	for _, argument := range arguments {
		property := rawjson.Object{
			{Name: "type", Value: rawjson.Quote("string")},
			{Name: "description", Value: rawjson.Quote(argument.Description)},
		}
		properties = properties.With(argument.Name, property.Raw())
		if argument.Required {
			required = append(required, rawjson.Quote(argument.Name))
		}
	}
	return rawjson.Object{
		{Name: "properties", Value: properties.Raw()},
		{Name: "required", Value: rawjson.Array(required)},
	}.Raw()
}
