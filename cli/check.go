package cli

import (
	"cmp"
	"context"
	"fmt"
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

// checkReport is for good: scripts depend on it.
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
	cmd := &cobra.Command{Use: "check [--junit FILE] TARGET", Short: "Find what is wrong with a server, calling no tool"}
	flags.register(cmd)
	cmd.Flags().StringVar(&junitPath, "junit", "", "write a JUnit report to this `file`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		target, err := flags.target(cmd, args, 0)
		if err != nil {
			return err
		}
		if junitPath != "" && (filepath.Clean(junitPath) == filepath.Clean(flags.capture) || sameFile(junitPath, flags.capture)) {
			return usage(cmd, "--junit would overwrite the capture")
		}
		console.server, console.secrets = target, target.Secrets()
		findings, err := examine(cmd.Context(), console, flags)
		errorCount := printFindings(console, findings, err == nil)
		if junitPath != "" {
			if writeErr := junit.Write(junitPath, "check", findingCases(findings, err), console.secrets); writeErr != nil && err == nil {
				return fmt.Errorf("--junit: %w", writeErr)
			} else if writeErr != nil {
				console.warn("--junit: " + writeErr.Error())
			}
		}
		if err == nil && errorCount > 0 {
			return errFindings
		}
		return err
	}
	return cmd
}

// examine returns what the traffic showed, also where err cut it short.
func examine(ctx context.Context, console *console, flags connectFlags) ([]check.Finding, error) {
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
	// What an earlier command left in the file may be about another server.
	if earlier, err := capture.Open(flags.capture); err == nil {
		checker.Skip = earlier.Len()
		_ = earlier.Close() // only read
	}
	err := flags.connect(ctx, console, func(ctx context.Context, server *client.Client) error {
		// Probe leaves the level alone, but this connection is ours. The reply is judged with the rest.
		if server.Server().Capabilities.Logging != nil && flags.logLevel == "" {
			limited, cancel := context.WithTimeout(ctx, cmp.Or(checker.Patience, check.DefaultPatience))
			defer cancel()
			_ = server.SetLogLevel(limited, schema.LogLevel("info"))
		}
		if checker.Probe(ctx, server); ctx.Err() != nil {
			return interruptedOr(ctx, nil)
		}
		return nil
	})
	store, openErr := capture.Open(flags.capture)
	if openErr != nil {
		return nil, cmp.Or(err, openErr)
	}
	defer func() { _ = store.Close() }()
	if checker.Read(ctx, store); ctx.Err() != nil {
		err = interruptedOr(ctx, err)
	}
	return checker.Findings(), err
}

// printFindings gives no verdict on a check that was not completed.
func printFindings(console *console, findings []check.Finding, completed bool) (errorCount int) {
	report := checkReport{Findings: []findingReport{}}
	for _, found := range findings {
		report.Findings = append(report.Findings, findingReport{found.Rule, found.Severity, found.Subject, found.Message, found.Fix, found.Evidence, found.Count})
		tint := yellow
		if found.Severity == check.Error {
			tint, errorCount = red, errorCount+1
		}
		if !console.json {
			console.print(tint, string(found.Severity))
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

// findingCases begins with a case for connecting, so that a sound server's report is not empty.
func findingCases(findings []check.Finding, err error) []junit.Case {
	cases := []junit.Case{{Name: "connect"}}
	if err != nil {
		cases[0] = junit.Case{Name: "connect", Status: junit.Errored, Message: err.Error(), Detail: cmp.Or(detailOf(nil, err), err.Error())}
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
