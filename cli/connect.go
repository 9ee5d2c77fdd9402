package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/internal/about"
)

// connectFlags are the flags of every command that talks to a server.
type connectFlags struct {
	targetFlags
	capture string
	elicit  string
}

// action is what a command does once it is connected.
type action func(ctx context.Context, server *client.Client) error

// connecting makes cmd connect to the TARGET that follows its own arguments.
// Prepare checks those, before any server is started.
func connecting(console *console, cmd *cobra.Command, own int, prepare func(args []string) (action, error)) *cobra.Command {
	var flags connectFlags
	flags.register(cmd)
	cmd.Flags().StringVar(&flags.capture, "capture", "", "record everything to this `file`, adding to it if it is a capture")
	cmd.Flags().StringVar(&flags.elicit, "elicit", "", "answer questions without asking: `accept|decline|cancel`")
	cmd.DisableFlagsInUseLine = true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		server, err := flags.target(cmd, args, own)
		if err != nil {
			return err
		}
		console.server, console.secrets = server, server.Secrets()
		act, err := prepare(args[:own])
		if err != nil {
			return err
		}
		return flags.connect(cmd.Context(), console, act)
	}
	return cmd
}

func (f *connectFlags) connect(ctx context.Context, console *console, act action) error {
	options := console.server.ClientOptions()
	elicit, err := console.elicitation(f.elicit)
	if err != nil {
		return err
	}
	if elicit != nil {
		options = append(options, client.WithElicitation(elicit))
	}
	if f.capture != "" {
		store, err := capture.Create(f.capture)
		if err != nil {
			return err
		}
		defer func() {
			if err := store.Close(); err != nil {
				console.warn(err.Error())
			}
		}()
		options = append(options, client.WithCapture(store))
	}
	server, err := client.New(about.Client(), console.server.Transport(), options...)
	if err != nil {
		return err
	}
	defer server.Close()
	if err := server.Connect(ctx); err != nil {
		return err
	}
	return act(ctx, server)
}
