package main

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"mcploupe/core/schema"
	"mcploupe/core/server"
)

// contactSchema has the keywords of JSON Schema 2020-12 that must survive a listing.
const contactSchema = `{
	"$schema": "https://json-schema.org/draft/2020-12/schema", "type": "object", "additionalProperties": false,
	"$defs": {"address": {"$anchor": "addressDef", "type": "object", "properties": {"street": {"type": "string"}, "city": {"type": "string"}}}},
	"properties": {
		"name": {"type": "string"}, "phone": {"type": "string"}, "email": {"type": "string"},
		"address": {"$ref": "#/$defs/address"}, "contactMethod": {"type": "string", "enum": ["phone", "email"]}
	},
	"allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
	"if": {"properties": {"contactMethod": {"const": "phone"}}, "required": ["contactMethod"]},
	"then": {"required": ["phone"]}, "else": {"required": ["email"]}
}`

func tool(name, description string) schema.Tool {
	return schema.Tool{Name: name, Description: description}
}

func withInput(definition schema.Tool, input json.RawMessage) schema.Tool {
	definition.InputSchema = input
	return definition
}

// objectWith returns the schema of an object with one required property.
func objectWith(name, kind string) json.RawMessage {
	return json.RawMessage(`{"type":"object","properties":{"` + name + `":{"type":"` + kind + `"}},"required":["` + name + `"]}`)
}

func fixedResult(blocks ...schema.Content) server.ToolHandler {
	return func(context.Context, *server.Call) (schema.ToolResult, error) {
		return schema.ToolResult{Content: blocks}, nil
	}
}

func addTools(s *server.Server) error {
	const mirrored = `{"type":"object","properties":{"region":{"type":"string","x-mcp-header":"Region"}},"required":["region"]}`
	done := fixedResult(schema.Text("Done."))
	return errors.Join(
		s.AddTool(tool("test_simple_text", "Returns a text."),
			fixedResult(schema.Text("This is a simple text response for testing."))),
		s.AddTool(tool("test_image_content", "Returns an image."), fixedResult(image)),
		s.AddTool(tool("test_audio_content", "Returns a sound."), fixedResult(audio)),
		s.AddTool(tool("test_embedded_resource", "Returns a resource."),
			fixedResult(embedded("test://embedded-resource", "text/plain", "This is an embedded resource content."))),
		s.AddTool(tool("test_multiple_content_types", "Returns a text, an image and a resource."), fixedResult(
			schema.Text("Multiple content types test:"),
			image,
			embedded("test://mixed-content-resource", "application/json", `{"test":"data","value":123}`),
		)),
		s.AddTool(tool("test_error_handling", "Reports that it failed."), reportError),
		s.AddTool(tool("test_tool_with_logging", "Logs three messages."), logSteps),
		s.AddTool(tool("test_logging_tool", "Logs three messages."), logSteps),
		s.AddTool(tool("test_tool_with_progress", "Reports its progress three times."), reportProgress),
		s.AddTool(withInput(tool("json_schema_2020_12_tool", "Takes a contact."), json.RawMessage(contactSchema)),
			done),
		s.AddTool(withInput(tool("test_custom_header", "Has its argument mirrored in a header."), json.RawMessage(mirrored)),
			done),
		s.AddTool(tool("test_trigger_tool_change", "Changes the list of tools."),
			func(context.Context, *server.Call) (schema.ToolResult, error) {
				return textResult("Done."), s.AddTool(tool("added_tool", "Added while the server ran."), done)
			}),
		s.AddTool(tool("test_trigger_prompt_change", "Changes the list of prompts."),
			func(context.Context, *server.Call) (schema.ToolResult, error) {
				added := prompt("added_prompt", "Added while the server ran.")
				return textResult("Done."), s.AddPrompt(added, fixedPrompt(schema.Text("Hello.")))
			}),
	)
}

func reportError(context.Context, *server.Call) (schema.ToolResult, error) {
	result := textResult("This tool intentionally returns an error for testing")
	result.IsError = true
	return result, nil
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// inSteps leaves time after each step, so that its notification arrives on its own.
func inSteps[T any](ctx context.Context, steps []T, take func(T)) (schema.ToolResult, error) {
	for _, step := range steps {
		take(step)
		if err := sleep(ctx, 50*time.Millisecond); err != nil {
			return schema.ToolResult{}, err
		}
	}
	return textResult("Done."), nil
}

func logSteps(ctx context.Context, call *server.Call) (schema.ToolResult, error) {
	steps := []string{"Tool execution started", "Tool processing data", "Tool execution completed"}
	return inSteps(ctx, steps, func(text string) { call.Log("info", text) })
}

func reportProgress(ctx context.Context, call *server.Call) (schema.ToolResult, error) {
	report := func(done float64) { call.Progress(schema.Progress{Progress: done, Total: 100}) }
	return inSteps(ctx, []float64{0, 50, 100}, report)
}
