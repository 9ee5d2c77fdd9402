package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"mcploupe/app/query"
	"mcploupe/app/request"
	"mcploupe/app/table"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

const (
	formatTable = "table"
	formatCSV   = "csv"
)

// resultFormat is what --jq and --format ask for. The zero value leaves a command's output as it is.
type resultFormat struct {
	query *query.Query
	rows  string
}

func (f resultFormat) given() bool { return f.query != nil || f.rows != "" }

// addFormatFlags gives a command --jq and --format, which are checked before it starts a server.
func addFormatFlags(console *console, cmd *cobra.Command) {
	var expression string
	format := &console.format
	cmd.Flags().StringVar(&expression, "jq", "",
		"print what this jq `expression` gives for the JSON result; strings are printed without quotes, unless with --json")
	cmd.Flags().StringVar(&format.rows, "format", "", "print an array of objects as rows, in this `format`: table or csv")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("format") && format.rows != formatTable && format.rows != formatCSV {
			return usage(cmd, fmt.Sprintf("--format: %q is not a format: choose table or csv", format.rows))
		}
		if !cmd.Flags().Changed("jq") {
			return nil
		}
		compiled, err := query.Compile(expression)
		if err != nil {
			return usageError{fmt.Errorf("--jq %w", err), "An example: --jq '.structuredContent.items[] | {id, name}'"}
		}
		format.query = compiled
		return nil
	}
}

// printFormatted prints a result as --jq and --format ask.
func (c *console) printFormatted(ctx context.Context, result rawjson.Value) error {
	if c.format.query == nil {
		return c.printRows(table.InResult(result, c.secrets))
	}
	outputs, err := c.format.query.Run(ctx, query.NewInput(result))
	switch {
	case ctx.Err() != nil:
		return interruptedOr(ctx, nil)
	case err != nil:
		const hint = "The server did answer. Use --json without --jq to see the expression's input."
		return usageError{fmt.Errorf("--jq %w", err), hint}
	case c.format.rows != "":
		sources := table.InOutputs(outputs)
		return c.printRows(sources[:min(len(sources), 1)])
	}
	for _, output := range outputs {
		if rawjson.Kind(output) == '"' && !c.json {
			c.print(plain, rawjson.Text(output)+"\n")
		} else {
			c.printJSON(output)
		}
	}
	return nil
}

// printFormattedError is printFormatted for a result with isError, which seldom has the shape that was expected.
// So the tool's own words go to stderr, and the exit status is that of a tool error.
func (c *console) printFormattedError(ctx context.Context, result rawjson.Value) error {
	err := c.printFormatted(ctx, result)
	if err != nil && c.format.query != nil {
		c.warn(err.Error())
	}
	for _, block := range terminalBlocks.Contents(request.ParseReply(result).Content) {
		if block.Text != nil && !c.json {
			c.printErr(plain, string(block.Text.Text)+"\n")
		}
	}
	return errToolFailed
}

// printRows prints the first of the arrays that were found.
func (c *console) printRows(sources []table.Source) error {
	if len(sources) == 0 {
		const hint = "The server did answer. See its result with --json, and select or build the objects with --jq."
		return usageError{errors.New("--format found no array of objects to print"), hint}
	}
	if count := len(table.WithRows(sources)); count > 1 {
		const format = "the result has %d arrays of objects, and this is %q. Select another with --jq"
		c.warn(fmt.Sprintf(format, count, human.Line(sources[0].Name, 100)))
	}
	rows, err := table.New(sources[0].Objects)
	if err != nil {
		return fmt.Errorf("--format: %w", err)
	}
	view := rows.View("", table.Order{})
	if c.format.rows == formatCSV {
		c.print(plain, string(view.CSV(',', c.secrets)))
		return nil
	}
	style := bold
	for line := range view.Lines(c.secrets) {
		c.println(style, line)
		style = plain
	}
	return nil
}
