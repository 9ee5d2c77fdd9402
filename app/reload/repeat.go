package reload

import (
	"cmp"
	"slices"
	"strings"

	"mcploupe/app/runs"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
)

// readingMethods change nothing on a server. So do the methods that end in /list.
var readingMethods = []string{
	schema.MethodReadResource, schema.MethodGetPrompt, schema.MethodComplete,
	schema.MethodPing, schema.MethodDiscover, schema.MethodGetTask,
}

// skippedCall is a call that was not repeated after a restart.
type skippedCall struct {
	unsafe []runs.Operation
	repeat func(runs.Gate)
	// started is the runner's count at that time. A later call outdates the notice.
	started int
}

// repeatLast waits for the restarted server's tools, since the change may have been to their annotations.
func (r *Reloader) repeatLast() {
	repeat := r.runner.RepeatLast
	if repeat == nil {
		return
	}
	started := r.runner.Started
	gate := func(operations ...runs.Operation) bool {
		var unsafe []runs.Operation
		for _, operation := range operations {
			if !r.mayRepeat(operation) && !slices.Contains(unsafe, operation) {
				unsafe = append(unsafe, operation)
			}
		}
		r.skipped = skippedCall{unsafe: unsafe, repeat: repeat, started: r.runner.Started}
		return len(unsafe) == 0
	}
	r.tools.WhenListed(func() {
		if r.runner.Started == started {
			repeat(gate)
		}
	})
}

func (r *Reloader) mayRepeat(operation runs.Operation) bool {
	if slices.Contains(r.OptedIn(), operation.String()) {
		return true
	}
	if operation.Method != schema.MethodCallTool {
		return slices.Contains(readingMethods, operation.Method) || strings.HasSuffix(operation.Method, "/list")
	}
	// After a failure to list them, the tools may be those from before the restart.
	tool := r.tools.Find(operation.Tool)
	return r.tools.Problem == nil && tool != nil && tool.Repeatable
}

// Skipped says which call was not repeated after the last restart, and why. It is "" if there is none.
func (r *Reloader) Skipped() string {
	if len(r.skipped.unsafe) == 0 || r.skipped.started != r.runner.Started {
		return ""
	}
	var names []string
	for _, operation := range r.skipped.unsafe {
		names = append(names, cmp.Or(operation.Tool, operation.Method))
	}
	return "Watch did not repeat " + human.Line(strings.Join(names, ", "), 200) + ": not marked read-only or idempotent."
}

// RunSkipped makes the skipped call, this once.
func (r *Reloader) RunSkipped() {
	skipped := r.skipped
	r.skipped = skippedCall{}
	if len(skipped.unsafe) > 0 {
		skipped.repeat(runs.Always)
	}
}

// AlwaysRepeatSkipped makes the skipped call, and opts in to repeating its tools from now on.
func (r *Reloader) AlwaysRepeatSkipped() {
	optedIn := slices.Clone(r.OptedIn())
	for _, operation := range r.skipped.unsafe {
		optedIn = append(optedIn, operation.String())
	}
	r.SetOptedIn(optedIn)
	r.RunSkipped()
}

// OptedIn lists the operations that are repeated whatever their annotations say.
func (r *Reloader) OptedIn() []string { return r.connection.Settings.Repeat }

// SetOptedIn replaces that list.
func (r *Reloader) SetOptedIn(operations []string) {
	r.connection.Settings.Repeat = operations
	r.connection.Settings.Save()
}
