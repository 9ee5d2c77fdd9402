package demo

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"time"

	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/internal/base/rawjson"
)

func text(text string) (schema.ToolResult, error) {
	return schema.ToolResult{Content: []schema.Content{schema.Text(text)}}, nil
}

func toolError(text string) (schema.ToolResult, error) {
	return schema.ToolResult{Content: []schema.Content{schema.Text(text)}, IsError: true}, nil
}

// requiring returns the schema of an object that needs all of these properties.
func requiring(properties string) rawjson.Value {
	var names []rawjson.Value
	for _, property := range rawjson.Members([]byte(properties)) {
		names = append(names, rawjson.Quote(property.Name))
	}
	return fmt.Appendf(nil, `{"type":"object","properties":%s,"required":%s}`, properties, rawjson.Array(names))
}

func (d *Demo) addTools() error {
	add := func(name, description, properties string, handle server.ToolHandler) error {
		hints := schema.ToolAnnotations{ReadOnly: new(name != "toggle"), Destructive: new(false)}
		tool := schema.Tool{Name: name, Description: description, InputSchema: requiring(properties), Annotations: hints}
		if name == "sleep" {
			tool.Execution.TaskSupport = schema.TaskOptional
		}
		return d.AddTool(tool, handle)
	}
	return errors.Join(
		add("echo", "Returns its message.", `{"message":{"type":"string"}}`, echo),
		add("add", "Adds two numbers, exactly.", `{"a":{"type":"number"},"b":{"type":"number"}}`, sum),
		add("process_data", "Works for half a second, with progress and log messages.", `{"dataset":{"type":"string"}}`, processData),
		add("ask_name", "Asks for your name, and greets you.", `{}`, askName),
		add("fail", "Returns a result that says that the tool failed.", `{}`, func(context.Context, *server.Call) (schema.ToolResult, error) {
			return toolError("This tool always fails.")
		}),
		add("crash", "Panics in its handler. The server lives on.", `{}`, func(context.Context, *server.Call) (schema.ToolResult, error) {
			panic("the tool crash always does this")
		}),
		add("sleep", "Waits, so that there is something to cancel.", `{"seconds":{"type":"number","minimum":0,"maximum":86400}}`, sleep),
		add("toggle", "Adds an extra entry to one of the lists, or removes it again.", `{"kind":{"type":"string","enum":["tool","resource","template","prompt"]}}`, d.toggle),
	)
}

func echo(_ context.Context, call *server.Call) (schema.ToolResult, error) {
	return text(call.Text("message"))
}

func sum(_ context.Context, call *server.Call) (schema.ToolResult, error) {
	total := new(big.Rat)
	for _, name := range []string{"a", "b"} {
		number, ok := new(big.Rat).SetString(call.Text(name))
		if !ok || number.Num().BitLen()+number.Denom().BitLen() > 4096 {
			return toolError(name + " has too many digits.")
		}
		total.Add(total, number)
	}
	digits, _ := total.FloatPrec()
	return text(total.FloatString(digits))
}

func wait(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func processData(ctx context.Context, call *server.Call) (schema.ToolResult, error) {
	stages := []string{"reading", "cleaning", "sorting", "summing", "writing"}
	for done, stage := range stages {
		call.Log("info", stage+" "+call.Text("dataset"))
		if err := wait(ctx, 100*time.Millisecond); err != nil {
			return schema.ToolResult{}, err
		}
		call.Progress(schema.Progress{Progress: float64(done + 1), Total: float64(len(stages)), Message: stage})
	}
	return text(fmt.Sprintf("Processed %s in %d stages.", call.Text("dataset"), len(stages)))
}

func askName(ctx context.Context, call *server.Call) (schema.ToolResult, error) {
	question := schema.Elicitation{Message: "What is your name?", RequestedSchema: requiring(`{"name":{"type":"string","title":"Name","default":"World"}}`)}
	answer, err := call.Elicit(ctx, "name", question)
	switch {
	case err != nil:
		return schema.ToolResult{}, err
	case answer.Action != schema.ElicitAccept:
		return text("No name was given: the answer was " + string(answer.Action) + ".")
	}
	return text("Hello, " + rawjson.Text(rawjson.Get(answer.Content, "name")) + "!")
}

func sleep(ctx context.Context, call *server.Call) (schema.ToolResult, error) {
	seconds, err := strconv.ParseFloat(call.Text("seconds"), 64)
	if err == nil {
		err = wait(ctx, time.Duration(seconds*float64(time.Second)))
	}
	if err != nil {
		return schema.ToolResult{}, err
	}
	return text("Slept for " + call.Text("seconds") + " s.")
}

func (d *Demo) toggle(_ context.Context, call *server.Call) (schema.ToolResult, error) {
	const name, uri, pattern, description = "extra", "demo://extra", "demo://extra/{id}", "Added by the tool toggle."
	readExtra := func(_ context.Context, call *server.Call) (schema.ResourceResult, error) {
		return textResource(call, "text/plain", description)
	}
	kind, removed, err := call.Text("kind"), true, error(nil)
	switch {
	case kind == "tool" && !d.RemoveTool(name):
		removed, err = false, d.AddTool(schema.Tool{Name: name, Description: description}, func(context.Context, *server.Call) (schema.ToolResult, error) { return text(description) })
	case kind == "resource" && !d.RemoveResource(uri):
		removed, err = false, d.AddResource(schema.Resource{URI: uri, Name: name, Description: description}, readExtra)
	case kind == "template" && !d.RemoveResourceTemplate(pattern):
		removed, err = false, d.AddResourceTemplate(schema.ResourceTemplate{URITemplate: pattern, Name: name, Description: description}, readExtra)
	case kind == "prompt" && !d.RemovePrompt(name):
		removed, err = false, d.AddPrompt(schema.Prompt{Name: name, Description: description}, func(context.Context, *server.Call) (schema.PromptResult, error) { return userSays(description) })
	}
	if err != nil {
		return schema.ToolResult{}, err
	}
	if removed {
		return text("Removed the " + kind + " " + name + ".")
	}
	return text("Added the " + kind + " " + name + ".")
}
