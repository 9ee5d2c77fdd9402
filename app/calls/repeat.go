package calls

import (
	"mcploupe/app/runs"
	"mcploupe/core/schema"
)

// repeat runs calls again, unless the gate refuses any of them: a later call may depend on an earlier one.
func (l *List) repeat(wanted func(*Call) bool, allows runs.Gate) {
	l.reload(func() {
		var operations []runs.Operation
		for _, call := range l.Calls {
			if wanted(call) {
				operations = append(operations, call.operation())
			}
		}
		if allows(operations...) {
			l.run(wanted)
		}
	})
}

func (c *Call) operation() runs.Operation {
	switch {
	case c.Tool != "":
		return runs.Operation{Method: schema.MethodCallTool, Tool: c.Tool}
	case c.Prompt != "":
		return runs.Operation{Method: schema.MethodGetPrompt}
	case c.Resource != "":
		return runs.Operation{Method: schema.MethodReadResource}
	}
	return runs.OperationOf(c.Method, c.Params)
}
