// Package cli has the commands, which both binaries share.
package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"mcploupe/app/target"
	"mcploupe/internal/core/about"
)

// Launch says what the window opens on. With neither field set, it opens empty.
type Launch struct {
	Target  *target.Target
	Capture string
}

// Window opens the window, and returns when it is closed or ctx ends.
type Window func(ctx context.Context, launch Launch) error

// Main runs the command line of this process, and returns its exit status.
// Window is nil in the binary that has none.
func Main(window Window) int {
	// Catch SIGPIPE, so that a closed stdout cannot kill us before we stop the server.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr, window)
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer, window Window) int {
	console := newConsole(stdin, stdout, stderr)
	root := newRoot(console, window)
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	// Parsing stops at the first bad flag, but a later --json still decides how that error is printed.
	ours := args
	if dash := slices.Index(args, "--"); dash >= 0 {
		ours = args[:dash]
	}
	console.json = console.json || slices.Contains(ours, "--json")
	if status, ok := errors.AsType[serverStatus](err); ok {
		return int(status)
	}
	return console.finish(err)
}

func newRoot(console *console, window Window) *cobra.Command {
	root := &cobra.Command{
		Use:           "mcploupe-cli",
		Version:       about.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
		Short:         "Inspect Model Context Protocol servers",
		Long: `Inspect Model Context Protocol servers.

TARGET is one of:
  URL                           a server on HTTP
  -- COMMAND [ARG...]           a server on stdio; put this last
  --config FILE --server NAME   a server in another client's configuration
  --demo                        the local demo server`,
		Example: "  mcploupe list tools http://localhost:3001/mcp\n" +
			"  mcploupe call echo --arg message=hello -- npx -y @modelcontextprotocol/server-everything",
	}
	root.SetOut(console.stdout)
	root.SetErr(console.stderr)
	root.SetFlagErrorFunc(explainFlagError)
	root.PersistentFlags().BoolVar(&console.json, "json", false, "print output and errors as JSON")
	root.AddCommand(
		infoCommand(console), listCommand(console), callCommand(console), readCommand(console), promptCommand(console),
		completeCommand(console), sendCommand(console), runCommand(console), logoutCommand(console), showCommand(console),
		serveCommand(console), serversCommand(console), diffCommand(console), exportCommand(console), checkCommand(console),
		tapCommand(console), traceCommand(console), statsCommand(console), listenCommand(console), appCommand(console),
		mcpCommand(console), loadCommand(console),
	)
	if window != nil {
		addWindow(root, window)
	}
	return root
}
