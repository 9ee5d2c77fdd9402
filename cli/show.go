package cli

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"mcploupe/app/eventlog"
	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

func showCommand(console *console) *cobra.Command {
	var filterText string
	cmd := &cobra.Command{
		Use:                   "show FILE [--filter TEXT]",
		Short:                 "Print a capture",
		Args:                  oneFile,
		DisableFlagsInUseLine: true,
	}
	cmd.Flags().StringVar(&filterText, "filter", "",
		"show only rows that match this event log filter `text`, such as 'method:tools/call status:error'")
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
		defer console.warnIfInterrupted(store) // after the rows, where it is seen
		return show(cmd.Context(), console, store, filter)
	}
	return cmd
}

func show(ctx context.Context, console *console, store *capture.Store, filter eventlog.Filter) error {
	var err error
	if console.json {
		err = eventlog.EachRecord(ctx, store, filter, func(position int64, record capture.Record) error {
			line, err := store.Line(position)
			if err == nil {
				console.printRaw(recordJSON(record, line))
			}
			return err
		})
	} else {
		err = eventlog.EachRow(ctx, store, filter, func(row eventlog.Row) { printRow(console, row) })
	}
	if err != nil {
		return interruptedOr(ctx, err)
	}
	return nil
}

// recordJSON is the stored line, with text for bytes that are stored as base64.
func recordJSON(record capture.Record, line []byte) []byte {
	if record.Kind == capture.KindUnreadable {
		line = rawjson.MustEncode(record)
	} else if utf8.Valid(record.Raw) {
		return line
	}
	return rawjson.Members(line).With("raw", rawjson.Quote(string(record.Raw))).Raw()
}

func printRow(console *console, row eventlog.Row) {
	outcome := plain
	switch {
	case row.Status.IsFailure():
		outcome = red
	case row.HasFault:
		outcome = yellow
	case row.Status == eventlog.OK:
		outcome = green
	}
	var took, size string
	if row.Duration > 0 {
		took = human.Duration(row.Duration)
	}
	if row.Size > 0 {
		size = human.Size(row.Size)
	}
	console.print(dim, row.Time.Local().Format(eventlog.TimeLayout))
	console.print(plain, fmt.Sprintf("  %s  %-42s %8s %8s  ", row.Arrow(), row.Title(), took, size))
	console.println(outcome, strings.TrimSpace(row.Sign()+" "+row.Summary))
	for _, step := range row.Steps {
		if step.Notable() {
			title := step.Listener + " on " + string(step.Event)
			console.println(yellow, fmt.Sprintf("%19s%-40s %8s %8s  %s %s",
				"", title, human.Duration(step.Duration), "", step.OutcomeLabel(), step.Remark))
		}
	}
}
