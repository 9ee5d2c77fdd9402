package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcploupe/app/config"
	"mcploupe/app/suite"
	"mcploupe/app/target"
	"mcploupe/cli/junit"
	"mcploupe/core/client"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

// runReport must stay compatible, since scripts depend on it.
type runReport struct {
	Calls  []callReport `json:"calls"`
	Passed int          `json:"passed"`
	Failed int          `json:"failed"`
}

type callReport struct {
	Name       string          `json:"name"`
	Passed     bool            `json:"passed"`
	DurationNS int64           `json:"durationNs"`
	Failures   []suite.Failure `json:"failures"`
}

// runner runs the saved calls of one file.
type runner struct {
	console   *console
	flags     connectFlags
	junitPath string
	only      []string
	variables []string

	scope  suite.Scope
	calls  []suite.Call
	report runReport
	cases  []junit.Case
}

func runCommand(console *console) *cobra.Command {
	r := &runner{console: console}
	cmd := &cobra.Command{
		Use:   "run FILE [--junit FILE] [--only NAME]... [--var NAME=VALUE]... [TARGET]",
		Short: "Run saved calls and check their assertions",
	}
	r.flags.register(cmd)
	cmd.Flags().StringVar(&r.junitPath, "junit", "", "write a JUnit report to this `file`")
	cmd.Flags().StringArrayVar(&r.only, "only", nil, "run only the call with this `name`; repeatable")
	cmd.Flags().StringArrayVar(&r.variables, "var", nil, "`NAME=VALUE` gives $NAME a string; repeatable")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 || cmd.ArgsLenAtDash() == 0 {
			return usage(cmd, "the file of saved calls is missing")
		}
		if sameFile(args[0], r.junitPath) {
			return usage(cmd, "--junit would overwrite the saved calls")
		}
		return r.finish(args[0], r.run(cmd, args))
	}
	return cmd
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func (r *runner) run(cmd *cobra.Command, args []string) error {
	file, err := suite.Load(args[0])
	if err != nil {
		return err
	}
	r.calls, err = choose(file, r.only)
	if err != nil {
		return err
	}
	r.scope.Values, err = parseVariables(r.variables)
	if err != nil {
		return err
	}
	if err := checkVariables(file, r.calls, r.scope.Values); err != nil {
		return err
	}
	server, err := r.target(cmd, args, file)
	if err != nil {
		return err
	}
	r.console.setTarget(server)
	maskVariables(r.scope.Values, r.console.secrets)
	return r.flags.connect(cmd.Context(), r.console, r.makeCalls)
}

// target is the server that the command line names, or else the file's own.
func (r *runner) target(cmd *cobra.Command, args []string, file suite.File) (target.Target, error) {
	if file.Server == nil || r.flags.named(args, 1) {
		return r.flags.target(cmd, args, 1)
	}
	entry := config.ParseEntry("server", file.Server, file.Path)
	if entry.Err != nil {
		return entry.Target, entry.Err
	}
	return r.flags.resolve(cmd, entry.Target)
}

func choose(file suite.File, only []string) ([]suite.Call, error) {
	if len(file.Calls) == 0 {
		return nil, fmt.Errorf("%s has no calls", file.Path)
	}
	for _, name := range only {
		if !slices.ContainsFunc(file.Calls, func(call suite.Call) bool { return call.Name == name }) {
			return nil, fmt.Errorf("--only: %s has no call named %q", file.Path, name)
		}
	}
	isSkipped := func(call suite.Call) bool { return len(only) > 0 && !slices.Contains(only, call.Name) }
	return slices.DeleteFunc(slices.Clone(file.Calls), isSkipped), nil
}

func (r *runner) makeCalls(ctx context.Context, server *client.Client) error {
	lost := false
	for _, call := range r.calls {
		if lost {
			if err := r.flags.start(ctx, r.console, server); err != nil {
				return err
			}
		}
		outcome := r.scope.Run(ctx, server, call, r.console.progress())
		if ctx.Err() != nil {
			return interruptedOr(ctx, nil)
		}
		r.record(ctx, outcome)
		r.scope = r.scope.After(outcome)
		_, exited := errors.AsType[*wire.ExitError](outcome.Err)
		lost = exited || errors.Is(outcome.Err, client.ErrConnection)
	}
	return nil
}

func (r *runner) record(ctx context.Context, outcome suite.Outcome) {
	name := r.console.secrets.Text(outcome.Call.Name)
	failures := outcome.MaskedFailures(ctx, r.console.secrets)
	r.report.Calls = append(r.report.Calls, callReport{name, outcome.Passed(), outcome.Took.Nanoseconds(), failures})
	result := junit.Case{Name: name, Took: outcome.Took}
	mark := "✓ "
	textColor := green
	if outcome.Passed() {
		r.report.Passed++
	} else {
		r.report.Failed++
		result.Status = junit.Failed
		result.Message = failures[0].String()
		result.Detail = detailOf(failures, outcome.Err)
		mark = "✗ "
		textColor = red
	}
	r.cases = append(r.cases, result)
	if r.console.json {
		return
	}
	r.console.print(textColor, mark+human.Line(name, 200))
	subject := human.Line(r.console.secrets.Text(outcome.Call.Subject()), 200)
	r.console.println(dim, "  "+subject+"  "+human.Duration(outcome.Took))
	for line := range strings.Lines(result.Detail) {
		r.console.println(plain, "    "+line)
	}
	_ = r.console.out.Flush() // the last flush reports a failure
}

// detailOf formats failures, followed by the last lines of stderr if the server exited.
func detailOf(failures []suite.Failure, err error) string {
	var lines []string
	for _, failure := range failures {
		if failure.Assertion != "" {
			lines = append(lines, failure.Assertion)
		}
		lines = append(lines, "expected: "+failure.Expected, "got:      "+failure.Got)
	}
	if failure, ok := errors.AsType[*client.Error](err); ok {
		for _, line := range failure.Stderr {
			lines = append(lines, "stderr:   "+line)
		}
	}
	return strings.Join(lines, "\n")
}

// finish reports the calls that were made. Err is what stopped the others.
func (r *runner) finish(path string, err error) error {
	switch {
	case len(r.report.Calls) == 0:
	case r.console.json:
		r.console.printRaw(rawjson.MustEncode(r.report))
	default:
		r.console.println(bold, suite.Tally(r.report.Passed, r.report.Failed, len(r.calls)))
	}
	if r.junitPath != "" {
		err = r.console.writeJUnit(r.junitPath, path, append(r.cases, r.casesNotRun(path, err)...), err)
	}
	if err == nil && r.report.Failed > 0 {
		return errFindings
	}
	return err
}

// casesNotRun returns a case for each call that err prevented, or one for the file if there are none.
func (r *runner) casesNotRun(path string, err error) (cases []junit.Case) {
	if err == nil {
		return nil
	}
	calls := r.calls[len(r.cases):]
	if len(calls) == 0 {
		calls = []suite.Call{{Name: path}}
	}
	for _, call := range calls {
		cases = append(cases, erroredCase(call.Name, err))
	}
	return cases
}
