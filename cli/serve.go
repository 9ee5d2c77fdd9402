package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"mcploupe/app/target"
	"mcploupe/core/client"
	"mcploupe/core/event/rule"
	"mcploupe/core/server"
	"mcploupe/core/server/demo"
	"mcploupe/core/server/replay"
	"mcploupe/internal/base/endpoint"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/dispatch"
)

// Help for the flags that serve and tap share.
const (
	httpUsage = "serve Streamable HTTP at this `address` instead of stdio, and print the URL to stderr; " +
		"a port alone means loopback, and port 0 any free port"
	listenersUsage = "load listeners from this `file`, and reload it when it changes"
)

func serveCommand(console *console) *cobra.Command {
	var address, listeners, replayPath, capturePath, idle string
	var maxMessage int
	cmd := &cobra.Command{
		Use:                   "serve [--http ADDR] [--listeners FILE] [--replay FILE]",
		Short:                 "Run the local server or a replay server, on stdio or HTTP",
		Args:                  cobra.NoArgs,
		DisableFlagsInUseLine: true,
	}
	flags := cmd.Flags()
	flags.StringVar(&address, "http", "", httpUsage)
	flags.StringVar(&listeners, "listeners", "", listenersUsage)
	flags.StringVar(&replayPath, "replay", "", "answer requests with the replies recorded in this capture `file`")
	flags.StringVar(&capturePath, "capture", "", captureUsage)
	flags.StringVar(&idle, "session-timeout", target.FormatDuration(server.DefaultSessionTimeout),
		"end an HTTP session after it is idle for this `time`")
	flags.IntVar(&maxMessage, "max-message", client.DefaultMaxMessage, maxMessageUsage)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		sessionTimeout, err := human.ParseDuration(idle)
		if err != nil {
			return fmt.Errorf("--session-timeout: %w", err)
		}
		if err := checkMaxMessage(maxMessage); err != nil {
			return err
		}
		if sameFile(replayPath, capturePath) {
			return errors.New("--capture would append to the capture being replayed; choose another file")
		}
		store, closeCapture, err := console.capture(capturePath)
		if err != nil {
			return err
		}
		defer closeCapture()
		start := startLocal
		if replayPath != "" {
			start = replaying(cmd.Context(), replayPath)
		}
		local, stop, err := start(console, listeners,
			server.WithCapture(store), server.WithSessionTimeout(sessionTimeout), server.WithMaxMessage(maxMessage))
		if err != nil {
			return unlessInterrupted(cmd.Context(), err)
		}
		defer stop()
		if address != "" {
			return serveHTTP(cmd.Context(), console, local, address)
		}
		local.ServeStdio(cmd.Context(), console.stdin, console.stdout)
		return nil
	}
	return cmd
}

func serveHTTP(ctx context.Context, console *console, local *server.Server, address string) error {
	paths := http.NewServeMux()
	paths.Handle("/mcp", local.Handler())
	port, err := endpoint.Listen(address, paths)
	if err != nil {
		return fmt.Errorf("--http: %w", err)
	}
	defer port.Close(0)
	console.printErr(plain, port.URL+"\n")
	if port.Exposed {
		console.warn("this address is not loopback, and the server does not require authorization")
	}
	<-ctx.Done()
	return nil
}

// startLocal starts the local server, with the listeners of a file if one is named.
func startLocal(
	console *console, listeners string, options ...server.Option,
) (local *server.Server, stop func(), err error) {
	made := demo.New(options...)
	stop, err = followListeners(console, listeners, made.Listeners, made.Close)
	return made.Server, stop, err
}

// startFunc starts a server, and returns it with the function that stops it.
type startFunc = func(console *console, listeners string, options ...server.Option) (*server.Server, func(), error)

// replaying returns a startFunc for the replay server of a capture.
func replaying(ctx context.Context, path string) startFunc {
	return func(console *console, listeners string, options ...server.Option) (*server.Server, func(), error) {
		recorded, err := console.openCapture(ctx, path)
		if err != nil {
			return nil, nil, err
		}
		made, err := replay.New(ctx, recorded, options...)
		if err != nil {
			return nil, nil, errors.Join(err, recorded.Close())
		}
		stop, err := followListeners(console, listeners, made.Listeners, func() {
			made.Close()
			_ = recorded.Close()
		})
		return made.Server, stop, err
	}
}

func (c *console) listenerLog(listener, line string) { c.printErr(dim, listener+": "+line+"\n") }

func (c *console) warnReloadFailed(err error) {
	c.warn(err.Error() + ". The previous listeners stay active.")
}

// followListeners loads a file of listeners, if one is named, and reloads it when it changes.
// It calls end when it stops or fails.
func followListeners(console *console, listeners string, table *dispatch.Table, end func()) (stop func(), err error) {
	if listeners == "" {
		return end, nil
	}
	file := &rule.File{Path: listeners, Table: table, Logged: console.listenerLog}
	if _, err := file.Load(); err != nil {
		end()
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		file.Watch(ctx, func(err error) {
			if err != nil {
				console.warnReloadFailed(err)
			} else {
				console.printErr(dim, "Reloaded "+listeners+".\n")
			}
		})
	}()
	return func() {
		cancel()
		<-watched
		end()
	}, nil
}
