package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"mcploupe/app/taplink"
	"mcploupe/app/watch"
	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/proxy"
	"mcploupe/core/transport"
	"mcploupe/internal/base/endpoint"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/tracer"
)

// serverStatus ends a tap with its server's exit status, and prints nothing.
type serverStatus int

func (s serverStatus) Error() string { return fmt.Sprintf("the server exited with status %d", int(s)) }

// tapRun is one run of the command.
type tapRun struct {
	*console
	address, listeners, capturePath string
	watchFolder                     string
	table                           dispatch.Table
	warned                          sync.Once
}

func tapCommand(console *console) *cobra.Command {
	var flags targetFlags
	run := &tapRun{console: console}
	cmd := &cobra.Command{
		Use:                   "tap [--http ADDR] [--listeners FILE] [--watch DIR] TARGET",
		Short:                 "Inspect a real client's traffic, as a proxy in front of its server",
		DisableFlagsInUseLine: true,
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&run.address, "http", "", httpUsage)
	cmd.Flags().StringVar(&run.capturePath, "capture", "", captureUsage)
	cmd.Flags().StringVar(&run.watchFolder, "watch", "",
		"restart the server when the code in `DIR` changes, and keep the client's session")
	cmd.Flags().Lookup("listeners").Usage = listenersUsage
	clientOnlyFlags := append([]string{"timeout", "init-timeout", "retries", "protocol", "root"}, profileFlagNames...)
	for _, name := range clientOnlyFlags {
		cmd.Flags().Lookup(name).Hidden = true
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if i := slices.IndexFunc(clientOnlyFlags, cmd.Flags().Changed); i >= 0 {
			return usage(cmd, "--"+clientOnlyFlags[i]+" cannot be used with tap, since the client controls that setting")
		}
		run.listeners = flags.settings.Listeners
		flags.settings.Listeners = ""
		server, err := flags.target(cmd, args, 0)
		if err != nil {
			return err
		}
		if run.watchFolder != "" && server.URL != "" {
			return usage(cmd, "--watch needs a command as the TARGET, since a tap cannot restart a server at a URL")
		}
		console.setTarget(server)
		return run.run(cmd.Context())
	}
	return cmd
}

// warnOnce reports the first failure of something other than forwarding. Traffic continues.
func (r *tapRun) warnOnce(what string, err error) {
	if err != nil {
		r.warned.Do(func() { r.warn(what + ": " + err.Error() + ". Traffic continues.") })
	}
}

// Write passes on the server's stderr.
func (r *tapRun) Write(text []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stderr.Write(text)
}

func (r *tapRun) run(ctx context.Context) error {
	recording, err := r.startRecording()
	if err != nil {
		return err
	}
	defer recording.stop()
	return r.serve(ctx, recording.store, recording.register)
}

func (r *tapRun) serve(
	ctx context.Context, store *capture.Store, register func(taplink.Info) (unregister func()),
) error {
	via, _, err := r.server.Open(r.signIn(store, false))
	if r.server.Demo {
		local := transport.Stdio{Args: []string{"serve"}}
		local.Command, err = os.Executable()
		via = local
	}
	if err != nil {
		return err
	}
	if err := via.Validate(); err != nil {
		return err
	}
	if command, ok := via.(transport.Stdio); ok && r.server.Trace {
		traced, err := tracer.Start(&r.table, store)
		if err != nil {
			return err
		}
		defer r.finishTracing(traced)
		r.table.SetTracer(traced.Sending)
		via = traced.Command(command)
	}
	tap := proxy.New(proxy.Config{
		Capture: store, Listeners: &r.table, MaxMessage: r.server.MaxMessage, Secrets: r.secrets, Stderr: r,
		Watched:       r.watchFolder != "",
		CaptureFailed: func(err error) { r.warnOnce("records are being lost", err) },
	})
	stopWatching, err := r.restartOnChange(tap)
	if err != nil {
		tap.Close()
		return fmt.Errorf("--watch: %w", err)
	}
	defer stopWatching()
	var port *endpoint.Endpoint
	var address string
	if r.address != "" {
		port, err = endpoint.Listen(r.address, tap.Handler(via))
		if err != nil {
			tap.Close()
			return fmt.Errorf("--http: %w", err)
		}
		address = port.URL
	}
	info := taplink.Info{URL: address, Replay: tap.Replay}
	if _, isCommand := via.(transport.Stdio); isCommand {
		info.Restart = func() error { return tap.Restart("Restart was chosen in the window") }
	}
	unregister := register(info)
	defer unregister() // after tap.Close, so that the window sees a complete capture
	defer tap.Close()
	if port == nil {
		return r.onStdio(ctx, tap, via)
	}
	defer port.Close(0)
	r.printErr(plain, port.URL+"\n")
	if port.Exposed {
		r.warn("this address is not loopback, so anyone who can reach it can use the server with your credentials")
	}
	<-ctx.Done()
	return nil
}

// restartOnChange watches the folder of --watch, if there is one, until stop is called.
func (r *tapRun) restartOnChange(tap *proxy.Tap) (stop func(), err error) {
	if r.watchFolder == "" {
		return func() {}, nil
	}
	watcher, err := watch.New(r.watchFolder)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		watcher.Run(ctx, func(name string) {
			_ = tap.Restart(name + " changed") // with no process yet, the first one gets the new code
		})
	})
	return func() {
		cancel()
		running.Wait()
	}, nil
}

func (r *tapRun) onStdio(ctx context.Context, tap *proxy.Tap, via transport.Transport) error {
	command, ok := via.(transport.Stdio)
	if !ok {
		if err := tap.Bridge(ctx, via.(transport.HTTP), r.stdin, r.stdout); err != nil {
			return connectionError("The connection was lost", err)
		}
		return nil
	}
	signals := forwardedSignals()
	defer signal.Stop(signals)
	if ctx.Err() != nil {
		return interruptedOr(ctx, nil)
	}
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2) // two threads wait in reads, and would keep the others from running
	status, err := tap.Relay(ctx, command, r.stdin, r.stdout, signals)
	if err != nil {
		return connectionError("The server could not be started", err)
	}
	return serverStatus(status)
}

// forwardedSignals receives the signals that a server's process gets in our place. Pass it to signal.Stop afterwards.
func forwardedSignals() chan os.Signal {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	return signals
}

func connectionError(summary string, cause error) error {
	return &client.Error{Kind: client.ErrConnection, Summary: summary, Detail: human.Sentence(cause.Error()), Cause: cause}
}
