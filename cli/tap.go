package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"mcploupe/app"
	"mcploupe/app/taplink"
	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/event/rule"
	"mcploupe/core/proxy"
	"mcploupe/core/transport"
	"mcploupe/internal/base/endpoint"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/dispatch"
)

// serverStatus ends a tap with the status of its server, and with nothing said.
type serverStatus int

func (s serverStatus) Error() string { return fmt.Sprintf("the server exited with status %d", int(s)) }

// tapRun is one run of the command.
type tapRun struct {
	*console
	address, listeners, capturePath string
	table                           dispatch.Table
	// trouble has the one warning about what the client must not suffer from.
	trouble sync.Once
}

func tapCommand(console *console) *cobra.Command {
	var flags targetFlags
	run := &tapRun{console: console}
	cmd := &cobra.Command{Use: "tap [--http ADDR] [--listeners FILE] TARGET", Short: "Stand between a real client and a server", DisableFlagsInUseLine: true}
	flags.register(cmd)
	cmd.Flags().StringVar(&run.address, "http", "", "meet the client over HTTP at this `address`; a port alone means loopback, and port 0 any free one")
	cmd.Flags().StringVar(&run.capturePath, "capture", "", captureUsage)
	cmd.Flags().Lookup("listeners").Usage = "a `file` of listeners, loaded again when it changes"
	clientsOwn := []string{"timeout", "init-timeout", "retries", "protocol", "root"}
	for _, name := range clientsOwn {
		cmd.Flags().Lookup(name).Hidden = true
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if i := slices.IndexFunc(clientsOwn, cmd.Flags().Changed); i >= 0 {
			return usage(cmd, "--"+clientsOwn[i]+" does not go with tap: that is up to the client")
		}
		run.listeners, flags.settings.Listeners = flags.settings.Listeners, ""
		server, err := flags.target(cmd, args, 0)
		if err != nil {
			return err
		}
		if server.MaxMessage <= 0 || server.MaxMessage > 128<<20 {
			return errors.New("--max-message must be between 1 byte and 128 MiB")
		}
		console.server, console.secrets = server, server.Secrets()
		return run.run(cmd.Context())
	}
	return cmd
}

func (r *tapRun) goesOn(what string, err error) {
	if err != nil {
		r.trouble.Do(func() { r.warn(what + ": " + err.Error() + ". Traffic goes on.") })
	}
}

// Write passes on the server's stderr.
func (r *tapRun) Write(text []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stderr.Write(text)
}

func (r *tapRun) run(ctx context.Context) error {
	home, homeErr := app.FindHome()
	background, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	file := &rule.File{Path: r.listeners, Table: &r.table, Logged: func(listener, line string) { r.say(dim, listener+": "+line+"\n") }}
	if file.Optional = r.listeners == ""; file.Optional && homeErr == nil {
		file.Path = filepath.Join(taplink.Folder(string(home)), r.server.Fingerprint()[:12]+".json")
	}
	_, loadErr := file.Load()
	if loadErr != nil && !file.Optional {
		return loadErr
	}

	var store *capture.Store
	err := homeErr
	if r.capturePath != "" {
		store, err = capture.Create(r.capturePath)
	} else if homeErr == nil {
		store, err = home.NewCapture()
		running.Go(home.Prune)
	}
	r.goesOn("nothing is recorded", err)
	defer func() { r.goesOn("records were lost", store.Close()) }()
	if _, unreadable := errors.AsType[*fs.PathError](loadErr); unreadable {
		r.goesOn("there are no listeners", loadErr)
	} else if loadErr != nil || file.Optional && !r.table.Empty() {
		r.loaded(file.Path, loadErr)
	}
	running.Go(func() { file.Watch(background, func(err error) { r.loaded(file.Path, err) }) })

	return r.serve(ctx, store, func(address string) (withdraw func()) {
		if store == nil || homeErr != nil {
			r.goesOn("the window cannot show this tap", homeErr)
			return func() {}
		}
		return r.announce(home, taplink.Info{URL: address, Capture: store.Path(), Listeners: file.Path})
	})
}

func (r *tapRun) loaded(path string, err error) {
	if err != nil {
		r.warn(err.Error() + ". The last good listeners stay.")
	} else {
		r.say(dim, "mcploupe tap: "+human.Count(len(r.table.Listeners()), "listener")+" active, from "+path+"\n")
	}
}

func (r *tapRun) announce(home app.Home, info taplink.Info) (withdraw func()) {
	info.Name, info.Line = r.server.Name(), r.secrets.Text(r.server.Masked().Line())
	info.Capture, _ = filepath.Abs(info.Capture) // which fails only with no working folder
	info.Listeners, _ = filepath.Abs(info.Listeners)
	host, err := taplink.Register(string(home), info, &r.table)
	if r.goesOn("the window cannot show this tap", err); err != nil {
		return func() {}
	}
	return host.Close
}

func (r *tapRun) serve(ctx context.Context, store *capture.Store, announce func(address string) (withdraw func())) error {
	way, _, err := r.server.Open(r.signIn(store, false))
	if r.server.Demo {
		local := transport.Stdio{Args: []string{"serve"}}
		local.Command, err = os.Executable()
		way = local
	}
	if err != nil {
		return err
	}
	if err := way.Validate(); err != nil {
		return err
	}
	tap := proxy.New(proxy.Config{
		Capture: store, Listeners: &r.table, MaxMessage: r.server.MaxMessage, Secrets: r.secrets, Stderr: r,
		CaptureFailed: func(err error) { r.goesOn("records are being lost", err) },
	})
	var port *endpoint.Endpoint
	var address string
	if r.address != "" {
		if port, err = endpoint.Listen(r.address, tap.Handler(way)); err != nil {
			tap.Close()
			return fmt.Errorf("--http: %w", err)
		}
		address = port.URL
	}
	// The tap leaves the window only once its capture is whole.
	defer announce(address)()
	defer tap.Close()
	if port == nil {
		return r.onStdio(ctx, tap, way)
	}
	defer port.Close(0)
	if r.say(plain, port.URL+"\n"); port.Exposed {
		r.warn("this address is not loopback, and whoever reaches it uses the server as you")
	}
	<-ctx.Done()
	return nil
}

func (r *tapRun) onStdio(ctx context.Context, tap *proxy.Tap, way transport.Transport) error {
	command, ok := way.(transport.Stdio)
	if !ok {
		if err := tap.Bridge(ctx, way.(transport.HTTP), r.stdin, r.stdout); err != nil {
			return &client.Error{Kind: client.ErrConnection, Summary: "The connection was lost", Detail: human.Sentence(err.Error()), Cause: err}
		}
		return nil
	}
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	if ctx.Err() != nil {
		return interruptedOr(ctx, nil)
	}
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 2) // two threads wait in reads, and would keep the others from running
	status, err := tap.Relay(ctx, command, r.stdin, r.stdout, signals)
	if err != nil {
		return &client.Error{Kind: client.ErrConnection, Summary: "The server could not be started", Detail: human.Sentence(err.Error()), Cause: err}
	}
	return serverStatus(status)
}
