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
	// Hearing SIGPIPE keeps a closed stdout from ending us before the server is ended.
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
	// A mistake in one flag stops the reading of the rest, and must still be reported as asked.
	ours := args[:slices.Index(append(slices.Clip(args), "--"), "--")]
	console.json = console.json || slices.Contains(ours, "--json")
	if status, ok := errors.AsType[serverStatus](err); ok {
		return int(status)
	}
	return console.finish(err)
}

func newRoot(console *console, window Window) *cobra.Command {
	root := &cobra.Command{
		Use: "mcploupe-cli", Version: about.Version, SilenceErrors: true, SilenceUsage: true,
		Short: "Inspect Model Context Protocol servers",
		Long:  "Inspect Model Context Protocol servers.\n\nTARGET is a URL, --demo for the local server, --config FILE --server NAME or, last on the line, -- COMMAND [ARG...].",
		Example: "  mcploupe list tools http://localhost:3001/mcp\n" +
			"  mcploupe call echo --arg message=hello -- npx -y @modelcontextprotocol/server-everything",
	}
	root.SetOut(console.stdout)
	root.SetErr(console.stderr)
	root.PersistentFlags().BoolVar(&console.json, "json", false, "write output for programs")
	root.AddCommand(
		infoCommand(console), listCommand(console), callCommand(console), readCommand(console), promptCommand(console),
		completeCommand(console), sendCommand(console), runCommand(console), logoutCommand(console), showCommand(console),
		serveCommand(console), serversCommand(console), diffCommand(console), exportCommand(console), checkCommand(console),
		tapCommand(console),
	)
	if window != nil {
		addWindow(root, window)
	}
	return root
}
