package server

import (
	"bytes"
	"context"
	"io"
	"sync"

	"mcploupe/core/capture"
	"mcploupe/internal/core/wire"
)

// recordingSender returns a sendFunc that records each message and passes it to write, in the same order.
func recordingSender(link *wire.Link, lineEnding string, write func(raw []byte, frame wire.Frame) <-chan error) sendFunc {
	var order sync.Mutex
	return func(raw []byte) <-chan error {
		order.Lock()
		defer order.Unlock()
		return write(raw, link.Observe(capture.ToClient, wire.Packet{Raw: raw, EOL: lineEnding}))
	}
}

// ServeStdio serves one client on a pair of streams, usually os.Stdin and
// os.Stdout. It returns when the input has ended and every request is answered,
// or when ctx ends or the server is closed.
func (s *Server) ServeStdio(ctx context.Context, input io.Reader, output io.Writer) {
	link := wire.NewLink(s.capture, s.maxMessage)
	outbox := wire.NewOutbox(output)
	link.Record(capture.Record{Kind: capture.KindConnect, Raw: []byte("stdio"), Note: "a client"})
	defer link.Record(capture.Record{Kind: capture.KindDisconnect})
	send := recordingSender(link, "\n", func(raw []byte, _ wire.Frame) <-chan error { return outbox.Put(raw) })
	client := s.newPeer(link, send)
	defer client.close()

	// A read cannot be interrupted, so this goroutine may outlast the call.
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		wire.ReadLines(input, s.maxMessage, func(packet wire.Packet) {
			frame := link.Observe(capture.ToServer, packet)
			if len(bytes.TrimSpace(packet.Raw)) > 0 {
				client.receive(frame, replyPath{ctx: client.ctx, send: send, reply: send})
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
