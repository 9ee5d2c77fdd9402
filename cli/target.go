package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"mcploupe/app/config"
	"mcploupe/app/target"
)

const secretVariable = "MCPLOUPE_CLIENT_SECRET"

// targetFlags are the flags that say how to connect.
type targetFlags struct {
	settings                target.Target
	timeout, connectTimeout string
	revision, transport     string
	headers, inputs         []string
	config, server          string
}

func (f *targetFlags) register(cmd *cobra.Command) {
	f.settings = target.Default()
	flags := cmd.Flags()
	flags.StringVar(&f.timeout, "timeout", target.FormatDuration(f.settings.Timeout), "`time` to wait for an answer; a bare number is seconds")
	flags.StringVar(&f.connectTimeout, "init-timeout", target.FormatDuration(f.settings.ConnectTimeout), "`time` for each attempt to connect")
	flags.IntVar(&f.settings.Retries, "retries", f.settings.Retries, "how often connecting is tried again")
	flags.StringVar(&f.revision, "protocol", target.Auto, "the protocol's `revision`, or auto to detect it")
	flags.StringVar(&f.transport, "transport", target.Auto, "for a URL: `auto|http|sse`")
	flags.StringVar(&f.settings.CACert, "ca-cert", "", "trust the authorities in this PEM `file` too")
	flags.StringVar(&f.settings.ClientCert, "client-cert", "", "present the certificate in this PEM `file`")
	flags.StringVar(&f.settings.ClientKey, "client-key", "", "the `file` with its key, if that is another")
	flags.StringArrayVar(&f.settings.Roots, "root", nil, "offer the server this `folder` or URI as a root; repeatable")
	signIn := &f.settings.OAuth
	flags.StringVar(&signIn.ID, "client-id", "", "the `id` of a pre-registered OAuth client")
	flags.StringVar(&signIn.Secret, "client-secret", "", "its `secret`; better given in "+secretVariable)
	flags.StringVar(&signIn.KeyFile, "client-key-file", "", "a PEM `file` with its private key, in place of a secret")
	flags.StringVar(&signIn.MetadataURL, "client-metadata-url", "", "the `address` of a client ID metadata document")
	flags.BoolVar(&signIn.Machine, "client-credentials", false, "sign in as the client itself, with no browser")
	flags.StringVar(&signIn.Scope, "scope", "", "the OAuth `scopes` to ask for")
	flags.StringVar(&signIn.RedirectURL, "redirect-url", "", "the loopback `address` that the client is registered with")
	flags.StringArrayVar(&f.headers, "header", nil, "an HTTP header, as `'Name: value'`; repeatable")
	flags.StringArrayVar(&f.settings.Env, "env", nil, "a variable for the command, as `KEY=VALUE`; repeatable")
	flags.StringVar(&f.settings.Dir, "cwd", "", "the command's working `folder`")
	flags.StringVar(&f.config, "config", "", "take the TARGET from this configuration `file` of another client")
	flags.StringVar(&f.server, "server", "", "with --config: the server's `name`, if the file has several")
	flags.StringArrayVar(&f.inputs, "input", nil, "a value for a variable of the configuration, as `NAME=VALUE`; repeatable")
	flags.BoolVar(&f.settings.Demo, "demo", false, "use the local server, in this process, as the TARGET")
	flags.StringVar(&f.settings.Listeners, "listeners", "", "with --demo: a `file` of listeners")
	flags.IntVar(&f.settings.MaxMessage, "max-message", f.settings.MaxMessage, "the most `bytes` that a message may have")
}

// named reports whether a TARGET is given, after the command's own arguments.
func (f *targetFlags) named(args []string, own int) bool {
	return len(args) > own || f.settings.Demo || f.config != "" || f.server != ""
}

// target returns the server that the command line names, ready to connect to.
func (f *targetFlags) target(cmd *cobra.Command, args []string, own int) (target.Target, error) {
	server, err := f.given(cmd, args, own)
	if err != nil {
		return server, err
	}
	return f.resolve(cmd, server)
}

// given reads the TARGET alone, from the arguments that follow the command's own.
func (f *targetFlags) given(cmd *cobra.Command, args []string, own int) (server target.Target, err error) {
	server = target.Default()
	switch dash := cmd.ArgsLenAtDash(); {
	case dash >= 0 && dash < own || len(args) < own:
		return server, usage(cmd, "an argument is missing")
	case f.server != "" && f.config == "":
		return server, usage(cmd, "--server goes with --config FILE; `servers` lists the files")
	case f.config != "" && (f.settings.Demo || len(args) > own):
		return server, usage(cmd, "--config gives the server, and cannot go with another")
	case f.config != "":
		entry := config.Load(f.config).Entry(f.server)
		return entry.Target, entry.Err
	case f.settings.Demo && len(args) > own:
		return server, usage(cmd, "--demo is the server, and cannot go with another")
	case f.settings.Demo:
		server.Demo = true
	case dash > own || dash < 0 && len(args) > own+1:
		return server, usage(cmd, fmt.Sprintf("%q is one argument too many; a server's command goes after --", args[own]))
	case len(args) == own:
		return server, usage(cmd, "no server is named: give a URL, --demo, --config, or -- and a command")
	case dash == own:
		server.Command, server.Args = args[own], args[own+1:]
	default:
		var ok bool
		if server.URL, ok = target.AsURL(args[own]); !ok {
			return server, usage(cmd, fmt.Sprintf("%q is not a URL; a server's command goes after --", args[own]))
		}
	}
	return server, nil
}

func usage(cmd *cobra.Command, mistake string) error {
	return hinted{errors.New(mistake), "Usage: " + cmd.UseLine()}
}
