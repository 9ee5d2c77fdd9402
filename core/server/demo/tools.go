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

// objectSchema returns the schema of an object that requires all of these properties.
func objectSchema(properties string) rawjson.Value {
	var names []rawjson.Value
	for _, property := range rawjson.Members([]byte(properties)) {
		names = append(names, rawjson.Quote(property.Name))
	}
	return fmt.Appendf(nil, `{"type":"object","properties":%s,"required":%s}`, properties, rawjson.Array(names))
}

func (d *Demo) addTools() error {
	add := func(name, description, properties string, handle server.ToolHandler) error {
		hints := schema.ToolAnnotations{ReadOnly: new(name != "toggle"), Destructive: new(false)}
		tool := schema.Tool{Name: name, Description: description, InputSchema: objectSchema(properties), Annotations: hints}
		if name == "sleep" {
			tool.Execution.TaskSupport = schema.TaskOptional
		}
		return d.AddTool(tool, handle)
	}
	return errors.Join(
		add("echo", "Returns its message.", `{"message":{"type":"string"}}`, echo),
		add("add", "Adds two numbers, exactly.", `{"a":{"type":"number"},"b":{"type":"number"}}`, sum),
		add("process_data", "Works for half a second, with progress and log messages.",
			`{"dataset":{"type":"string"}}`, processData),
		add("ask_name", "Asks for your name, and greets you.", `{}`, askName),
		add("fail", "Returns a result that says that the tool failed.", `{}`, fail),
		add("crash", "Panics in its handler. The server keeps running.", `{}`, crash),
		add("sleep", "Waits, so that there is something to cancel.",
			`{"seconds":{"type":"number","minimum":0,"maximum":86400}}`, sleep),
		add("toggle", "Adds an extra entry to one of the lists, or removes it again.",
			`{"kind":{"type":"string","enum":["tool","resource","template","prompt"]}}`, d.toggle),
	)
}

func echo(_ context.Context, call *server.Call) (schema.ToolResult, error) {
	return text(call.Text("message"))
}

func fail(context.Context, *server.Call) (schema.ToolResult, error) {
	return toolError("This tool always fails.")
}

func crash(context.Context, *server.Call) (schema.ToolResult, error) {
	panic("the tool crash always does this")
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
	question := schema.Elicitation{
		Message:         "What is your name?",
		RequestedSchema: objectSchema(`{"name":{"type":"string","title":"Name","default":"World"}}`),
	}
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

// The extra entries that the tool toggle adds and removes.
const (
	extraName     = "extra"
	extraURI      = "demo://extra"
	extraTemplate = "demo://extra/{id}"
	extraText     = "Added by the tool toggle."
)

func (d *Demo) toggle(_ context.Context, call *server.Call) (schema.ToolResult, error) {
	kind := call.Text("kind")
	removed := d.removeExtra(kind)
	if removed {
		return text("Removed the " + kind + " " + extraName + ".")
	}
	if err := d.addExtra(kind); err != nil {
		return schema.ToolResult{}, err
	}
	return text("Added the " + kind + " " + extraName + ".")
}

func (d *Demo) removeExtra(kind string) (removed bool) {
	switch kind {
	case "tool":
		return d.RemoveTool(extraName)
	case "resource":
		return d.RemoveResource(extraURI)
	case "template":
		return d.RemoveResourceTemplate(extraTemplate)
	}
	return d.RemovePrompt(extraName)
}

func (d *Demo) addExtra(kind string) error {
	read := func(_ context.Context, call *server.Call) (schema.ResourceResult, error) {
		return textResource(call, "text/plain", extraText)
	}
	switch kind {
	case "tool":
		run := func(context.Context, *server.Call) (schema.ToolResult, error) { return text(extraText) }
		return d.AddTool(schema.Tool{Name: extraName, Description: extraText}, run)
	case "resource":
		return d.AddResource(schema.Resource{URI: extraURI, Name: extraName, Description: extraText}, read)
	case "template":
		template := schema.ResourceTemplate{URITemplate: extraTemplate, Name: extraName, Description: extraText}
		return d.AddResourceTemplate(template, read)
	}
	get := func(context.Context, *server.Call) (schema.PromptResult, error) { return userPrompt(extraText) }
	return d.AddPrompt(schema.Prompt{Name: extraName, Description: extraText}, get)
}
