package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcploupe/app/problem"
	"mcploupe/app/sampling"
	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/about"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/tracer"
)

// connectFlags are the flags of every command that talks to a server.
type connectFlags struct {
	targetFlags
	capture        string
	elicit, sample string
	logLevel       string
	login          bool
}

const captureUsage = "record all traffic to this `file`; an existing file must be a capture, and is appended to"

func (f *connectFlags) register(cmd *cobra.Command) {
	f.targetFlags.register(cmd)
	cmd.Flags().StringVar(&f.capture, "capture", "", captureUsage)
	cmd.Flags().StringVar(&f.elicit, "elicit", "",
		"answer elicitation requests with this `action`: accept (with the schema's defaults), decline or cancel")
	cmd.Flags().StringVar(&f.sample, "sample", "", "answer sampling requests with this `text`")
	cmd.Flags().StringVar(&f.logLevel, "log-level", "", "print the server's log messages of this `level` and above to stderr")
	cmd.Flags().BoolVar(&f.login, "login", false,
		"sign in with OAuth if the server requires it; otherwise only stored tokens are used")
	cmd.DisableFlagsInUseLine = true
}

// action is what a command does once it is connected.
type action func(ctx context.Context, connected *client.Client) error

// withConnection makes cmd connect to the TARGET that follows its own arguments, of which there are own.
// prepare validates those arguments before any server is started.
func withConnection(
	console *console, cmd *cobra.Command, own int, prepare func(args []string) (action, error),
) *cobra.Command {
	var flags connectFlags
	flags.register(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		target, err := flags.target(cmd, args, own)
		if err != nil {
			return err
		}
		console.setTarget(target)
		act, err := prepare(args[:own])
		if err != nil {
			return err
		}
		return flags.connect(cmd.Context(), console, act)
	}
	return cmd
}

func (f *connectFlags) connect(ctx context.Context, console *console, act action) error {
	options, err := f.clientOptions(console)
	if err != nil {
		return err
	}
	store, closeCapture, err := console.capture(f.capture)
	if err != nil {
		return err
	}
	defer closeCapture()
	console.store = store
	options = append(options, client.WithCapture(store))
	if console.server.Demo {
		local, stop, err := startLocal(console, console.server.Listeners, server.WithCapture(store))
		if err != nil {
			return err
		}
		defer stop()
		console.server.Local = local.Transport()
	}
	via, _, err := console.server.Open(console.signIn(store, f.login))
	if err != nil {
		return err
	}
	if command, ok := via.(transport.Stdio); ok && console.server.Trace {
		traced, err := tracer.Start(new(dispatch.Table), store)
		if err != nil {
			return err
		}
		defer console.finishTracing(traced)
		via = traced.Transport(command)
		if store == nil {
			console.warn("--trace records into a capture: add --capture FILE, and read it with `mcploupe show FILE`")
		}
	}
	connected, err := client.New(about.Client(), via, options...)
	if err != nil {
		return err
	}
	defer connected.Close()
	if err := f.start(ctx, console, connected); err != nil {
		return err
	}
	return act(ctx, connected)
}

// start connects, for the first time or again.
func (f *connectFlags) start(ctx context.Context, console *console, connected *client.Client) error {
	if err := connected.Connect(ctx); err != nil {
		return err
	}
	if redirect := connected.Server().Redirect; redirect != "" {
		console.warn("followed a redirect to " + redirect)
	}
	if f.logLevel == "" {
		return nil
	}
	if connected.Server().Capabilities.Logging == nil {
		console.warn("the server does not offer logging")
		return nil
	}
	err := connected.SetLogLevel(ctx, schema.LogLevel(f.logLevel))
	if problem.IsUnknownMethod(err) {
		console.warn("the server offers logging but does not know logging/setLevel, so it uses its own log level")
		return nil
	}
	return err
}

// clientOptions offers the server only what the flags, or a user at the terminal, can answer.
func (f *connectFlags) clientOptions(console *console) ([]client.Option, error) {
	options := console.server.ClientOptions()
	user := console.prompter()
	elicit, err := console.elicitation(f.elicit, user)
	if elicit != nil {
		options = append(options, client.WithElicitation(elicit))
	}
	if f.sample != "" {
		reply := func(context.Context, client.Sampling) (json.RawMessage, error) { return sampling.Reply(f.sample), nil }
		options = append(options, client.WithSampling(reply))
	} else if user != nil {
		options = append(options, client.WithSampling(user.sample))
	}
	if roots := console.server.ListRoots(); len(roots) > 0 {
		options = append(options, client.WithRoots(func(context.Context) ([]schema.Root, error) { return roots, nil }))
	}
	f.logLevel = strings.ToLower(f.logLevel)
	if f.logLevel == "" {
		return options, err
	}
	if !slices.Contains(schema.LogLevels(), schema.LogLevel(f.logLevel)) {
		return nil, fmt.Errorf("--log-level: %q is not one of %v", f.logLevel, schema.LogLevels())
	}
	return append(options, client.OnNotification(func(method string, params json.RawMessage) {
		if method == schema.NotifyLog {
			message := rawjson.Members(params)
			console.printErr(dim, message.Text("level")+": "+rawjson.Plain(message.Get("data"))+"\n")
		}
	})), err
}

// capture opens the file of --capture. Without one, the store is nil and records nothing.
func (c *console) capture(path string) (store *capture.Store, closeIt func(), err error) {
	if path != "" {
		store, err = capture.Create(path)
	}
	return store, func() { c.closeCapture(store) }, err
}

// closeCapture closes a capture that was written, and warns if it is missing records.
func (c *console) closeCapture(store *capture.Store) {
	if err := store.Close(); err != nil {
		c.warn(err.Error())
	}
}
