package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mcploupe/app/target"
	"mcploupe/internal/human"
)

// targetFlags are the flags that say how to connect.
type targetFlags struct {
	settings                target.Target
	timeout, connectTimeout string
	revision, transport     string
	headers                 []string
}

func (f *targetFlags) register(cmd *cobra.Command) {
	f.settings = target.Default()
	flags := cmd.Flags()
	flags.StringVar(&f.timeout, "timeout", target.FormatDuration(f.settings.Timeout), "`time` to wait for an answer; a bare number is seconds")
	flags.StringVar(&f.connectTimeout, "init-timeout", target.FormatDuration(f.settings.ConnectTimeout), "`time` for each attempt to connect")
	flags.IntVar(&f.settings.Retries, "retries", f.settings.Retries, "how often connecting is tried again")
	flags.StringVar(&f.revision, "protocol", target.Auto, "the protocol's `revision`, or auto to detect it")
	flags.StringVar(&f.transport, "transport", target.Auto, "for a URL: `auto|http`")
	flags.StringArrayVar(&f.headers, "header", nil, "an HTTP header, as `'Name: value'`; repeatable")
	flags.StringArrayVar(&f.settings.Env, "env", nil, "a variable for the command, as `KEY=VALUE`; repeatable")
	flags.StringVar(&f.settings.Dir, "cwd", "", "the command's working `folder`")
	flags.BoolVar(&f.settings.Demo, "demo", false, "use the local server, in this process, as the TARGET")
	flags.StringVar(&f.settings.Listeners, "listeners", "", "with --demo: a `file` of listeners")
	flags.IntVar(&f.settings.MaxMessage, "max-message", f.settings.MaxMessage, "the most `bytes` that a message may have")
}

// target reads the server from the arguments that follow the command's own.
func (f *targetFlags) target(cmd *cobra.Command, args []string, own int) (server target.Target, err error) {
	server = f.settings
	switch dash := cmd.ArgsLenAtDash(); {
	case dash >= 0 && dash < own || len(args) < own:
		return server, usage(cmd, "an argument is missing")
	case server.Demo && len(args) > own:
		return server, usage(cmd, "--demo is the server, and cannot go with another")
	case server.Demo:
	case server.Listeners != "":
		return server, usage(cmd, "--listeners goes with --demo")
	case dash > own || dash < 0 && len(args) > own+1:
		return server, usage(cmd, fmt.Sprintf("%q is one argument too many; a server's command goes after --", args[own]))
	case len(args) == own:
		return server, usage(cmd, "no server is named: give a URL, --demo, or -- and a command")
	case dash == own:
		server.Command, server.Args = args[own], args[own+1:]
	default:
		var ok bool
		if server.URL, ok = target.Address(args[own]); !ok {
			return server, usage(cmd, fmt.Sprintf("%q is not a URL; a server's command goes after --", args[own]))
		}
	}

	if server.Timeout, err = human.ParseDuration(f.timeout); err != nil {
		return server, fmt.Errorf("--timeout: %w", err)
	}
	if server.ConnectTimeout, err = human.ParseDuration(f.connectTimeout); err != nil {
		return server, fmt.Errorf("--init-timeout: %w", err)
	}
	if !strings.EqualFold(f.transport, target.Auto) && !strings.EqualFold(f.transport, "http") {
		return server, fmt.Errorf("--transport: %q is not auto or http", f.transport)
	}
	if server.Revision, err = target.ParseRevision(f.revision); err != nil {
		return server, err
	}
	server.Header, err = target.ParseHeaders(f.headers)
	return server, err
}

func usage(cmd *cobra.Command, mistake string) error {
	return hinted{errors.New(mistake), "Usage: " + cmd.UseLine()}
}
