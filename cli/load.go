package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"mcploupe/app/load"
	"mcploupe/core/client"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

func loadCommand(console *console) *cobra.Command {
	var given argumentFlags
	var settings load.Settings
	cmd := &cobra.Command{
		Use:   "load TOOL [--arg KEY=VALUE]... [--calls N | --duration TIME] [--concurrency N] [--rate N] TARGET",
		Short: "Call a tool many times, and measure latency and errors",
		Long: `Call a tool many times, and measure latency and errors.

Without --rate, each call starts when another ends. With --rate, calls are due
on a schedule, and latency counts from the time that each was due, so a stall
shows in every call that it delays. A result with isError is an error.

The exit status is 1 past --max-p95 or --max-errors, or if there was nothing to
measure for them. Ctrl+C prints the figures so far. Nothing is recorded without
--capture.`,
		Example: "  mcploupe load echo --arg message=hello --calls 1000 --concurrency 8 --demo\n" +
			"  mcploupe load search --duration 30s --rate 50 --max-p95 200ms --max-errors 0 http://localhost:3001/mcp",
	}
	given.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&settings.Calls, "calls", "", "`number` of calls to make (default 100)")
	flags.StringVar(&settings.Duration, "duration", "", "start calls for this `time`, such as 30s, instead of --calls")
	flags.StringVar(&settings.Concurrency, "concurrency", "", "largest `number` of calls at once (default 1, or 100 with --rate)")
	flags.StringVar(&settings.Rate, "rate", "", "`number` of calls to start each second")
	flags.StringVar(&settings.MaxP95, "max-p95", "", "exit with 1 if the 95th percentile is over this `time`, such as 200ms")
	flags.StringVar(&settings.MaxErrors, "max-errors", "", "exit with 1 if there are more errors than this `number`")
	return withConnection(console, cmd, 1, func(args []string) (action, error) {
		// An unset variable in a script must not remove a gate.
		for _, name := range []string{"calls", "duration", "concurrency", "rate", "max-p95", "max-errors"} {
			if flags.Changed(name) && flags.Lookup(name).Value.String() == "" {
				return nil, fmt.Errorf("--%s: the value is empty", name)
			}
		}
		arguments, err := given.read(console)
		if err != nil {
			return nil, err
		}
		plan, err := settings.Plan(args[0], arguments)
		if invalid, ok := errors.AsType[*load.SettingError](err); ok {
			return nil, fmt.Errorf("--%s: %w", invalid.Flag, invalid.Err)
		}
		return func(ctx context.Context, server *client.Client) error {
			return runLoad(ctx, console, server, plan, given.pairs)
		}, err
	})
}

func runLoad(ctx context.Context, console *console, server *client.Client, plan load.Plan, pairs []string) error {
	var err error
	plan.Arguments, err = typedArguments(ctx, server, plan.Tool, plan.Arguments, pairs)
	if err != nil {
		return err
	}
	restore := tuneRuntime(console.server.Command != "")
	defer restore()
	report, err := load.Run(ctx, server, plan, func(report load.Report) {
		if !console.json && isTerminal(console.stderr) {
			console.showBar(progressLine(plan, report))
		}
	})
	console.printLoadReport(report.Masked(console.secrets))
	if err != nil && ctx.Err() != nil {
		return interruptedOr(ctx, nil)
	}
	if err != nil {
		return err
	}
	return console.printGates(plan.Gates(report))
}

// tuneRuntime keeps this process's own delays out of the figures.
func tuneRuntime(overStdio bool) (restore func()) {
	// The heap is so small that it would be collected every few hundred calls.
	gcPercent := debug.SetGCPercent(400)
	threads := runtime.GOMAXPROCS(0)
	if overStdio {
		// A pipe is read in series anyway. More threads only wake each other, and take a core from the server.
		runtime.GOMAXPROCS(1)
	}
	return func() {
		debug.SetGCPercent(gcPercent)
		runtime.GOMAXPROCS(threads)
	}
}

func progressLine(plan load.Plan, report load.Report) string {
	return fmt.Sprintf("%s %s, %s, p95 %s", progressBar(plan.Progress(report)),
		human.Count(report.Calls, "call"), human.Count(report.Errors, "error"), human.Duration(time.Duration(report.P95NS)))
}

func (c *console) printLoadReport(report load.Report) {
	if c.json {
		c.printRaw(rawjson.MustEncode(report))
	} else {
		for _, figure := range report.Figures() {
			c.println(plain, fmt.Sprintf("%-8s %s", figure.Name, figure.Value))
		}
		c.printErrorKinds(report.ErrorKinds)
	}
	if warning := report.Warning(); warning != "" && !c.json {
		c.println(yellow, "\n"+warning)
	}
}

func (c *console) printErrorKinds(kinds []load.ErrorKind) {
	if len(kinds) > 0 {
		c.println(bold, "\nErrors by kind")
	}
	for _, kind := range kinds {
		c.print(red, fmt.Sprintf("%d × %s", kind.Count, kind.Kind))
		c.println(plain, ": "+kind.Example)
	}
}

// printGates returns errFindings if a gate failed.
func (c *console) printGates(gates []load.Gate) error {
	var err error
	if len(gates) > 0 && !c.json {
		c.println(plain, "")
	}
	for _, gate := range gates {
		if !gate.Passed {
			err = errFindings
		}
		switch {
		case c.json && !gate.Passed:
			c.printErr(red, "FAIL "+gate.Text+"\n")
		case c.json:
		case gate.Passed:
			c.println(green, "PASS "+gate.Text)
		default:
			c.println(red, "FAIL "+gate.Text)
		}
	}
	return err
}
