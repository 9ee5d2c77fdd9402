package cli

import (
	"context"
	"io"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"mcploupe/app/home"
	"mcploupe/app/taplink"
	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/core/transport"
	"mcploupe/internal/core/process"
	"mcploupe/internal/core/tracer"
	"mcploupe/internal/core/wire"
)

const (
	maxOutputLine = 1 << 20
	// workerGrace is how long a server's workers get to end after it has, and its output to be read.
	workerGrace = time.Second
)

func traceCommand(console *console) *cobra.Command {
	run := &tapRun{console: console}
	cmd := &cobra.Command{
		Use:   "trace [--capture FILE] -- COMMAND",
		Short: "Run a program, such as an HTTP server, with its listeners traced",
		Long: "Run a program, such as an HTTP server, with its listeners traced.\n" +
			"It appears in the window like a tap, where you can pause at its listeners.",
		Example:               "  mcploupe trace -- php -S 127.0.0.1:8000 server.php\n  mcploupe trace -- uvicorn server:app",
		DisableFlagsInUseLine: true,
	}
	cmd.Flags().StringVar(&run.capturePath, "capture", "", captureUsage)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 || cmd.ArgsLenAtDash() != 0 {
			return usage(cmd, "put the server's command after --")
		}
		server := target.Default()
		server.Command = args[0]
		server.Args = args[1:]
		server.Trace = true
		console.setTarget(server)
		return run.trace(cmd.Context())
	}
	return cmd
}

// finishTracing closes a tracer after its server has ended, and says why if it traced nothing.
func (c *console) finishTracing(traced *tracer.Tracer) {
	traced.Close()
	for _, warning := range traced.Warnings() {
		c.warn(warning)
	}
}

func (r *tapRun) trace(ctx context.Context) error {
	var pruning sync.WaitGroup
	defer pruning.Wait()
	homeDir, homeErr := home.Find()
	store, err := r.createCapture(homeDir, homeErr, &pruning)
	if err != nil {
		return err
	}
	defer r.closeCapture(store)
	if homeErr == nil {
		unregister := r.register(homeDir, taplink.Info{Name: r.server.Masked().Line(), Capture: store.Path()})
		defer unregister()
	}
	r.warnOnce("the window cannot show this server", homeErr)

	traced, err := tracer.Start(&r.table, store)
	if err != nil {
		return err
	}
	defer r.finishTracing(traced)
	command := traced.Command(transport.Stdio{Command: r.server.Command, Args: r.server.Args})
	return r.runTraced(ctx, command, wire.NewLink(store, maxOutputLine).Masking(r.secrets))
}

// runTraced runs a program as a shell would, passing on its streams, signals and exit status. It also records its stderr.
func (r *tapRun) runTraced(ctx context.Context, command transport.Stdio, link *wire.Link) error {
	signals := forwardedSignals()
	defer signal.Stop(signals)
	link.Record(capture.Record{Kind: capture.KindConnect, Raw: []byte(command.String()), Note: "traced"})
	defer link.Record(capture.Record{Kind: capture.KindDisconnect})
	child, err := process.Start(ctx, process.Spec(command))
	if err != nil {
		return connectionError("The server could not be started", err)
	}

	// A read cannot be interrupted, so this goroutine may outlast the server.
	go func() {
		_, _ = io.Copy(child.Stdin, r.stdin)
		_ = child.Stdin.Close()
	}()
	var outputs sync.WaitGroup
	outputs.Go(func() { _, _ = io.Copy(r.stdout, child.Stdout) })
	outputs.Go(func() {
		wire.ReadLines(io.TeeReader(child.Stderr, r), maxOutputLine, func(line wire.Packet) {
			link.Record(capture.Record{Kind: capture.KindStderr, Raw: line.Raw, EOL: line.EOL, Truncated: line.Truncated})
		})
	})
	for running := true; running; {
		select {
		case received := <-signals:
			child.Signal(received.(syscall.Signal))
		case <-child.Exited():
			running = false
		}
	}
	child.Stop(workerGrace)
	closePipes := func() {
		_ = child.Stdout.Close()
		_ = child.Stderr.Close()
	}
	defer closePipes()
	// A descendant that left the process group may keep the pipes open.
	giveUp := time.AfterFunc(workerGrace, closePipes)
	defer giveUp.Stop()
	outputs.Wait()

	exit := &capture.Process{PID: child.PID()}
	exit.ExitStatus, exit.Signal = child.Status()
	link.Record(capture.Record{Kind: capture.KindExit, Process: exit})
	return serverStatus(child.ShellStatus())
}
