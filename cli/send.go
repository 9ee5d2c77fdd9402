package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mcploupe/app/request"
	"mcploupe/core/client"
	"mcploupe/internal/base/rawjson"
)

func sendCommand(console *console) *cobra.Command {
	var given string
	cmd := &cobra.Command{
		Use:     "send METHOD [--params JSON] TARGET",
		Short:   "Send any request, or a notification if METHOD starts with notifications/",
		Example: "  mcploupe send ping http://localhost:3001/mcp",
	}
	cmd.Flags().StringVar(&given, "params", "", "the params as a `JSON` object, @FILE, or @- for stdin")
	addFormatFlags(console, cmd)
	return withConnection(console, cmd, 1, func(args []string) (_ action, err error) {
		var params rawjson.Value
		if given != "" {
			params, err = console.readObject("--params", given)
		}
		return func(ctx context.Context, server *client.Client) error {
			reply, err := request.Send(ctx, server, args[0], params)
			switch {
			case err != nil || reply.Raw == nil:
				return err
			case console.format.given() && reply.IsError:
				return console.printFormattedError(ctx, reply.Raw)
			case console.format.given():
				return console.printFormatted(ctx, reply.Raw)
			}
			console.printJSON(reply.Raw)
			if reply.IsError {
				return errToolFailed
			}
			return nil
		}, err
	})
}
