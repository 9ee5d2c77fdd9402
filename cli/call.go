package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"mcploupe/app/form"
	"mcploupe/core/client"
	"mcploupe/internal/rawjson"
)

func callCommand(console *console) *cobra.Command {
	var whole string
	var pairs []string
	cmd := &cobra.Command{Use: "call NAME [--args JSON] [--arg KEY=VALUE]... TARGET", Short: "Call a tool"}
	cmd.Flags().StringVar(&whole, "args", "", "the arguments as a `JSON` object, or @FILE, or @- for stdin")
	cmd.Flags().StringArrayVar(&pairs, "arg", nil, "one argument as `KEY=VALUE`, typed by the tool's schema; repeatable")
	return connecting(console, cmd, 1, func(args []string) (action, error) {
		arguments, err := console.readObject("--args", whole)
		for _, pair := range pairs {
			if err == nil && !strings.Contains(pair, "=") {
				err = fmt.Errorf("--arg: %q is not KEY=VALUE", pair)
			}
		}
		return func(ctx context.Context, server *client.Client) error {
			return callTool(ctx, console, server, args[0], arguments, pairs)
		}, err
	})
}

// readObject reads the value of a flag that takes a JSON object.
func (c *console) readObject(flag, value string) (rawjson.Value, error) {
	text, err := []byte(value), error(nil)
	if path, isFile := strings.CutPrefix(value, "@"); path == "-" && isFile {
		text, err = io.ReadAll(c.stdin)
	} else if isFile {
		text, err = os.ReadFile(path)
		flag += " " + path
	}
	var object rawjson.Value
	if err == nil {
		object, err = form.ParseObject(string(text))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return object, nil
}

func callTool(ctx context.Context, console *console, server *client.Client, name string, arguments rawjson.Value, pairs []string) error {
	inputSchema, err := findSchema(ctx, server, name)
	// The call is worth making without the schema, unless that must type its arguments.
	if err != nil && len(pairs) > 0 {
		return err
	}
	if arguments, err = addPairs(arguments, pairs, inputSchema); err != nil {
		return hinted{err, "To send a value of another type on purpose, use --args."}
	}
	result, err := server.CallTool(ctx, name, arguments, console.progress())
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		console.warn(warning)
	}
	switch {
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

func addPairs(arguments rawjson.Value, pairs []string, inputSchema rawjson.Value) (rawjson.Value, error) {
	object, fields := rawjson.Members(arguments), form.New(inputSchema)
	var given rawjson.Object
	for _, pair := range pairs {
		name, text, _ := strings.Cut(pair, "=")
		value, err := fields.Argument(name, text, given.Get(name))
		if err != nil {
			return nil, err
		}
		object, given = object.With(name, value), given.With(name, value)
	}
	return object.Raw(), nil
}
