package proxy

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/transport"
	"mcploupe/internal/core/process"
	"mcploupe/internal/core/wire"
)

const (
	// exitGrace is how long a process that is being replaced has to end by itself, and then again after SIGTERM.
	exitGrace = time.Second
	// closeGrace is how long a signaled tap waits for its reloader, which is long enough to kill the process.
	closeGrace = 4 * time.Second
)

// stdioClient is the client of Relay. Its bytes are copied to the first process, until the reloader takes over.
type stdioClient struct {
	*conversation
	toServer, toClient *sink
	reloader           *reloader
	// entering is held while a message is recorded but has reached neither a paused listener nor the reloader.
	entering   sync.Mutex
	delivering inFlight
	inputEnded chan struct{}
	// crashed gets the exit of a later process, unless the code is watched.
	crashed chan *wire.ExitError
}

func (c *conversation) newStdioClient(server transport.Stdio, output io.Writer) *stdioClient {
	s := &stdioClient{
		conversation: c,
		toServer:     &sink{to: io.Discard},
		toClient:     &sink{to: output, withhold: c.tap.replays.takeReply},
		inputEnded:   make(chan struct{}),
		crashed:      make(chan *wire.ExitError, 1),
	}
	ended := func(exit error) { s.crashed <- exit.(*wire.ExitError) } //nolint:errorlint // handleExit passes nothing else
	s.reloader = c.newReloader(server, wire.Peer{Deliver: s.deliver, Ended: ended})
	return s
}

// reloading reports whether the reloader has taken over.
func (s *stdioClient) reloading() bool { return s.toServer.retired.Load() }

// relayWatched is Relay for a server whose code is watched.
func (s *stdioClient) relayWatched(input io.Reader, signals <-chan os.Signal) (int, error) {
	s.toServer.retired.Store(true)
	if err := s.reloader.open(); err != nil {
		s.record(capture.Record{Kind: capture.KindDisconnect, Error: err.Error()})
		return 0, err
	}
	s.readInput(input, func() {})
	return s.awaitEnd(signals), nil
}

// handOver stops the first process, and has the reloader start the next.
func (s *stdioClient) handOver(child *process.Child, drained <-chan struct{}, reason string) {
	r := s.reloader
	r.mu.Lock()
	r.restarting = true
	s.toServer.retired.Store(true)
	s.tap.recorder.now(func() {
		r.state = s.recordedState
		s.recordedState = nil
	})
	r.mu.Unlock()
	r.announceRestart(reason)

	_ = child.Stdin.Close()
	waitUpTo(exitGrace, child.Exited())
	child.Stop(exitGrace)
	waitUpTo(exitGrace, drained) // a reply may stay paused
	s.recordExit(child, true)

	s.adoptOpenRequests()
	go func() {
		r.restart()
		r.run()
	}()
}

// adoptOpenRequests tells the reloader what the first process left unanswered, and what it had asked.
func (s *stdioClient) adoptOpenRequests() {
	// A line that the client had started to stream is recorded when it ends.
	s.toServer.Lock()
	defer s.toServer.Unlock()
	s.entering.Lock()
	defer s.entering.Unlock()
	s.tap.recorder.flush()
	r := s.reloader
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, id := range s.link.Awaited(capture.ToServer) {
		if r.heldCall(id) == nil && !s.withListeners(id) {
			r.openCalls[id] = true
		}
	}
	for _, id := range s.link.Awaited(capture.ToClient) {
		r.openQuestions[id] = true
	}
}

// withListeners reports whether a request or its reply is delayed or paused, so that the server does not have it.
func (c *conversation) withListeners(id jsonrpc.ID) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	open := c.calls[id]
	return open != nil && open.relayed == nil
}

func waitUpTo(limit time.Duration, done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(limit):
	}
}

// awaitEnd returns the tap's exit status, once the reloader's last process has ended.
func (s *stdioClient) awaitEnd(signals <-chan os.Signal) (status int) {
	var deadline <-chan time.Time
	select {
	case <-s.inputEnded:
	case <-s.tap.ctx.Done():
	case exit := <-s.crashed:
		status = exit.ShellStatus
	case received := <-signals:
		status = 128 + int(received.(syscall.Signal))
		deadline = time.After(closeGrace)
	}
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		s.reloader.Close()
		s.delivering.wait()
	}()
	select {
	case <-closed:
	case <-deadline:
	case <-signals:
		waitUpTo(closeGrace, closed)
	}
	s.record(capture.Record{Kind: capture.KindDisconnect})
	return status
}

// fromClientLine runs the listeners on a line that is not streamed, and forwards it.
func (s *stdioClient) fromClientLine(packet wire.Packet, yield func()) {
	if s.reloading() {
		s.entering.Lock()
		leave := sync.OnceFunc(s.entering.Unlock)
		defer leave()
		next := yield
		yield = func() {
			leave()
			next()
		}
	}
	result := s.fromClient(s.tap.ctx, packet, nil, yield)
	s.sendToServer(result.forward, packet.EOL)
	if result.answer != nil {
		yield() // the client may not read until it has written
		s.toClient.writeLine(result.answer, cmp.Or(packet.EOL, "\n"))
	}
}

func (s *stdioClient) sendToServer(raw []byte, ending string) {
	if !s.reloading() {
		s.toServer.writeLine(raw, ending)
	} else if raw != nil {
		sent := s.reloader.Send(s.tap.ctx, wire.Outgoing{Message: wire.Message{Message: jsonrpc.Message{Raw: raw}}})
		<-sent //nolint:errcheck // a write fails when the process has ended, which the reloader deals with
	}
}

// refuseOversized answers a request that is too large for the reloader to keep or read.
func (s *stdioClient) refuseOversized(packet wire.Packet) {
	frame := s.link.Read(capture.ToServer, packet)
	if expectsReply(frame.Start) {
		refusal := s.tap.noAnswer(frame.Start.ID, fmt.Errorf("the request is %w. Raise --max-message", frame.Err))
		s.toClient.writeLine(refusal, "\n")
	}
}

// fromServerLine runs the listeners on a line that is not streamed, and forwards it.
func (s *stdioClient) fromServerLine(packet wire.Packet, yield func()) {
	result := s.fromServer(packet, yield)
	s.toClient.writeLine(result.forward, packet.EOL)
	s.sendToServer(result.answer, cmp.Or(packet.EOL, "\n"))
}

// deliver receives what the reloader has for the client.
func (s *stdioClient) deliver(frame wire.Frame) {
	packet := frame.Packet
	if packet.Truncated {
		s.observe(capture.ToClient, packet)
		if frame.Start.Kind == jsonrpc.Response {
			failure := s.tap.noAnswer(frame.Start.ID, fmt.Errorf("its reply is %w. Raise --max-message", frame.Err))
			s.toClient.writeLine(failure, "\n")
		}
		return
	}
	packet.EOL = cmp.Or(packet.EOL, "\n") // the next process's output follows
	s.delivering.inOrder(len(packet.Raw), func(yield func()) { s.fromServerLine(packet, yield) })
}
