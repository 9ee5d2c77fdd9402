package calls

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"mcploupe/app/request"
	"mcploupe/app/runs"
	"mcploupe/app/suite"
	"mcploupe/app/ui"
	"mcploupe/app/variables"
	"mcploupe/app/workspace"
	"mcploupe/core/client"
	"mcploupe/internal/base/human"
)

// Call is a saved call, with the outcome of its last run.
type Call struct {
	suite.Call
	Runs *runs.History
	// Checked says that Failures belong to the run that is shown.
	Checked  bool
	Failures []suite.Failure
}

// Failed reports whether the last run broke an assertion.
func (c *Call) Failed() bool { return c.Checked && len(c.Failures) > 0 }

// Report lists the call's failures, or else its assertions.
func (c *Call) Report() string {
	if c.Failed() {
		return describeFailures(c.Failures)
	}
	sign := "○ "
	if c.Checked {
		sign = "✓ "
	}
	outcome := "the call succeeds"
	if c.Fails {
		outcome = "the call fails"
	}
	lines := []string{sign + outcome}
	for _, assertion := range c.Expect {
		lines = append(lines, sign+assertion)
	}
	return strings.Join(lines, "\n")
}

func describeFailures(failures []suite.Failure) string {
	var parts []string
	for _, failure := range failures {
		subject := cmp.Or(failure.Assertion, "the call")
		parts = append(parts, "✗ "+subject+"\n  expected "+failure.Expected+"\n  got      "+failure.Got)
	}
	return strings.Join(parts, "\n\n")
}

// RunAll runs all calls in order, as the file has them now.
func (l *List) RunAll() { l.run(func(*Call) bool { return true }) }

// Run runs the call with a name, as the file has it now.
func (l *List) Run(name string) { l.run(func(call *Call) bool { return call.Name == name }) }

func (l *List) run(wanted func(*Call) bool) {
	l.runner.RepeatLast = func(allows runs.Gate) { l.repeat(wanted, allows) }
	l.reload(func() {
		var chosen []*Call
		for _, call := range l.Calls {
			if wanted(call) {
				call.Checked = false
				chosen = append(chosen, call)
			}
		}
		l.runInOrder(chosen, suite.Scope{Values: l.runner.Variables.Values()})
	})
}

func (l *List) runInOrder(calls []*Call, scope suite.Scope) {
	if len(calls) == 0 {
		return
	}
	call := calls[0]
	outcome := suite.Outcome{Call: call.Call}
	finish := func(failures []suite.Failure) {
		call.Checked = true
		call.Failures = append(failures, l.keepBound(outcome)...)
		// If this call killed the server, the connection knows a frame later, and the next call restarts it.
		l.ui.After(ui.Frame, func() { l.runInOrder(calls[1:], scope.After(outcome)) })
	}
	if missing := scope.Missing(call.Call); missing != nil {
		const advice = "%v. Run the call that binds it, or choose Variables in the View menu to add it"
		call.Runs.Reject("A variable is missing", fmt.Errorf(advice, missing))
		finish([]suite.Failure{*missing})
		return
	}
	l.runner.MaskVariables(call.Needs())
	var failures []suite.Failure
	job := func(ctx context.Context, server *client.Client, options ...client.CallOption) (request.Reply, error) {
		outcome = scope.Run(ctx, server, call.Call, options...)
		failures = outcome.MaskedFailures(ctx, l.settings.Secrets)
		return request.ParseReply(outcome.Result), outcome.Err
	}
	call.Runs.StartJob(workspace.Request{}, job, func(run *runs.Run) {
		if !run.Cancelled() {
			finish(failures)
		}
	})
}

// keepBound puts what a call bound among the window's variables, and removes what it failed to bind.
func (l *List) keepBound(outcome suite.Outcome) (failures []suite.Failure) {
	for _, name := range outcome.Call.Bind.Names() {
		value := outcome.Bound[name]
		if value == nil {
			l.runner.Variables.Remove(name)
			continue
		}
		variable := variables.New(name, value, l.settings.Secrets)
		variable.Origin = variables.Origin{Request: identity(outcome.Call), Expression: outcome.Call.Bind[name]}
		if err := l.runner.Variables.Put(variable); err != nil {
			l.runner.Variables.Remove(name)
			failures = append(failures, suite.Failure{Expected: "a value for $" + name, Got: "an error: " + err.Error()})
		}
	}
	return failures
}

// Summary counts the outcomes, such as "3 passed, 1 failed". It is "" before the first run.
func (l *List) Summary() string {
	var passed, failed int
	for _, call := range l.Calls {
		if call.Failed() {
			failed++
		} else if call.Checked {
			passed++
		}
	}
	if passed+failed == 0 {
		return ""
	}
	return suite.Tally(passed, failed, len(l.Calls))
}

// Preview checks a call's bindings and assertions against a result, which may be nil. It can take seconds.
func Preview(ctx context.Context, call suite.Call, values suite.Values, result *request.Result) ui.Verdict {
	if result == nil || result.Raw == nil || len(call.Expect)+len(call.Bind) == 0 {
		return ui.Verdict{}
	}
	scope := suite.Scope{Values: values, Typing: true}
	bound, failures := scope.Check(ctx, call, result.Raw.Whole().Text)
	if len(failures) > 0 {
		return ui.Verdict{Text: human.Cut(describeFailures(failures), 800), Bad: true}
	}
	lines := []string{"All assertions pass for this result."}
	for _, name := range call.Bind.Names() {
		lines = append(lines, "$"+name+" = "+human.Line(string(bound[name]), 80))
	}
	return ui.Verdict{Text: human.Cut(strings.Join(lines, "\n"), 800), Good: true}
}
