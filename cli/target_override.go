package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcploupe/app/target"
	"mcploupe/internal/base/human"
)

// resolve applies the flags to a server and expands its variables, so that it is ready to connect to.
func (f *targetFlags) resolve(cmd *cobra.Command, server target.Target) (target.Target, error) {
	server, err := f.override(cmd, server)
	if err != nil {
		return server, err
	}
	if server.Origin != nil {
		for _, warning := range server.Origin.Warnings {
			cmd.PrintErrln("warning: " + warning)
		}
	}
	given := map[string]string{}
	for _, pair := range f.inputs {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return server, fmt.Errorf("--input: %q is not NAME=VALUE", human.Cut(pair, 12))
		}
		given[name] = value
	}
	resolved, err := server.Resolve(given)
	if missing, ok := errors.AsType[*target.MissingError](err); ok {
		// A command cannot prompt, so it uses the defaults.
		for _, variable := range missing.Variables {
			if variable.Default != "" {
				given[variable.Name] = variable.Default
			}
		}
		resolved, err = server.Resolve(given)
	}
	if missing, ok := errors.AsType[*target.MissingError](err); ok {
		hint := "Set each with --input. Variables other than inputs and masked values can also come from the environment:"
		for _, variable := range missing.Variables {
			flag := "--input " + human.CommandLine(variable.Name+"=VALUE")
			hint += strings.TrimRight("\n  "+flag+"  "+human.Line(variable.Description, 200), " ")
		}
		return server, usageError{err, hint}
	}
	return resolved, err
}

// override applies the flags that were given.
func (f *targetFlags) override(cmd *cobra.Command, server target.Target) (_ target.Target, err error) {
	changed := cmd.Flags().Changed
	own := f.settings
	if own.Listeners != "" && !server.Demo {
		return server, usage(cmd, "--listeners needs --demo")
	}
	if own.Trace && server.Command == "" {
		return server, usage(cmd, "--trace needs a command as its TARGET; for an HTTP server, run `mcploupe trace -- COMMAND`")
	}
	server.Trace = own.Trace
	server.Profile, err = f.client.profile(cmd)
	if err != nil {
		return server, err
	}
	// A path on the command line is relative to the working folder, not to the configuration file.
	path := func(text string) string {
		if absolute, err := filepath.Abs(text); err == nil && text != "" && server.Origin != nil && !isURL(text) {
			return absolute
		}
		return text
	}
	for setting, value := range map[*string]string{
		&server.Dir:               path(own.Dir),
		&server.Listeners:         path(own.Listeners),
		&server.CACert:            path(own.CACert),
		&server.ClientCert:        path(own.ClientCert),
		&server.ClientKey:         path(own.ClientKey),
		&server.OAuth.ID:          own.OAuth.ID,
		&server.OAuth.Secret:      own.OAuth.Secret,
		&server.OAuth.KeyFile:     path(own.OAuth.KeyFile),
		&server.OAuth.MetadataURL: own.OAuth.MetadataURL,
		&server.OAuth.Scope:       own.OAuth.Scope,
		&server.OAuth.RedirectURL: own.OAuth.RedirectURL,
	} {
		*setting = cmp.Or(value, *setting)
	}
	if server.OAuth.ID != "" {
		server.OAuth.Secret = cmp.Or(server.OAuth.Secret, os.Getenv(secretVariable))
	}
	overrideProvider(&server.OAuth, own.OAuth)
	if changed("dpop") {
		server.OAuth.DPoP = own.OAuth.DPoP
	}
	if changed("client-credentials") {
		server.OAuth.Machine = own.OAuth.Machine
	}
	if changed("retries") {
		server.Retries = own.Retries
	}
	if changed("max-message") {
		if err := checkMaxMessage(own.MaxMessage); err != nil {
			return server, err
		}
		server.MaxMessage = own.MaxMessage
	}
	if changed("root") {
		server.Roots = nil
		for _, root := range own.Roots {
			server.Roots = append(server.Roots, path(root))
		}
	}
	for _, pair := range own.Env {
		key, _, _ := strings.Cut(pair, "=")
		hasKey := func(old string) bool { return strings.HasPrefix(old, key+"=") }
		server.Env = append(slices.DeleteFunc(slices.Clone(server.Env), hasKey), pair)
	}
	header, headerErr := target.ParseHeaders(f.headers)
	if headerErr != nil {
		return server, headerErr
	}
	for name, values := range server.Header {
		if header.Values(name) == nil {
			header[name] = values
		}
	}
	server.Header = header
	err = cmp.Or(
		parseFlag(cmd, "timeout", f.timeout, human.ParseDuration, &server.Timeout),
		parseFlag(cmd, "init-timeout", f.connectTimeout, human.ParseDuration, &server.ConnectTimeout),
		parseFlag(cmd, "transport", f.transport, target.ParseStyle, &server.Style),
		parseFlag(cmd, "protocol", f.protocol, target.ParseProtocolVersion, &server.Revision),
	)
	return server, err
}

func parseFlag[T any](cmd *cobra.Command, name, text string, parse func(string) (T, error), setting *T) (err error) {
	if !cmd.Flags().Changed(name) {
		return nil
	}
	*setting, err = parse(text)
	if err != nil {
		return fmt.Errorf("--%s: %w", name, err)
	}
	return nil
}
