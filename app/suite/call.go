// Package suite has saved calls with assertions in jq, kept in a file that a team commits.
package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcploupe/app/variables"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// Call is a saved request. It has one of Tool, Prompt, Resource and Method.
type Call struct {
	Name     string `json:"name"`
	Tool     string `json:"tool,omitzero"`
	Prompt   string `json:"prompt,omitzero"`
	Resource string `json:"resource,omitzero"`
	Method   string `json:"method,omitzero"`
	// Arguments go with Tool or Prompt, and Params with Method.
	Arguments rawjson.Value `json:"arguments,omitzero"`
	Params    rawjson.Value `json:"params,omitzero"`
	// With is jq that changes the arguments, the params or {"uri": Resource} just before they are sent.
	With   string   `json:"with,omitzero"`
	Bind   Bindings `json:"bind,omitempty"`
	Expect []string `json:"expect,omitempty"`
	// Fails says that the server must return an error, or a result with isError.
	Fails bool `json:"fails,omitzero"`
}

// Subject names the request, such as "tools/call add".
func (c Call) Subject() string {
	switch {
	case c.Tool != "":
		return schema.MethodCallTool + " " + c.Tool
	case c.Prompt != "":
		return schema.MethodGetPrompt + " " + c.Prompt
	case c.Resource != "":
		return schema.MethodReadResource + " " + c.Resource
	}
	return c.Method
}

// normalized treats null and blank arguments or params as absent.
func (c Call) normalized() Call {
	for _, value := range []*rawjson.Value{&c.Arguments, &c.Params} {
		if text := strings.TrimSpace(string(*value)); text == "" || text == "null" {
			*value = nil
		}
	}
	return c
}

// fieldError is what is wrong with a call, and under which key.
type fieldError struct {
	key, text string
	// assertion is an index, if key is "expect".
	assertion int
}

func (c Call) validate() *fieldError {
	subjects := []string{c.Tool, c.Prompt, c.Resource, c.Method}
	subjects = slices.DeleteFunc(subjects, func(subject string) bool { return subject == "" })
	switch {
	case strings.TrimSpace(c.Name) == "":
		return &fieldError{key: "name", text: `"name" is missing`}
	case len(subjects) != 1:
		const problem = `there must be one of "tool", "prompt", "resource" and "method", and there are %d`
		return &fieldError{text: fmt.Sprintf(problem, len(subjects))}
	case c.Arguments != nil && cmp.Or(c.Tool, c.Prompt) == "":
		return &fieldError{key: "arguments", text: `"arguments" goes with "tool" or "prompt"`}
	case c.Params != nil && c.Method == "":
		return &fieldError{key: "params", text: `"params" goes with "method"`}
	}
	for key, value := range map[string]rawjson.Value{"arguments": c.Arguments, "params": c.Params} {
		if _, err := rawjson.ParseObject(value); value != nil && err != nil {
			return &fieldError{key: key, text: fmt.Sprintf("%q must be a JSON object", key)}
		}
	}
	return c.validateExpressions()
}

func (c Call) validateExpressions() *fieldError {
	if _, _, err := compile(c.With); c.With != "" && err != nil {
		return &fieldError{key: "with", text: fmt.Sprintf(`"with" %v`, err)}
	}
	for _, name := range c.Bind.Names() {
		if err := variables.CheckName(name); err != nil {
			return &fieldError{key: "bind", text: err.Error()}
		}
		if _, _, err := compile(c.Bind[name]); err != nil {
			return &fieldError{key: "bind", text: fmt.Sprintf("the binding of $%s %v", name, err)}
		}
	}
	for i, assertion := range c.Expect {
		if _, _, err := compile(assertion); err != nil {
			return &fieldError{key: "expect", assertion: i, text: fmt.Sprintf("assertion %d %v", i+1, err)}
		}
	}
	return nil
}
