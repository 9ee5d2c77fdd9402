package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mcploupe/core/client"
	"mcploupe/internal/base/rawjson"
)

func completeCommand(console *console) *cobra.Command {
	var given argumentFlags
	cmd := &cobra.Command{
		Use:   "complete PROMPT|TEMPLATE ARGUMENT[=START] [--arg KEY=VALUE]... TARGET",
		Short: "Get completions for a prompt argument or a template variable",
		Long: "Get completions for a prompt argument or a template variable.\n\n" +
			"START is the text typed so far. --arg gives the values of the other arguments.",
	}
	given.register(cmd)
	return withConnection(console, cmd, 2, func(args []string) (action, error) {
		what := client.Completing{Prompt: args[0], Others: map[string]string{}}
		if strings.Contains(args[0], "{") {
			what.Prompt = ""
			what.Template = args[0]
		}
		what.Argument, what.Typed, _ = strings.Cut(args[1], "=")
		others, err := given.readText(console)
		for _, other := range rawjson.Members(others) {
			what.Others[other.Name] = rawjson.Plain(other.Value)
		}
		return func(ctx context.Context, server *client.Client) error {
			result, err := server.Complete(ctx, what)
			switch {
			case err != nil:
				return err
			case console.json:
				console.printRaw(result.Raw)
			case len(result.Values) > 0:
				console.println(plain, strings.Join(result.Values, "\n"))
			}
			return nil
		}, err
	})
}
