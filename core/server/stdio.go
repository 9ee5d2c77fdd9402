package server

import (
	"bytes"
	"context"
	"io"
	"sync"

	"mcploupe/core/capture"
	"mcploupe/internal/core/wire"
)

// maxReadAhead bounds the input that waits for its turn. Each message counts as messageOverhead more.
const (
	maxReadAhead    = 8 << 20
	messageOverhead = 8 << 10
)

// ServeStdio serves one client on a pair of streams, usually os.Stdin and
// os.Stdout. It returns when the input has ended and every request is answered,
// or when ctx ends, the server is closed or the client leaves 128 MiB unread.
func (s *Server) ServeStdio(ctx context.Context, input io.Reader, output io.Writer) {
	s.serveLines(ctx, input, wire.NewOutbox(output))
}

func (s *Server) serveLines(ctx context.Context, input io.Reader, outbox *wire.Outbox) {
	link := wire.NewLink(s.capture, s.maxMessage)
	link.Record(capture.Record{Kind: capture.KindConnect, Raw: []byte("stdio"), Note: "a client"})
	defer link.Record(capture.Record{Kind: capture.KindDisconnect})
	to := recordingSender(link, func(frame wire.Frame) <-chan error { return outbox.Put(frame.Packet.Raw) })
	client := s.newPeer(link, to)
	defer client.close()
	outbox.OnFull = sync.OnceFunc(func() {
		link.Record(capture.Record{Kind: capture.KindNote, Fault: "The client was dropped: " + wire.ErrBacklog.Error() + "."})
		client.cancel()
	})

	// A read cannot be interrupted, so this goroutine may outlast the call.
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		unhandled := 0
		wire.ReadLines(input, s.maxMessage, func(packet wire.Packet) {
			// A client that writes faster than it is served, or than it reads, has to wait.
			unhandled += len(packet.Raw) + messageOverhead
			if unhandled > maxReadAhead {
				client.awaitQueue()
				unhandled = 0
			}
			outbox.AwaitRoom(client.ctx)
			frame := link.Observe(capture.ToServer, packet)
			if len(bytes.TrimSpace(packet.Raw)) > 0 {
				client.receive(frame, replyPath{ctx: client.ctx, to: to, reply: to.send})
			}
		})
		close(client.inputEnded)
		client.running.Wait()
		outbox.Wait()
	}()
	select {
	case <-finished:
	case <-ctx.Done():
	case <-client.ctx.Done():
	}
}
