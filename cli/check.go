package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"mcploupe/cli/junit"
	"mcploupe/core/capture"
	"mcploupe/core/check"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// checkReport must stay compatible, since scripts depend on it.
type checkReport struct {
	Findings []findingReport `json:"findings"`
}

type findingReport struct {
	Rule     string         `json:"rule"`
	Severity check.Severity `json:"severity"`
	Subject  string         `json:"subject"`
	Message  string         `json:"message"`
	Fix      string         `json:"fix"`
	Evidence string         `json:"evidence"`
	Count    int            `json:"count"`
}

func checkCommand(console *console) *cobra.Command {
	var flags connectFlags
	var junitPath string
	cmd := &cobra.Command{
		Use:   "check [--junit FILE] TARGET",
		Short: "Check a server for protocol and compatibility problems, without calling its tools",
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&junitPath, "junit", "", "write a JUnit report to this `file`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		target, err := flags.target(cmd, args, 0)
		if err != nil {
			return err
		}
		samePath := filepath.Clean(junitPath) == filepath.Clean(flags.capture)
		if junitPath != "" && (samePath || sameFile(junitPath, flags.capture)) {
			return usage(cmd, "--junit would overwrite the capture")
		}
		console.setTarget(target)
		findings, err := runCheck(cmd.Context(), console, flags)
		errorCount := printFindings(console, findings, err == nil)
		if junitPath != "" {
			err = console.writeJUnit(junitPath, "check", findingCases(findings, err), err)
		}
		if err == nil && errorCount > 0 {
			return errFindings
		}
		return err
	}
	return cmd
}

// runCheck probes the server. With an error, it still returns the findings up to that point.
func runCheck(ctx context.Context, console *console, flags connectFlags) ([]check.Finding, error) {
	if flags.capture == "" {
		folder, err := os.MkdirTemp("", "mcploupe-check-")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(folder) }()
		flags.capture = filepath.Join(folder, "capture.jsonl")
	}
	checker := check.Checker{Mask: console.secrets.Text}
	if console.server.Timeout != client.DefaultRequestTimeout {
		checker.Patience = console.server.Timeout
	}
	// Records already in the file may be from another server.
	if earlier, err := capture.Open(flags.capture); err == nil {
		checker.Skip = earlier.Len()
		_ = earlier.Close() // only read
	}
	err := flags.connect(ctx, console, func(ctx context.Context, server *client.Client) error {
		// Probe never changes the log level, but no one else uses this connection. The checker sees the reply.
		if server.Server().Capabilities.Logging != nil && flags.logLevel == "" {
			limited, cancel := server.WithTimeout(ctx, cmp.Or(checker.Patience, check.DefaultPatience))
			defer cancel()
			_ = server.SetLogLevel(limited, schema.LogLevel("info"))
		}
		checker.Probe(ctx, server)
		if ctx.Err() != nil {
			return interruptedOr(ctx, nil)
		}
		return nil
	})
	store, openErr := capture.Open(flags.capture)
	if openErr != nil {
		return nil, cmp.Or(err, openErr)
	}
	defer func() { _ = store.Close() }()
	checker.Read(ctx, store)
	if ctx.Err() != nil {
		err = interruptedOr(ctx, err)
	}
	return checker.Findings(), err
}

// printFindings prints the findings, and their totals if the check was completed.
func printFindings(console *console, findings []check.Finding, completed bool) (errorCount int) {
	report := checkReport{Findings: []findingReport{}}
	for _, found := range findings {
		report.Findings = append(report.Findings, findingReport{
			found.Rule, found.Severity, found.Subject, found.Message, found.Fix, found.Evidence, found.Count,
		})
		textColor := yellow
		if found.Severity == check.Error {
			textColor = red
			errorCount++
		}
		if !console.json {
			console.print(textColor, string(found.Severity))
			console.print(bold, " "+found.Subject)
			console.println(dim, "  "+found.Rule)
			console.println(plain, "  "+found.Message+"\n  "+strings.ReplaceAll(findingDetail(found), "\n", "\n  ")+"\n\n")
		}
	}
	switch {
	case !completed && len(findings) == 0:
	case console.json:
		console.printRaw(rawjson.MustEncode(report))
	case completed:
		console.println(bold, human.Count(errorCount, "error")+", "+human.Count(len(findings)-errorCount, "warning"))
	}
	return errorCount
}

func findingDetail(found check.Finding) string {
	detail := "evidence: " + found.Evidence + "\nfix: " + found.Fix
	if found.Count > 1 {
		return "seen: " + human.Count(found.Count, "time") + "\n" + detail
	}
	return detail
}

// findingCases begins with a case for connecting, so that the report is never empty.
func findingCases(findings []check.Finding, err error) []junit.Case {
	cases := []junit.Case{{Name: "connect"}}
	if err != nil {
		cases[0] = erroredCase("connect", err)
	}
	for _, found := range findings {
		one := junit.Case{Name: found.Rule + ": " + found.Subject, Message: found.Message, Detail: findingDetail(found)}
		if found.Severity == check.Error {
			one.Status = junit.Failed
		}
		cases = append(cases, one)
	}
	return cases
}
