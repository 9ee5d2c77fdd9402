package transport

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/process"
	"mcploupe/internal/core/wire"
)

const (
	maxStderrLine = 1 << 20
	// maxUnread is how many messages a server may leave unread while it sends requests of its own.
	maxUnread = 10_000

	// exitGrace is how long a server has to end by itself once its stdin or stdout is closed.
	exitGrace = time.Second
	termGrace = 2 * time.Second
	// orphanGrace is short because callers are waiting to hear of the exit.
	orphanGrace = 200 * time.Millisecond
)

// Stdio starts a server as a child process, without a shell.
type Stdio struct {
	Command string
	Args    []string
	// Env has KEY=VALUE pairs to add to this process's environment.
	Env []string
	// Dir is the working folder. If it is empty, the server inherits this process's.
	Dir string
}

func (s Stdio) String() string {
	return human.CommandLine(new(secret.Masker).Words(append([]string{s.Command}, s.Args...))...)
}

// Validate implements Transport.
func (s Stdio) Validate() error {
	if s.Command == "" {
		return errors.New("the command is empty")
	}
	for _, pair := range s.Env {
		if strings.Index(pair, "=") < 1 {
			return fmt.Errorf("the environment entry %q is not KEY=VALUE", human.Cut(pair, 12))
		}
	}
	return nil
}

// Dial implements Transport.
func (s Stdio) Dial(ctx context.Context, peer Peer) (Conn, error) {
	child, err := process.Start(ctx, process.Spec(s))
	if err != nil {
		return nil, err
	}
	var masker secret.Masker
	launch := capture.Process{
		PID: child.PID(), Command: child.Path(), Args: masker.Words(s.Args), Env: masker.Words(s.Env), Dir: s.Dir,
	}
	peer.Link.Record(capture.Record{Kind: capture.KindProcess, Process: &launch, Masked: len(masker.Found) > 0})

	conn := &stdioConn{
		peer: peer, child: child, outbox: wire.NewPipeOutbox(child.Stdin),
		closing: make(chan struct{}), done: make(chan struct{}), flooded: make(chan struct{}),
	}
	go conn.supervise()
	return conn, nil
}

type stdioConn struct {
	peer   wire.Peer
	child  *process.Child
	outbox *wire.Outbox
	tail   wire.StderrTail

	// flooded is closed when the responses to the server's requests have piled up.
	floodOnce sync.Once
	flooded   chan struct{}

	closeOnce sync.Once
	closing   chan struct{}
	done      chan struct{}
}

func (c *stdioConn) HTTP() bool { return false }

func (c *stdioConn) Send(_ context.Context, message wire.Outgoing) <-chan error {
	if message.Kind == jsonrpc.Response && (c.outbox.Len() >= maxUnread || c.outbox.Full()) {
		c.floodOnce.Do(func() { close(c.flooded) })
	}
	if message.Kind == jsonrpc.Request && c.peer.Link.OpenRequests() == 1 {
		return c.outbox.PutNow(message.Raw)
	}
	return c.outbox.Put(message.Raw)
}

func (c *stdioConn) Close() {
	c.closeOnce.Do(func() { close(c.closing) })
	<-c.done
}

// supervise reads the process's output, and stops its whole group when either side ends the connection.
func (c *stdioConn) supervise() {
	defer close(c.done)
	stdoutEnded := inBackground(c.readStdout)
	stderrEnded := inBackground(c.readStderr)

	exit := new(wire.ExitError)
	grace := orphanGrace
	select {
	case <-c.child.Exited():
	case <-stdoutEnded:
		exit.ClosedStdout = !waitUpTo(exitGrace, c.child.Exited())
	case <-c.flooded:
		exit.IgnoredStdin = true
		_ = c.child.Stdin.Close() // fails the responses that wait
	case <-c.closing:
		// A last notification, such as a cancellation, should still get out.
		waitUpTo(orphanGrace, inBackground(c.outbox.Wait))
		_ = c.child.Stdin.Close()
		waitUpTo(exitGrace, c.child.Exited())
		grace = termGrace
	}
	c.child.Stop(grace)

	// A descendant that left the process group may hold the pipes open for ever.
	bothEnded := inBackground(func() {
		<-stdoutEnded
		<-stderrEnded
	})
	waitUpTo(exitGrace/2, bothEnded)
	for _, pipe := range []*os.File{c.child.Stdin, c.child.Stdout, c.child.Stderr} {
		_ = pipe.Close()
	}
	<-bothEnded
	c.outbox.Wait()
	c.reportExit(exit)
}

func (c *stdioConn) reportExit(exit *wire.ExitError) {
	exit.Stderr = c.tail.Lines()
	exit.Status, exit.Signal = c.child.Status()
	exit.ShellStatus = c.child.ShellStatus()
	ended := capture.Process{PID: c.child.PID(), ExitStatus: exit.Status, Signal: exit.Signal}
	record := capture.Record{Kind: capture.KindExit, Process: &ended}
	select {
	case <-c.closing:
		c.peer.Link.Record(record)
	default:
		record.Error = exit.Error()
		c.peer.Link.Record(record)
		c.peer.Ended(exit)
	}
}

func (c *stdioConn) readStdout() {
	stdout := &wire.LineWatcher{Source: c.child.Stdout}
	stop := c.peer.Link.WatchUnfinished("", stdout.Unfinished)
	defer stop()
	c.peer.Link.ObserveLines(capture.ToClient, stdout, c.peer.Deliver)
}

func (c *stdioConn) readStderr() {
	wire.ReadLines(c.child.Stderr, maxStderrLine, func(packet wire.Packet) {
		c.peer.Link.Record(capture.Record{
			Kind: capture.KindStderr, Raw: packet.Raw, EOL: packet.EOL, Truncated: packet.Truncated,
		})
		c.tail.Add(packet.Raw)
	})
}

func inBackground(work func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	return done
}

// waitUpTo reports whether done was closed before the time ran out.
func waitUpTo(limit time.Duration, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}
