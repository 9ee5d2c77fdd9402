package main

import (
	"context"
	"errors"
	"fmt"

	"mcploupe/core/schema"
	"mcploupe/core/server"
)

func prompt(name, description string, required ...string) schema.Prompt {
	definition := schema.Prompt{Name: name, Description: description}
	for _, argument := range required {
		definition.Arguments = append(definition.Arguments, schema.PromptArgument{Name: argument, Required: true})
	}
	return definition
}

func fixedPrompt(blocks ...schema.Content) server.PromptHandler {
	return func(context.Context, *server.Call) (schema.PromptResult, error) {
		return schema.PromptResult{Messages: userMessages(blocks...)}, nil
	}
}

func addPrompts(s *server.Server) error {
	suggest := func(_ context.Context, _ *server.Call, typed string) ([]string, error) {
		return []string{typed + "1", typed + "2"}, nil
	}
	endings := server.Completer{Argument: "arg1", Suggest: suggest}
	return errors.Join(
		s.AddPrompt(prompt("test_simple_prompt", "Has one text."),
			fixedPrompt(schema.Text("This is a simple prompt for testing."))),
		s.AddPrompt(prompt("test_prompt_with_image", "Has an image."),
			fixedPrompt(image, schema.Text("Please analyze the image above."))),
		s.AddPrompt(prompt("test_prompt_with_arguments", "Repeats its arguments.", "arg1", "arg2"),
			repeatArguments, endings),
		s.AddPrompt(prompt("test_prompt_with_embedded_resource", "Has a resource.", "resourceUri"), embedResource),
		s.AddPrompt(prompt("test_input_required_result_prompt", "Asks for its context."), askContext),
	)
}

func repeatArguments(_ context.Context, call *server.Call) (schema.PromptResult, error) {
	text := fmt.Sprintf("Prompt with arguments: arg1='%s', arg2='%s'", call.Text("arg1"), call.Text("arg2"))
	return schema.PromptResult{Messages: userMessages(schema.Text(text))}, nil
}

func embedResource(_ context.Context, call *server.Call) (schema.PromptResult, error) {
	resource := embedded(call.Text("resourceUri"), "text/plain", "Embedded resource content for testing.")
	instruction := schema.Text("Please process the embedded resource above.")
	return schema.PromptResult{Messages: userMessages(resource, instruction)}, nil
}

func askContext(ctx context.Context, call *server.Call) (schema.PromptResult, error) {
	answer, err := form("user_context", "What context should the prompt use?", objectWith("context", "string"))(ctx, call)
	return schema.PromptResult{Messages: userMessages(schema.Text(answer))}, err
}
