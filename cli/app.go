package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"mcploupe/app/apphost"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/appmeta"
)

func appCommand(console *console) *cobra.Command {
	var given argumentFlags
	var noBrowser bool
	cmd := &cobra.Command{
		Use:   "app TOOL [--args JSON] [--arg KEY=VALUE]... [--no-browser] TARGET",
		Short: "Call a tool and show its MCP App in the browser",
		Long: `Call a tool and show its MCP App in the browser, until Ctrl+C.

The page's URL is printed on stderr, and so are the view's problems: a CSP
violation, a script error, a missing handshake or a wrong media type. With
--capture, the messages between the view and its host are recorded too.`,
		Example: "  mcploupe app get-time -- npx -y @modelcontextprotocol/server-basic-react --stdio",
	}
	given.register(cmd)
	cmd.Flags().BoolVar(&noBrowser, "no-browser", false, "only print the URL")
	return withConnection(console, cmd, 1, func(args []string) (action, error) {
		arguments, err := given.read(console)
		return func(ctx context.Context, server *client.Client) error {
			tool, err := findApp(ctx, server, args[0])
			if err != nil {
				return err
			}
			arguments, err := addPairs(arguments, given.pairs, tool.InputSchema)
			if err != nil {
				return usageError{err, "To send a value of another type on purpose, use --args."}
			}
			return hostApp(ctx, console, server, tool.Name, arguments, !noBrowser)
		}, err
	})
}

// findApp returns a tool that has a view.
func findApp(ctx context.Context, server *client.Client, name string) (schema.Tool, error) {
	tools, err := server.ListTools(ctx)
	if err != nil {
		return schema.Tool{}, err
	}
	for _, tool := range tools.Entries {
		if tool.Key == name && appmeta.ReadTool(tool.Raw).View() != "" {
			return tool.Value, nil
		}
	}
	err = fmt.Errorf("the server has no tool %q with a view", name)
	return schema.Tool{}, usageError{err, "A tool names its view in _meta.ui.resourceUri. See `mcploupe list tools --json`."}
}

func hostApp(
	ctx context.Context, console *console, server *client.Client, tool string, arguments rawjson.Value, openBrowser bool,
) error {
	host, err := apphost.Start(apphost.Config{
		Tool:      tool,
		Capture:   console.store,
		Secrets:   console.secrets,
		OnProblem: func(problem apphost.Problem) { console.warn(problem.Message + "\n  " + problem.Fix) },
	})
	if err != nil {
		return err
	}
	defer host.Close()
	console.printErr(plain, "The app is at this URL until you press Ctrl+C:\n"+host.URL+"\n")
	if openBrowser {
		console.openBrowser(host.URL)
	}
	call := apphost.NewCall(arguments)
	host.Show(server, call)
	result, err := server.CallTool(ctx, tool, arguments, console.progress())
	if err != nil {
		call.Finish(nil, apphost.NoResult(ctx.Err() != nil))
		return err
	}
	call.Finish(result.Raw, "")
	if result.IsError {
		console.warn("the tool's result has isError set")
	}
	<-ctx.Done()
	return nil
}
