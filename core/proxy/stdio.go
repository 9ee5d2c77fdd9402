package proxy

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/transport"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/process"
	"mcploupe/internal/core/wire"
)

const (
	maxStderrLine = 1 << 20
	// orphanGrace is how long the descendants of a server have, once it has exited.
	orphanGrace = 200 * time.Millisecond
)

// Relay starts a server and connects it to a client on a pair of streams. It forwards
// signals, and returns the server's exit status as a shell would give it.
// With Config.Watched, or after Restart, a signal ends the server and the relay.
func (t *Tap) Relay(
	ctx context.Context, server transport.Stdio, input io.Reader, output io.Writer, signals <-chan os.Signal,
) (int, error) {
	c := t.newConversation()
	c.recordConnect(server)
	client := c.newStdioClient(server, output)
	defer client.reloader.unregister()
	if t.config.Watched {
		return client.relayWatched(input, signals)
	}
	c.recordedState = newSessionState()
	child, err := process.Start(ctx, process.Spec(server))
	if err != nil {
		c.record(capture.Record{Kind: capture.KindDisconnect, Error: err.Error()})
		return 0, err
	}
	var masker secret.Masker
	launch := capture.Process{
		PID:     child.PID(),
		Command: child.Path(),
		Args:    masker.Words(server.Args),
		Env:     masker.Words(server.Env),
		Dir:     server.Dir,
	}
	c.recordLater(capture.Record{Kind: capture.KindProcess, Process: &launch, Masked: len(masker.Found) > 0})

	drained := client.relay(child, input)
	signaled := false
	for exited := child.Exited(); exited != nil; {
		select {
		case received := <-signals:
			signaled = true
			child.Signal(received.(syscall.Signal))
		case reason := <-client.reloader.restarts:
			client.handOver(child, drained, reason)
			return client.awaitEnd(signals), nil
		case <-exited:
			exited = nil
		}
	}
	child.Stop(orphanGrace)
	// Wait for replies that are paused or unread, but only briefly after a signal.
	var deadline <-chan time.Time
	if signaled {
		deadline = time.After(time.Second)
	}
	select {
	case <-drained:
	case <-signals:
	case <-deadline:
	}
	_ = child.Stdin.Close()

	c.recordExit(child, signaled)
	c.record(capture.Record{Kind: capture.KindDisconnect})
	return child.ShellStatus(), nil
}

// recordExit records the end of a process, as an error if it failed without being stopped.
func (c *conversation) recordExit(child *process.Child, stopped bool) {
	exit := capture.Record{Kind: capture.KindExit, Process: &capture.Process{PID: child.PID()}}
	exit.Process.ExitStatus, exit.Process.Signal = child.Status()
	if child.ShellStatus() != 0 && !stopped {
		exit.Error = (&wire.ExitError{Status: exit.Process.ExitStatus, Signal: exit.Process.Signal}).Error()
	}
	c.record(exit)
}

// readInput starts the pump for the client's lines, and calls ended after the last.
func (s *stdioClient) readInput(input io.Reader, ended func()) {
	requests := &pump{
		sink:  s.toServer,
		limit: s.link.MaxMessage,
		// A tracer must know of a request before the server's listeners run on it.
		canStream: func() bool { return s.passThrough() && s.tap.config.Listeners.Tracer() == nil },
		onStreamed: func(packet wire.Packet) {
			s.observeLater(capture.ToServer, packet)
			if packet.Truncated && s.reloading() {
				s.refuseOversized(packet)
			}
		},
		onBuffered: s.fromClientLine,
	}
	s.tap.replays.accept(requests.onBuffered)
	// A read cannot be interrupted, so this goroutine may outlast the server.
	go func() {
		requests.run(input)
		s.tap.replays.stop()
		ended()
		close(s.inputEnded)
	}()
}

// relay starts a pump for stdin, stdout and stderr. The channel is closed when all the server's output is forwarded.
func (s *stdioClient) relay(child *process.Child, input io.Reader) <-chan struct{} {
	s.toServer.to = child.Stdin
	replies := &pump{
		sink:       s.toClient,
		limit:      s.link.MaxMessage,
		canStream:  func() bool { return s.passThrough() && !s.reloading() },
		onStreamed: func(packet wire.Packet) { s.observeLater(capture.ToClient, packet) },
		onBuffered: func(packet wire.Packet, yield func()) {
			if s.reloading() {
				s.recordLateOutput(packet)
			} else {
				s.fromServerLine(packet, yield)
			}
		},
		hasSuccessor: s.reloading,
	}
	stderr := &pump{
		sink:      &sink{to: s.tap.config.Stderr},
		limit:     maxStderrLine,
		canStream: func() bool { return true },
		onStreamed: func(packet wire.Packet) {
			s.recordLater(capture.Record{
				Kind: capture.KindStderr, Raw: packet.Raw, EOL: packet.EOL, Truncated: packet.Truncated,
			})
		},
	}
	s.readInput(input, func() { _ = child.Stdin.Close() })
	var outputs sync.WaitGroup
	for pipe, pump := range map[*os.File]*pump{child.Stdout: replies, child.Stderr: stderr} {
		outputs.Go(func() {
			pump.run(drainingReader{pipe})
			_ = pipe.Close()
		})
	}
	drained := make(chan struct{})
	go func() {
		<-child.Exited()
		for _, pipe := range []*os.File{child.Stdout, child.Stderr} {
			_ = pipe.SetReadDeadline(time.Now()) // wakes a read that waits
		}
		outputs.Wait()
		close(drained)
	}()
	return drained
}

// drainingReader reads a server's pipe. After the server's exit it stops once the pipe is quiet,
// because a descendant that left the process group may keep the pipe open forever.
type drainingReader struct{ pipe *os.File }

func (l drainingReader) Read(buffer []byte) (int, error) {
	count, err := l.pipe.Read(buffer)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		_ = l.pipe.SetReadDeadline(time.Now().Add(2 * orphanGrace))
		return l.pipe.Read(buffer)
	}
	return count, err
}
