package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/core/event/rule"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/dispatch"
)

// addWindow makes the bare command open the window, and adds open.
func addWindow(root *cobra.Command, window Window) {
	var flags targetFlags
	flags.register(root)
	root.Use = "mcploupe [TARGET]"
	root.Args = cobra.ArbitraryArgs
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if !flags.named(args, 0) && flags.settings.Listeners == "" {
			return window(cmd.Context(), Launch{})
		}
		if len(args) > 0 && cmd.ArgsLenAtDash() != 0 && !isURL(args[0]) {
			return fmt.Errorf("%s is neither a command nor a URL: see mcploupe --help", human.QuoteArgument(args[0]))
		}
		server, err := flags.forWindow(cmd, args)
		if err == nil && server.Listeners != "" {
			_, err = (&rule.File{Path: server.Listeners, Table: new(dispatch.Table)}).Load()
		}
		if err != nil {
			return err
		}
		return window(cmd.Context(), Launch{Target: &server})
	}
	root.AddCommand(&cobra.Command{
		Use:   "open FILE",
		Short: "Open a capture in the window, and follow it as it grows",
		Args:  oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := capture.Head(args[0], 0); err != nil {
				return err
			}
			return window(cmd.Context(), Launch{Capture: args[0]})
		},
	})
}

// forWindow leaves an imported server unresolved, since the window asks for what is missing.
func (f *targetFlags) forWindow(cmd *cobra.Command, args []string) (target.Target, error) {
	if len(f.inputs) > 0 {
		return target.Target{}, usage(cmd, "--input needs a subcommand; the window asks for missing values itself")
	}
	server, err := f.given(cmd, args, 0)
	if err != nil {
		return server, err
	}
	return f.override(cmd, server)
}

func isURL(text string) bool {
	_, ok := target.AsURL(text)
	return ok
}

func oneFile(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return usage(cmd, "expected one file")
	}
	return nil
}
