package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mcploupe/app/profile"
	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/internal/base/rawjson"
)

// profileFlagNames are the flags of profileFlags.
var profileFlagNames = []string{
	"client-name", "client-version", "capabilities", "meta", "profile", "profile-from", "profile-client",
}

// profileFlags are the flags that say what the client declares.
type profileFlags struct {
	name, version      string
	capabilities, meta string
	exact, capture     string
	number             int
}

func (f *profileFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.name, "client-name", "", "`name` to send in clientInfo")
	flags.StringVar(&f.version, "client-version", "", "`version` to send in clientInfo")
	flags.StringVar(&f.capabilities, "capabilities", "", "`JSON` merge patch over the client's capabilities; null removes one")
	flags.StringVar(&f.meta, "meta", "", "`JSON` object to add to each request's _meta")
	flags.StringVar(&f.exact, "profile", "", "declare exactly the clientInfo, capabilities and protocolVersion in this `JSON`")
	flags.StringVar(&f.capture, "profile-from", "", "connect as the client in this capture `file` did")
	flags.IntVar(&f.number, "profile-client", 0, "with --profile-from: the client's `number`, if the capture has several")
}

// profile returns the profile that the flags give.
func (f *profileFlags) profile(cmd *cobra.Command) (target.Profile, error) {
	given, err := f.base(cmd)
	if err != nil {
		return given, err
	}
	if err := (target.Profile{Capabilities: f.capabilities, Meta: f.meta}).ForClient().Validate(); err != nil {
		return given, err
	}
	given = given.WithInfo("name", cmp.Or(f.name, given.Name()))
	given = given.WithInfo("version", cmp.Or(f.version, given.Version()))
	if given.Exact {
		given.Capabilities = patched(given.Capabilities, f.capabilities)
		given.Meta = patched(given.Meta, f.meta)
	} else {
		given.Capabilities = f.capabilities
		given.Meta = f.meta
	}
	return given, given.ForClient().Validate()
}

func patched(text, patch string) string {
	if patch == "" {
		return text
	}
	return string(rawjson.MergePatch([]byte(text), []byte(patch)))
}

// base returns the profile that the other flags change.
func (f *profileFlags) base(cmd *cobra.Command) (base target.Profile, err error) {
	switch {
	case f.exact != "" && f.capture != "":
		return base, usage(cmd, "--profile cannot be combined with --profile-from")
	case f.number != 0 && f.capture == "":
		return base, usage(cmd, "--profile-client needs --profile-from FILE")
	case f.capture != "":
		return f.fromCapture(cmd.Context())
	}
	err = parseFlag(cmd, "profile", f.exact, target.ParseProfile, &base)
	return base, err
}

func (f *profileFlags) fromCapture(ctx context.Context) (target.Profile, error) {
	store, err := capture.Open(f.capture)
	if err != nil {
		return target.Profile{}, fmt.Errorf("--profile-from: %w", err)
	}
	defer func() { _ = store.Close() }() // it was only read
	clients, err := profile.Clients(ctx, store)
	switch {
	case err != nil:
		return target.Profile{}, fmt.Errorf("--profile-from: %w", err)
	case f.number == 0 && len(clients) == 1:
		return clients[0].Profile, nil
	case f.number >= 1 && f.number <= len(clients):
		return clients[f.number-1].Profile, nil
	}
	lines := []string{"Its clients are:"}
	for i, client := range clients {
		lines = append(lines, fmt.Sprintf("  %d  %s · %s", i+1, client.Profile.Label(), client.Describe()))
	}
	mistake := errors.New("choose one of the capture's clients with --profile-client NUMBER")
	return target.Profile{}, usageError{mistake, strings.Join(lines, "\n")}
}
