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
	c.printErr(plain, "To sign in, open this URL:\n"+address+"\n")
	c.openBrowser(address)
	return nil
}

func (c *console) openBrowser(address string) {
	if stderr, ok := c.stderr.(*os.File); ok {
		browser.Stdout = stderr
		browser.Stderr = io.Discard
		// Some browsers do not return until they are closed. If none opens, the user can copy the URL.
		go func() { _ = browser.OpenURL(address) }()
	}
}

func logoutCommand(console *console) *cobra.Command {
	var flags targetFlags
	cmd := &cobra.Command{
		Use:                   "logout TARGET",
		Short:                 "Revoke and remove a server's OAuth tokens",
		DisableFlagsInUseLine: true,
	}
	flags.register(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		server, err := flags.target(cmd, args, 0)
		if err != nil {
			return err
		}
		console.setTarget(server)
		_, authorizer, err := server.Open(console.signIn(nil, false))
		if authorizer == nil {
			return cmp.Or(err, usage(cmd, "logout needs a server with a URL, since only those have tokens"))
		}
		if err := authorizer.SignOut(cmd.Context()); err != nil {
			return client.ExplainSignIn(err)
		}
		return nil
	}
	return cmd
}
