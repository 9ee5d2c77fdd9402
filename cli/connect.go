package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/server"
	"mcploupe/internal/about"
)

// connectFlags are the flags of every command that talks to a server.
type connectFlags struct {
	targetFlags
	capture string
	elicit  string
}

const captureUsage = "record everything to this `file`, adding to it if it is a capture"

// action is what a command does once it is connected.
type action func(ctx context.Context, connected *client.Client) error

// connecting makes cmd connect to the TARGET that follows its own arguments.
// Prepare checks those, before any server is started.
func connecting(console *console, cmd *cobra.Command, own int, prepare func(args []string) (action, error)) *cobra.Command {
	var flags connectFlags
	flags.register(cmd)
	cmd.Flags().StringVar(&flags.capture, "capture", "", captureUsage)
	cmd.Flags().StringVar(&flags.elicit, "elicit", "", "answer questions without asking: `accept|decline|cancel`")
	cmd.DisableFlagsInUseLine = true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		target, err := flags.target(cmd, args, own)
		if err != nil {
			return err
		}
		console.server, console.secrets = target, target.Secrets()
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
	store, closeCapture, err := console.capture(f.capture)
	if err != nil {
		return err
	}
	defer closeCapture()
	options = append(options, client.WithCapture(store))
	if console.server.Demo {
		local, stop, err := startLocal(console, console.server.Listeners, server.WithCapture(store))
		if err != nil {
			return err
		}
		defer stop()
		console.server.Local = local.Transport()
	}
	connected, err := client.New(about.Client(), console.server.Transport(), options...)
	if err != nil {
		return err
	}
	defer connected.Close()
	if err := connected.Connect(ctx); err != nil {
		return err
	}
	return act(ctx, connected)
}

// capture opens the file of --capture. Without one, the store is nil and records nothing.
func (c *console) capture(path string) (store *capture.Store, closeIt func(), err error) {
	if path != "" {
		store, err = capture.Create(path)
	}
	return store, func() {
		if err := store.Close(); err != nil {
			c.warn(err.Error())
		}
	}, err
}
