package main

import (
	"context"
	"errors"
	"strings"
	"sync"

	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/internal/base/rawjson"
)

var (
	askName     = form("user_name", "What is your name?", objectWith("name", "string"))
	askConsent  = form("confirm", "Please confirm", objectWith("ok", "boolean"))
	askGreeting = sample("greeting", "Generate a greeting")
)

// together has all its questions open at once.
func together(questions ...question) question {
	return func(ctx context.Context, call *server.Call) (string, error) {
		answers, failures := make([]string, len(questions)), make([]error, len(questions))
		var asked sync.WaitGroup
		for i, ask := range questions {
			asked.Go(func() { answers[i], failures[i] = ask(ctx, call) })
		}
		asked.Wait()
		return strings.Join(answers, "; "), errors.Join(failures...)
	}
}

func askNameThenColor(ctx context.Context, call *server.Call) (string, error) {
	name, err := form("step1", "Step 1: What is your name?", objectWith("name", "string"))(ctx, call)
	if err != nil {
		return "", err
	}
	color, err := form("step2", "Step 2: What is your favorite color?", objectWith("color", "string"))(ctx, call)
	return name + "; " + color, err
}

func askWhatIsOffered(ctx context.Context, call *server.Call) (string, error) {
	var possible []question
	byCapability := map[string]question{"elicitation": askName, "sampling": askGreeting, "roots": roots}
	for capability, ask := range byCapability {
		if rawjson.Get(call.Session().Capabilities(), capability) != nil {
			possible = append(possible, ask)
		}
	}
	return together(possible...)(ctx, call)
}

func greetByName(ctx context.Context, call *server.Call) (schema.ToolResult, error) {
	nameForm := schema.Elicitation{Message: "What is your name?", RequestedSchema: objectWith("name", "string")}
	answer, err := call.Elicit(ctx, "user_name", nameForm)
	return textResult("Hello, " + rawjson.Text(rawjson.Get(answer.Content, "name")) + "!"), err
}

// addRounds adds the tools that take more than one round on 2026-07-28.
func addRounds(s *server.Server) error {
	const prefix = "test_input_required_result_"
	return errors.Join(
		s.AddTool(tool(prefix+"elicitation", "Asks for a name, and greets."), greetByName),
		s.AddTool(tool(prefix+"sampling", "Asks the client's model."),
			answerTool("The model said", sample("capital_question", "What is the capital of France?"))),
		s.AddTool(tool(prefix+"list_roots", "Asks for the roots."), answerTool("Roots", roots)),
		s.AddTool(tool(prefix+"request_state", "Ends well if its state comes back."),
			answerTool("state-ok", askConsent)),
		s.AddTool(tool(prefix+"tampered_state", "Fails if its state was changed."),
			answerTool("state-ok", askConsent)),
		s.AddTool(tool(prefix+"multiple_inputs", "Asks three things in one round."),
			answerTool("Answers", together(askName, askGreeting, roots))),
		s.AddTool(tool(prefix+"multi_round", "Asks two things in turn."), answerTool("Answers", askNameThenColor)),
		s.AddTool(tool(prefix+"capabilities", "Asks only what the client can answer."),
			answerTool("Answers", askWhatIsOffered)),
		s.AddTool(tool("test_missing_capability", "Needs sampling."), answerTool("The model said", askGreeting)),
		s.AddTool(tool("test_streaming_elicitation", "Asks for a name, and greets."), greetByName),
	)
}
