package cli

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/client/oauth"
	"mcploupe/internal/base/vault"
)

// signIn returns how a command signs in. Without login it never asks the user.
func (c *console) signIn(store *capture.Store, login bool) oauth.Config {
	config := oauth.Config{Vault: new(vault.Vault), Capture: store, Secrets: c.secrets}
	if login {
		config.Visit = c.visit
	}
	return config
}

func (c *console) visit(_ context.Context, address string) error {
	c.say(plain, "To sign in, open this address:\n"+address+"\n")
	if stderr, ok := c.stderr.(*os.File); ok {
		browser.Stdout, browser.Stderr = stderr, io.Discard
		// Some browsers do not return until they are closed. With none, the address is there to copy.
		go func() { _ = browser.OpenURL(address) }()
	}
	return nil
}

func logoutCommand(console *console) *cobra.Command {
	var flags targetFlags
	cmd := &cobra.Command{Use: "logout TARGET", Short: "Revoke and forget the tokens for a server", DisableFlagsInUseLine: true}
	flags.register(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		server, err := flags.target(cmd, args, 0)
		if err != nil {
			return err
		}
		console.server, console.secrets = server, server.Secrets()
		_, authorizer, err := server.Open(console.signIn(nil, false))
		if authorizer == nil {
			return cmp.Or(err, usage(cmd, "only a server with a URL has tokens"))
		}
		if err := authorizer.SignOut(cmd.Context()); err != nil {
			return client.ExplainSignIn(err)
		}
		return nil
	}
	return cmd
}
