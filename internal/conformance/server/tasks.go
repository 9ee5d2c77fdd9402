package main

import (
	"context"
	"errors"
	"strconv"
	"time"

	"mcploupe/core/schema"
	"mcploupe/core/server"
)

func asTask(support schema.TaskSupport, name, description string) schema.Tool {
	return schema.Tool{Name: name, Description: description, Execution: schema.ToolExecution{TaskSupport: support}}
}

func addTasks(s *server.Server) error {
	confirm := func(key string) question { return form(key, "Go ahead?", objectWith("confirm", "boolean")) }
	return errors.Join(
		s.AddTool(withInput(tool("greet", "Greets, never as a task."), objectWith("name", "string")),
			func(_ context.Context, call *server.Call) (schema.ToolResult, error) {
				return textResult("Hello, " + call.Text("name") + "!"), nil
			}),
		s.AddTool(withInput(asTask(schema.TaskOptional, "slow_compute", "Waits for some seconds."), objectWith("seconds", "number")),
			computeSlowly),
		s.AddTool(asTask(schema.TaskRequired, "failing_job", "Reports that it failed."), reportError),
		s.AddTool(asTask(schema.TaskOptional, "protocol_error_job", "Panics."),
			func(context.Context, *server.Call) (schema.ToolResult, error) {
				panic("the tool protocol_error_job always does this")
			}),
		s.AddTool(asTask(schema.TaskOptional, "confirm_delete", "Asks once while it runs."),
			answerTool("Answer", confirm("confirm"))),
		s.AddTool(asTask(schema.TaskOptional, "multi_input", "Asks two things at once while it runs."),
			answerTool("Answers", together(confirm("first"), confirm("second")))),
		s.AddTool(asTask(schema.TaskRequired, "test_tool_with_task", "Asks for a name before it becomes a task."),
			greetByName, func(ctx context.Context, call *server.Call) error {
				_, err := askName(ctx, call)
				return err
			}),
	)
}

func computeSlowly(ctx context.Context, call *server.Call) (schema.ToolResult, error) {
	seconds, err := strconv.ParseFloat(call.Text("seconds"), 64)
	if err == nil {
		err = sleep(ctx, time.Duration(seconds*float64(time.Second)))
	}
	return textResult("Computed " + call.Text("label") + "."), err
}
