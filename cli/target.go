package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"mcploupe/app/config"
	"mcploupe/app/target"
	"mcploupe/internal/base/human"
)

const (
	secretVariable  = "MCPLOUPE_CLIENT_SECRET"
	maxMessageUsage = "largest message to accept, in `bytes`, up to 128 MiB"
)

func checkMaxMessage(bytes int) error {
	if bytes <= 0 || bytes > target.MaxMessageLimit {
		return errors.New("--max-message must be between 1 byte and 128 MiB")
	}
	return nil
}

// targetFlags are the flags that say how to connect.
type targetFlags struct {
	settings                target.Target
	timeout, connectTimeout string
	protocol, transport     string
	headers, inputs         []string
	config, server          string
	client                  profileFlags
}

func (f *targetFlags) register(cmd *cobra.Command) {
	f.settings = target.Default()
	flags := cmd.Flags()
	flags.StringVar(&f.timeout, "timeout", target.FormatDuration(f.settings.Timeout),
		"`time` to wait for a response, such as 500ms; a bare number is seconds")
	flags.StringVar(&f.connectTimeout, "init-timeout", target.FormatDuration(f.settings.ConnectTimeout),
		"`time` to wait for each connection attempt")
	flags.IntVar(&f.settings.Retries, "retries", f.settings.Retries, "`number` of times to retry a failed connection")
	flags.StringVar(&f.protocol, "protocol", target.Auto, "protocol `version` to use, or auto to detect it")
	flags.StringVar(&f.transport, "transport", target.Auto,
		"transport `type` for a URL: http (Streamable HTTP), sse (the older HTTP+SSE), or auto to detect it")
	flags.StringVar(&f.settings.CACert, "ca-cert", "", "trust the CAs in this PEM `file`, as well as the system's")
	flags.StringVar(&f.settings.ClientCert, "client-cert", "", "PEM `file` with the TLS client certificate")
	flags.StringVar(&f.settings.ClientKey, "client-key", "", "PEM `file` with the TLS client key, if not in --client-cert")
	flags.StringArrayVar(&f.settings.Roots, "root", nil, "offer the server this `folder` or URI as a root; repeatable")
	f.client.register(cmd)
	signIn := &f.settings.OAuth
	flags.StringVar(&signIn.ID, "client-id", "", "`ID` of a pre-registered OAuth client")
	flags.StringVar(&signIn.Secret, "client-secret", "", "OAuth client `secret`; safer to set in "+secretVariable)
	flags.StringVar(&signIn.KeyFile, "client-key-file", "",
		"PEM `file` with the OAuth client's private key, instead of a secret")
	flags.StringVar(&signIn.MetadataURL, "client-metadata-url", "", "`URL` of an OAuth client ID metadata document")
	flags.BoolVar(&signIn.Machine, "client-credentials", false, "use the OAuth client credentials grant, with no browser")
	flags.StringVar(&signIn.Scope, "scope", "", "OAuth `scopes` to request")
	flags.StringVar(&signIn.RedirectURL, "redirect-url", "", "loopback redirect `URI` registered for the OAuth client")
	flags.BoolVar(&signIn.DPoP, "dpop", false, "bind OAuth tokens to a key with DPoP, even if the server does not require it")
	registerProvider(flags, signIn)
	flags.StringArrayVar(&f.headers, "header", nil, "an HTTP header, as `'Name: value'`; repeatable")
	flags.StringArrayVar(&f.settings.Env, "env", nil, "an environment variable for the server's command, as `KEY=VALUE`; repeatable")
	flags.StringVar(&f.settings.Dir, "cwd", "", "working `folder` for the server's command")
	flags.StringVar(&f.config, "config", "", "take the TARGET from another client's configuration `file`")
	flags.StringVar(&f.server, "server", "", "with --config: the server's `name`, if the file has several")
	flags.StringArrayVar(&f.inputs, "input", nil, "with --config: a variable's value, as `NAME=VALUE`; repeatable")
	flags.BoolVar(&f.settings.Trace, "trace", false, "record the listeners, middleware and handlers inside the server's command")
	flags.BoolVar(&f.settings.Demo, "demo", false, "use the local server, in this process, as the TARGET")
	flags.StringVar(&f.settings.Listeners, "listeners", "", "with --demo: load listeners from this `file`")
	flags.IntVar(&f.settings.MaxMessage, "max-message", f.settings.MaxMessage, maxMessageUsage)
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
		return server, usage(cmd, "--server needs --config FILE; run `mcploupe servers` to list the files")
	case f.config != "" && (f.settings.Demo || len(args) > own):
		return server, usage(cmd, "--config cannot be combined with another target")
	case f.config != "":
		entry := config.Load(f.config).Entry(f.server)
		return entry.Target, entry.Err
	case f.settings.Demo && len(args) > own:
		return server, usage(cmd, "--demo cannot be combined with another target")
	case f.settings.Demo:
		server.Demo = true
	case dash > own || dash < 0 && len(args) > own+1:
		return server, usage(cmd, fmt.Sprintf("unexpected argument %s; put a server's command after --", human.QuoteArgument(args[own])))
	case len(args) == own:
		return server, usage(cmd, "no server given: use a URL, --demo, --config, or -- and a command")
	case dash == own:
		server.Command = args[own]
		server.Args = args[own+1:]
	default:
		url, ok := target.AsURL(args[own])
		if !ok {
			return server, usage(cmd, fmt.Sprintf("%s is not a URL; put a server's command after --", human.QuoteArgument(args[own])))
		}
		server.URL = url
	}
	return server, nil
}

func usage(cmd *cobra.Command, mistake string) error {
	return usageError{errors.New(mistake), "Usage: " + cmd.UseLine()}
}
