package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mcploupe/app/suite"
	"mcploupe/app/workspace"
	"mcploupe/core/client"
	"mcploupe/internal/base/human"
)

// RunCalls runs saved calls one after the other, as their file has them now. With no name it runs all.
func (s *Server) RunCalls(name string) {
	s.lastCall = func() { s.RunCalls(name) }
	s.loadCalls(func() {
		chosen := slices.DeleteFunc(slices.Clone(s.Calls), func(call *SavedCall) bool { return name != "" && call.Name != name })
		for _, call := range chosen {
			call.Judged = false
		}
		s.runInTurn(chosen)
	})
}

func (s *Server) runInTurn(calls []*SavedCall) {
	if len(calls) == 0 {
		return
	}
	saved, call := calls[0], calls[0].Call
	var failures []suite.Failure
	saved.Runs.startJob(workspace.Request{}, func(ctx context.Context, server *client.Client, options []client.CallOption) (answer, error) {
		outcome := suite.Run(ctx, server, call, options...)
		failures = outcome.MaskedFailures(ctx, s.Secrets)
		return readAnswer(outcome.Result), outcome.Err
	}, func(run *Run) {
		if run.Problem != nil && run.Problem.Kind == client.ErrCancelled {
			return
		}
		saved.Judged, saved.Failures = true, failures
		// After a frame, the end of a server that has just died is known.
		s.app.After(frame, func() { s.runInTurn(calls[1:]) })
	})
}

// CallsTally says how the saved calls last went, such as "3 passed, 1 failed".
func (s *Server) CallsTally() string {
	var passed, failed int
	for _, call := range s.Calls {
		if call.Judged && len(call.Failures) > 0 {
			failed++
		} else if call.Judged {
			passed++
		}
	}
	if passed+failed == 0 {
		return ""
	}
	return fmt.Sprintf("%d passed, %d failed", passed, failed)
}

// Report lists the call's failures, or else its assertions.
func (c *SavedCall) Report() string {
	if c.Judged && len(c.Failures) > 0 {
		return describeFailures(c.Failures)
	}
	sign := map[bool]string{true: "✓ ", false: "○ "}[c.Judged]
	lines := []string{sign + map[bool]string{true: "it fails", false: "it succeeds"}[c.Fails]}
	for _, assertion := range c.Expect {
		lines = append(lines, sign+assertion)
	}
	return strings.Join(lines, "\n")
}

func describeFailures(failures []suite.Failure) string {
	var parts []string
	for _, failure := range failures {
		parts = append(parts, "✗ "+cmp.Or(failure.Assertion, "the call")+"\n  expected "+failure.Expected+"\n  got      "+failure.Got)
	}
	return strings.Join(parts, "\n\n")
}

// TryAssertions checks assertions against a result, which may be nil. It may take seconds.
func TryAssertions(assertions []string, result *Result) Verdict {
	if result == nil || result.Raw == nil || len(assertions) == 0 {
		return Verdict{}
	}
	var failures []suite.Failure
	for _, assertion := range assertions {
		if failure := suite.Check(context.Background(), assertion, result.Raw.Whole().Text); failure != nil {
			failures = append(failures, *failure)
		}
	}
	if failures != nil {
		return Verdict{Text: human.Cut(describeFailures(failures), 800), Bad: true}
	}
	return Verdict{Text: "They hold for this result.", Good: true}
}
