package cli

import (
	"fmt"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"mcploupe/app/eventlog"
	"mcploupe/app/stats"
	"mcploupe/core/capture"
	"mcploupe/internal/base/rawjson"
)

func statsCommand(console *console) *cobra.Command {
	var filterText string
	cmd := &cobra.Command{
		Use:                   "stats FILE [--filter TEXT]",
		Short:                 "Print a capture's counts and latencies, by call and by listener",
		Args:                  oneFile,
		DisableFlagsInUseLine: true,
	}
	cmd.Flags().StringVar(&filterText, "filter", "", "count only rows that match this event log filter `text`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		filter, err := eventlog.ParseFilter(filterText)
		if err != nil {
			return fmt.Errorf("--filter %w", err)
		}
		store, err := capture.Open(args[0])
		if err != nil {
			return err
		}
		defer func() { _ = store.Close() }()
		console.warnIfInterrupted(store)
		var collector stats.Collector
		var missing missingRecords
		if err := eventlog.EachRowAndRecord(cmd.Context(), store, filter, missing.add, collector.Add); err != nil {
			return interruptedOr(cmd.Context(), err)
		}
		console.warnIfMissing(args[0], missing)
		printStats(console, collector.Stats())
		return nil
	}
	return cmd
}

func printStats(console *console, figures stats.Stats) {
	if console.json {
		console.printJSON(rawjson.MustEncode(figures))
		return
	}
	lines := figures.Lines()
	if len(lines) == 0 {
		console.println(plain, "No requests.")
	}
	width := 0
	for _, line := range lines {
		width = max(width, utf8.RuneCountInString(line.Title))
	}
	for i, line := range lines {
		color := plain
		if line.Failed {
			color = red
		}
		if line.Heading {
			color = dim
		}
		if line.Heading && i > 0 {
			console.print(plain, "\n")
		}
		text := fmt.Sprintf("%-*s", width, line.Title)
		for _, figure := range line.Figures {
			text += fmt.Sprintf(" %9s", figure)
		}
		console.println(color, text)
	}
}
