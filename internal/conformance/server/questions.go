package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"mcploupe/core/schema"
	"mcploupe/core/server"
)

const (
	accountForm  = `{"type":"object","properties":{"username":{"type":"string"},"email":{"type":"string"}},"required":["username","email"]}`
	defaultsForm = `{"type":"object","properties":{
		"name": {"type":"string","default":"John Doe"},
		"age": {"type":"integer","default":30},
		"score": {"type":"number","default":95.5},
		"status": {"type":"string","enum":["active","inactive","pending"],"default":"active"},
		"verified": {"type":"boolean","default":true}}}`
	choicesForm = `{"type":"object","properties":{
		"untitledSingle": {"type":"string","enum":["option1","option2","option3"]},
		"titledSingle": {"type":"string","oneOf":[{"const":"value1","title":"First Option"},{"const":"value2","title":"Second Option"}]},
		"legacyEnum": {"type":"string","enum":["opt1","opt2","opt3"],"enumNames":["Option One","Option Two","Option Three"]},
		"untitledMulti": {"type":"array","items":{"type":"string","enum":["option1","option2","option3"]}},
		"titledMulti": {"type":"array","items":{"anyOf":[{"const":"value1","title":"First Choice"},{"const":"value2","title":"Second Choice"}]}}}}`
)

// question asks the client something, and returns the answer as a text.
type question func(context.Context, *server.Call) (string, error)

func form(key, message string, fields json.RawMessage) question {
	return func(ctx context.Context, call *server.Call) (string, error) {
		answer, err := call.Elicit(ctx, key, schema.Elicitation{Message: message, RequestedSchema: fields})
		return fmt.Sprintf("action=%s, content=%s", answer.Action, answer.Content), err
	}
}

func sample(key, prompt string) question {
	return func(ctx context.Context, call *server.Call) (text string, err error) {
		answer, err := call.Sample(ctx, key, schema.Sampling{Messages: userMessages(schema.Text(prompt)), MaxTokens: 100})
		for _, block := range answer.Content {
			if block.Text != nil {
				text += *block.Text
			}
		}
		return text, err
	}
}

func roots(ctx context.Context, call *server.Call) (string, error) {
	listed, err := call.Roots(ctx, "client_roots")
	return fmt.Sprint(listed), err
}

// answerTool returns a handler that returns the answer to a question, after a label.
func answerTool(label string, ask question) server.ToolHandler {
	return func(ctx context.Context, call *server.Call) (schema.ToolResult, error) {
		answer, err := ask(ctx, call)
		return textResult(label + ": " + answer), err
	}
}

func addQuestions(s *server.Server) error {
	return errors.Join(
		s.AddTool(withInput(tool("test_sampling", "Passes a prompt to the client's model."), objectWith("prompt", "string")),
			answerTool("LLM response", func(ctx context.Context, call *server.Call) (string, error) {
				return sample("reply", call.Text("prompt"))(ctx, call)
			})),
		s.AddTool(withInput(tool("test_elicitation", "Asks for an account."), objectWith("message", "string")),
			answerTool("User response", func(ctx context.Context, call *server.Call) (string, error) {
				return form("account", call.Text("message"), json.RawMessage(accountForm))(ctx, call)
			})),
		s.AddTool(tool("test_elicitation_sep1034_defaults", "Shows a form with defaults."),
			answerTool("Elicitation completed", form("profile", "Are these right?", json.RawMessage(defaultsForm)))),
		s.AddTool(tool("test_elicitation_sep1330_enums", "Shows a form with each kind of choice."),
			answerTool("Elicitation completed", form("choices", "Take your pick.", json.RawMessage(choicesForm)))),
	)
}
