package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mcploupe/app/output"
	"mcploupe/core/client"
	"mcploupe/internal/base/rawjson"
)

func readCommand(console *console) *cobra.Command {
	cmd := &cobra.Command{Use: "read URI TARGET", Short: "Read a resource"}
	addFormatFlags(console, cmd)
	return withConnection(console, cmd, 1, func(args []string) (action, error) {
		return func(ctx context.Context, server *client.Client) error {
			result, err := server.ReadResource(ctx, args[0], console.progress())
			switch {
			case err != nil:
				return err
			case console.format.given():
				return console.printFormatted(ctx, result.Raw)
			case console.json:
				console.printRaw(result.Raw)
			default:
				console.printBlocks(terminalBlocks.Resources(result.Contents))
				console.cacheHint(output.CacheHint(rawjson.Members(result.Raw)))
			}
			return nil
		}, nil
	})
}
