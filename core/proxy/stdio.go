package proxy

import (
	"cmp"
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

// Relay stands between a client on a pair of streams and a server that it starts,
// and passes signals on. It returns the server's status as a shell gives it.
func (t *Tap) Relay(ctx context.Context, server transport.Stdio, input io.Reader, output io.Writer, signals <-chan os.Signal) (int, error) {
	c := t.converse()
	c.connect(server)
	child, err := process.Start(ctx, process.Spec(server))
	if err != nil {
		c.record(capture.Record{Kind: capture.KindDisconnect, Error: err.Error()})
		return 0, err
	}
	var masker secret.Masker
	launch := capture.Process{PID: child.PID(), Command: child.Path(), Args: masker.Words(server.Args), Env: masker.Words(server.Env), Dir: server.Dir}
	c.recordLater(capture.Record{Kind: capture.KindProcess, Process: &launch, Masked: len(masker.Found) > 0})

	drained := c.relay(child, input, output)
	signalled := false
	for exited := child.Exited(); exited != nil; {
		select {
		case received := <-signals:
			signalled = true
			child.Signal(received.(syscall.Signal))
		case <-exited:
			exited = nil
		}
	}
	child.Stop(orphanGrace)
	// A reply that is held or unread is waited for, unless we have been told to go.
	var impatience <-chan time.Time
	if signalled {
		impatience = time.After(time.Second)
	}
	select {
	case <-drained:
	case <-signals:
	case <-impatience:
	}
	_ = child.Stdin.Close()

	exit := capture.Record{Kind: capture.KindExit, Process: &capture.Process{PID: child.PID()}}
	if exit.Process.ExitStatus, exit.Process.Signal = child.Status(); child.ShellStatus() != 0 && !signalled {
		exit.Error = (&wire.ExitError{Status: exit.Process.ExitStatus, Signal: exit.Process.Signal}).Error()
	}
	c.record(exit)
	c.record(capture.Record{Kind: capture.KindDisconnect})
	return child.ShellStatus(), nil
}

// relay starts the three pumps. The channel is closed when all that the server wrote has gone on.
func (c *conversation) relay(child *process.Child, input io.Reader, output io.Writer) <-chan struct{} {
	toServer, toClient, limit := &sink{to: child.Stdin}, &sink{to: output}, c.link.MaxMessage
	requests := &pump{
		sink: toServer, limit: limit, flows: c.quiet,
		passed: func(packet wire.Packet) { c.observeLater(capture.ToServer, packet) },
		gathered: func(packet wire.Packet, stepAside func()) {
			passage := c.fromClient(c.tap.ctx, packet, stepAside)
			toServer.line(passage.forward, packet.EOL)
			if passage.answer != nil {
				stepAside() // the client may not read until it has written
				toClient.line(passage.answer, cmp.Or(packet.EOL, "\n"))
			}
		},
	}
	replies := &pump{
		sink: toClient, limit: limit, flows: c.quiet,
		passed:   func(packet wire.Packet) { c.observeLater(capture.ToClient, packet) },
		gathered: func(packet wire.Packet, stepAside func()) { toClient.line(c.fromServer(packet, stepAside), packet.EOL) },
	}
	stderr := &pump{
		sink: &sink{to: c.tap.config.Stderr}, limit: maxStderrLine, flows: func() bool { return true },
		passed: func(packet wire.Packet) {
			c.recordLater(capture.Record{Kind: capture.KindStderr, Raw: packet.Raw, EOL: packet.EOL, Truncated: packet.Truncated})
		},
	}
	// A read cannot be interrupted, so this goroutine may outlast the server.
	go func() {
		requests.run(input)
		_ = child.Stdin.Close()
	}()
	var outputs sync.WaitGroup
	for pipe, pump := range map[*os.File]*pump{child.Stdout: replies, child.Stderr: stderr} {
		outputs.Go(func() {
			pump.run(lastWords{pipe})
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

// lastWords reads a server's pipe, and after its exit only while there is something
// to read: a descendant that left the process group may hold the pipe open for ever.
type lastWords struct{ pipe *os.File }

func (l lastWords) Read(buffer []byte) (int, error) {
	count, err := l.pipe.Read(buffer)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		_ = l.pipe.SetReadDeadline(time.Now().Add(2 * orphanGrace))
		return l.pipe.Read(buffer)
	}
	return count, err
}
