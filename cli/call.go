package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

func callCommand(console *console) *cobra.Command {
	var given argumentFlags
	var asTask bool
	cmd := &cobra.Command{
		Use:   "call NAME [--args JSON] [--arg KEY=VALUE]... TARGET",
		Short: "Call a tool",
		Long: `Call a tool.

--args accepts comments, trailing commas and a byte order mark.

--arg overrides --args, and takes its type from the tool's schema, following
local $refs and nullable types: zip=01234 stays a string, and count=5 becomes a
number. Repeat it to fill an array. If the schema gives no type, the value is
JSON if it parses as JSON, and otherwise a string. A value of the wrong type is
rejected; use --args to send one on purpose.

A tool that requires a task runs as one even without --task.`,
		Example: "  mcploupe call echo --arg message=hello --demo",
	}
	given.register(cmd)
	cmd.Flags().BoolVar(&asTask, "task", false, "run the tool as a task and wait for it; Ctrl+C cancels the task")
	addFormatFlags(console, cmd)
	return withConnection(console, cmd, 1, func(args []string) (action, error) {
		arguments, err := given.read(console)
		options := []client.CallOption{console.progress(), console.taskStatus()}
		if asTask {
			options = append(options, client.AsTask())
		}
		return func(ctx context.Context, server *client.Client) error {
			return callTool(ctx, console, server, args[0], arguments, given.pairs, options)
		}, err
	})
}

// taskStatus prints each change in a task's status.
func (c *console) taskStatus() client.CallOption {
	var last schema.Task
	return client.OnTask(func(task schema.Task) {
		if task != last && !c.json {
			c.printErr(dim, human.Line("task "+task.ID+" "+string(task.Status)+" "+task.Message, 300)+"\n")
		}
		last = task
	})
}

func callTool(
	ctx context.Context, console *console, server *client.Client,
	name string, arguments rawjson.Value, pairs []string, options []client.CallOption,
) error {
	arguments, err := typedArguments(ctx, server, name, arguments, pairs)
	if err != nil {
		return err
	}
	result, err := server.CallTool(ctx, name, arguments, options...)
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		console.warn(warning)
	}
	switch {
	case console.format.given() && result.IsError:
		return console.printFormattedError(ctx, result.Raw)
	case console.format.given():
		return console.printFormatted(ctx, result.Raw)
	case console.json:
		console.printRaw(result.Raw)
	case len(result.Content) == 0 && result.StructuredContent != nil:
		console.printJSON(result.StructuredContent)
	default:
		console.printBlocks(terminalBlocks.Contents(result.Content))
	}
	if result.IsError {
		return errToolFailed
	}
	return nil
}

// typedArguments adds each --arg to a tool's arguments, with the type that its schema gives.
func typedArguments(
	ctx context.Context, server *client.Client, name string, arguments rawjson.Value, pairs []string,
) (rawjson.Value, error) {
	inputSchema, err := findSchema(ctx, server, name)
	// Only --arg needs the schema.
	if err != nil && len(pairs) > 0 {
		return nil, err
	}
	arguments, err = addPairs(arguments, pairs, inputSchema)
	if err != nil {
		return nil, usageError{err, "To send a value of another type on purpose, use --args."}
	}
	return arguments, nil
}

// findSchema returns nil for a tool that is not listed.
func findSchema(ctx context.Context, server *client.Client, name string) (rawjson.Value, error) {
	if server.Server().Capabilities.Tools == nil {
		return nil, nil
	}
	tools, err := server.ListTools(ctx)
	for _, tool := range tools.Entries {
		if tool.Key == name {
			return tool.Value.InputSchema, nil
		}
	}
	return nil, err
}
