package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
)

func promptCommand(console *console) *cobra.Command {
	var given argumentFlags
	cmd := &cobra.Command{Use: "prompt NAME [--arg KEY=VALUE]... TARGET", Short: "Get a prompt"}
	given.register(cmd)
	addFormatFlags(console, cmd)
	return withConnection(console, cmd, 1, func(args []string) (action, error) {
		arguments, err := given.readText(console)
		return func(ctx context.Context, server *client.Client) error {
			result, err := server.GetPrompt(ctx, args[0], arguments, console.progress())
			if err != nil {
				return err
			}
			if console.format.given() {
				return console.printFormatted(ctx, result.Raw)
			}
			if console.json {
				console.printRaw(result.Raw)
				return nil
			}
			for _, message := range result.Messages {
				console.println(bold, human.Line(message.Role, 80)+":")
				console.printBlocks(terminalBlocks.Contents([]schema.Content{message.Content}))
			}
			return nil
		}, err
	})
}
