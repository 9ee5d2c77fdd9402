package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mcploupe/app/change"
	"mcploupe/app/document"
	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/exchange"
)

// maxDiffLines is how many of an answer's changed lines are shown without --json.
const maxDiffLines = 12

func diffCommand(console *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:                   "diff OLD NEW",
		Short:                 "Compare the catalogs, capabilities and answers in two captures",
		DisableFlagsInUseLine: true,
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 2 {
			return usage(cmd, "expected two capture files")
		}
		var stores [2]*capture.Store
		for i, path := range args {
			store, err := console.openCapture(cmd.Context(), path)
			if err != nil {
				return err
			}
			defer func() { _ = store.Close() }()
			stores[i] = store
		}
		report, err := change.Compare(cmd.Context(), stores[0], stores[1])
		if err != nil {
			return unlessInterrupted(cmd.Context(), err)
		}
		if console.json {
			console.printRaw(diffJSON(report))
		} else {
			printDiff(console, report)
		}
		if len(report.Changes) > 0 {
			return errFindings
		}
		return nil
	}
	return cmd
}

// unlessInterrupted returns err, or the error for Ctrl+C if that is its cause.
func unlessInterrupted(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return interruptedOr(ctx, nil)
	}
	return err
}

// jsonChange must stay compatible, since scripts depend on it.
type jsonChange struct {
	Kind     change.Kind   `json:"kind"`
	Key      string        `json:"key"`
	What     string        `json:"what"`
	Breaking bool          `json:"breaking"`
	Details  []string      `json:"details"`
	Before   rawjson.Value `json:"before"`
	After    rawjson.Value `json:"after"`
}

func diffJSON(report change.Report) []byte {
	output := struct {
		Changes  []jsonChange `json:"changes"`
		Paired   int          `json:"paired"`
		OnlyOld  int          `json:"onlyOld"`
		OnlyNew  int          `json:"onlyNew"`
		Compared bool         `json:"compared"`
	}{nil, report.Paired, report.OnlyBefore, report.OnlyAfter, report.Compared()}
	for _, found := range report.Changes {
		entry := jsonChange{found.Kind, found.Key, found.What, found.Breaking(), nil, found.Before, found.After}
		for _, detail := range found.Details {
			entry.Details = append(entry.Details, detail.Text)
		}
		output.Changes = append(output.Changes, entry)
	}
	return rawjson.MustEncode(output)
}

func printDiff(console *console, report change.Report) {
	breaking := 0
	for _, found := range report.Changes {
		mark := ""
		if found.Breaking() {
			mark = "breaking"
			breaking++
		}
		console.print(red, fmt.Sprintf("%-10s", mark))
		console.println(plain, fmt.Sprintf("%s %s: %s", found.Kind, human.Line(found.Key, 200), found.Summary()))
		if found.Kind == change.Answer {
			printChangedLines(console, found.Before, found.After)
		}
	}
	switch {
	case len(report.Changes) == 0 && report.Complete():
		console.println(green, report.WithoutChanges())
	case len(report.Changes) == 0:
		console.println(yellow, report.WithoutChanges())
	default:
		console.println(bold, fmt.Sprintf("\n%s, %d breaking.", human.Count(len(report.Changes), "difference"), breaking))
	}
	console.println(dim, report.Scope())
}

func printChangedLines(console *console, before, after rawjson.Value) {
	// Break strings at \n, so that a long text is compared line by line.
	layOut := func(raw rawjson.Value) string {
		return strings.NewReplacer(`\\`, `\\`, `\n`, "\\n\n").Replace(string(rawjson.Indent(exchange.Sorted(raw))))
	}
	diff, _ := document.DiffText(layOut(before), layOut(after))
	count := 0
	for line := range strings.Lines(string(diff.Text)) {
		if textColor, changed := map[byte]color{'-': red, '+': green}[line[0]]; changed {
			count++
			if count <= maxDiffLines {
				console.println(textColor, fmt.Sprintf("%12s%c %s", "", line[0], human.Cut(strings.TrimSpace(line[1:]), 200)))
			}
		}
	}
	if count > maxDiffLines {
		console.println(dim, fmt.Sprintf("%12s%s; use --json to see all", "", human.Count(count-maxDiffLines, "more line")))
	}
}
