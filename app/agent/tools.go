package agent

import (
	"context"
	"strings"

	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// tool is one of the debugger's tools.
type tool struct {
	name, description string
	// properties is the JSON of the arguments' schemas, without "server".
	properties string
	required   []string
	readOnly   bool
	run        func(*session, context.Context, *server.Call) answer
}

func (d *Debugger) tools() []tool {
	return []tool{{
		name: "list",
		description: "List what the server under test offers, one line for each entry. " +
			"With name or raw, gives exact JSON with the schemas.",
		properties: `{
			"kind": {"type": "string",
				"description": "Default: tools. info is the server's version, capabilities and instructions.",
				"enum": ["tools", "resources", "templates", "prompts", "skills", "events", "info"]},
			"name": {"type": "string", "description": "Give only the entry with this name or URI, in full."},
			"raw": {"type": "boolean", "description": "Give every entry in full."}}`,
		readOnly: true,
		run:      (*session).list,
	}, {
		name: "call",
		description: "Call a tool of the server under test. Arguments are sent as written, even if they break its schema. " +
			"A failure comes with the server's stderr.",
		properties: `{
			"tool": {"type": "string", "description": "The tool's name."},
			"arguments": {"type": "object", "description": "The tool's arguments."},
			"raw": {"type": "boolean", "description": "Give the result's exact JSON, with _meta and binary data."},
			"elicit": {"type": "object", "description": "Form values to accept an elicitation with. Default: decline."},
			"sample": {"type": "string", "description": "The model's reply to a sampling request. Default: refuse."}}`,
		required: []string{"tool"},
		run:      (*session).call,
	}, {
		name:        "read",
		description: "Read a resource of the server under test, or the rest of an answer that was cut.",
		properties: `{
			"uri": {"type": "string", "description": "The resource's URI, or the one at the end of a cut answer."},
			"raw": {"type": "boolean", "description": "Give the result's exact JSON, with _meta and binary data."}}`,
		required: []string{"uri"},
		readOnly: true,
		run:      (*session).read,
	}, {
		name: "restart",
		description: "Restart the server under test, after you edit its code or it crashes. " +
			"A server at a URL is only reconnected. " +
			"Says which tools, resources and prompts changed and whether that breaks callers, or why it did not start.",
		properties: `{}`,
		run:        (*session).restart,
	}, {
		name: "check",
		description: "Check the server under test for protocol and compatibility problems, each with evidence and a fix. " +
			"Calls none of its tools, but covers your calls since the last restart.",
		properties: `{}`,
		readOnly:   true,
		run:        (*session).check,
	}, {
		name: "log",
		description: "Show the latest traffic and stderr of the server under test. If it is traced, each request lists " +
			"the middleware and listeners that ran, with file:line, outcome and what each changed.",
		properties: `{
			"filter": {"type": "string", "description": "Words that must all match: text, tool:NAME, method:NAME, ` +
			`status:error, kind:stderr, listener:NAME, outcome:changed, slow:100ms. A leading - negates a word."},
			"limit": {"type": "integer", "minimum": 1, "maximum": 1000, "description": "How many rows. Default: 20."},
			"row": {"type": "integer", "minimum": 1, "description": "Give row #N in full: exact messages and stack traces."}}`,
		readOnly: true,
		run:      (*session).log,
	}}
}

// definition returns the tool as it is listed. It takes "server" only where there are several.
func (t tool) definition(servers []string) schema.Tool {
	properties := rawjson.Compact([]byte(t.properties))
	choice := rawjson.Value(`{"type":"string","description":"Which server."}`)
	required := t.required
	if len(servers) > 1 {
		choice = rawjson.Set(choice, rawjson.MustEncode(servers), "enum")
	} else {
		choice = rawjson.Set(choice, rawjson.Quote("Not needed: there is only one."), "description")
	}
	// The rest of a cut answer belongs to no server.
	if len(servers) > 1 && t.name != "read" {
		required = append([]string{"server"}, required...)
	}
	input := rawjson.Object{
		{Name: "type", Value: rawjson.Quote("object")},
		{Name: "properties", Value: rawjson.Set(properties, choice, "server")},
		{Name: "additionalProperties", Value: rawjson.Value("false")},
	}
	if len(required) > 0 {
		input = input.With("required", rawjson.MustEncode(required))
	}
	return schema.Tool{
		Name:        t.name,
		Description: t.description,
		InputSchema: input.Raw(),
		Annotations: schema.ToolAnnotations{ReadOnly: new(t.readOnly)},
	}
}

func (d *Debugger) handler(tool tool) server.ToolHandler {
	return func(ctx context.Context, call *server.Call) (schema.ToolResult, error) {
		if uri := call.Text("uri"); strings.HasPrefix(uri, restPrefix) {
			return d.answers.rest(uri).result(), nil
		}
		s, err := d.session(call.Text("server"))
		if err != nil {
			return failure(human.Sentence(err.Error())).result(), nil
		}
		whole := tool.run(s, ctx, call)
		untold := s.userRestarts.untold.Swap(false)
		if untold {
			whole = whole.withNotes("The user restarted the server in the window since your last request.")
		}
		// Masking comes first, since half a secret cannot be recognized.
		whole.text = s.Secrets.Text(whole.text)
		return d.answers.firstPage(whole).result(), nil
	}
}

func wantsRaw(call *server.Call) bool { return call.Text("raw") == "true" }
