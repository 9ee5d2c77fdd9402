package runs

import (
	"strings"

	"mcploupe/app/form"
	"mcploupe/app/workspace"
)

// customKey is the key of custom requests in the workspace.
const customKey = "request"

// Custom sends requests whose method and params the user types.
type Custom struct {
	Runs *History

	runner *Runner
}

// NewCustom returns the custom requests of a runner's server.
func NewCustom(runner *Runner) *Custom {
	return &Custom{Runs: runner.NewHistory(customKey), runner: runner}
}

// Draft returns what was last typed.
func (c *Custom) Draft() (method, params string) {
	saved := c.runner.settings.Item(customKey)
	return saved.Method, saved.Arguments
}

// SaveDraft saves what is being typed.
func (c *Custom) SaveDraft(method, params string) {
	c.runner.settings.EditItem(customKey, func(item *workspace.Item) {
		item.Method = method
		item.Arguments = params
	})
}

// Send sends a request or a notification. Params is a JSON object, or blank.
func (c *Custom) Send(method, params string) {
	asked := workspace.Request{Method: strings.TrimSpace(method)}
	if strings.TrimSpace(params) != "" {
		parsed, err := form.ParseObject(params)
		if err != nil {
			c.Runs.Reject("The params are not a JSON object", err)
			return
		}
		asked.Arguments = parsed
	}
	resolved, use, err := c.runner.Variables.Resolve(asked.Arguments)
	if err != nil {
		c.Runs.Reject("Could not send the request", err)
		return
	}
	asked.Arguments = resolved
	c.runner.RepeatLast = func(allows Gate) {
		if allows(OperationOf(asked.Method, asked.Arguments)) {
			c.Runs.StartUsing(asked, use)
		}
	}
	c.Runs.StartUsing(asked, use)
}
