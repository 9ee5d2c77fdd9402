package runs

import (
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// Operation is what a call does, apart from its arguments.
type Operation struct {
	Method string
	// Tool is set for tools/call.
	Tool string
}

// OperationOf returns the operation of a request whose params were written by hand.
func OperationOf(method string, params rawjson.Value) Operation {
	if method != schema.MethodCallTool {
		return Operation{Method: method}
	}
	return Operation{Method: method, Tool: rawjson.Text(rawjson.Get(params, "name"))}
}

// String is the method and the tool, such as "tools/call add". It is stored in the workspace.
func (o Operation) String() string {
	if o.Tool == "" {
		return o.Method
	}
	return o.Method + " " + o.Tool
}

// Gate decides whether calls that belong together are sent.
type Gate func(operations ...Operation) bool

// Always is the Gate for calls that the user asked for.
func Always(...Operation) bool { return true }
