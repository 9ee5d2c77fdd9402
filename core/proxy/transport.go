package proxy

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/core/wire"
)

// Transport returns a transport that runs listeners between a client in this process and its server.
// The client's capture gets the records that a tap would write. A paused message stops the client's timeouts.
func Transport(server transport.Transport, listeners *Listeners) transport.Transport {
	return tappedTransport{Transport: server, listeners: listeners}
}

type tappedTransport struct {
	transport.Transport
	listeners *Listeners
}

func (t tappedTransport) Dial(ctx context.Context, client wire.Peer) (wire.Conn, error) {
	tap := New(Config{Listeners: t.listeners, MaxMessage: client.Link.MaxMessage, Stderr: io.Discard})
	c := &tappedConn{conversation: tap.newConversation(), client: client, dialed: make(chan struct{})}
	c.link = client.Link
	c.onRecord = c.pauses.follow
	c.relayLink = c.serverLink()
	defer close(c.dialed)
	server, err := t.Transport.Dial(ctx, wire.Peer{Link: c.relayLink, Deliver: c.deliver, Ended: client.Ended})
	if err != nil {
		tap.Close()
		return nil, err
	}
	c.server = server
	return c, nil
}

// tappedConn is a conversation whose client records its own messages.
type tappedConn struct {
	*conversation
	client    wire.Peer
	server    wire.Conn
	relayLink *wire.Link
	dialed    chan struct{}
	pauses    timeoutPauses
	// sending has the client's messages, and delivering the server's.
	sending, delivering inFlight
}

func (c *tappedConn) HTTP() bool { return c.server.HTTP() }

// SSE is for wire.IsSSE.
func (c *tappedConn) SSE() bool { return wire.IsSSE(c.server) }

func (c *tappedConn) Close() {
	c.tap.cancel()
	c.server.Close()
	c.sending.wait()
	c.delivering.wait()
	c.tap.Close()
}

func (c *tappedConn) Send(ctx context.Context, message wire.Outgoing) <-chan error {
	c.pauses.use(message.PauseTimeout)
	sent := wire.Frame{Dir: capture.ToServer, Messages: []wire.Message{message.Message}}
	c.tap.recorder.now(func() { c.learn(&sent) })
	if c.passThrough() {
		return c.server.Send(ctx, message)
	}
	done := make(chan error, 1)
	c.sending.inOrder(len(message.Raw), func(yield func()) { done <- c.forward(ctx, message, yield) })
	return done
}

// forward runs the listeners on a client's message, and returns when the server's transport has finished with it.
func (c *tappedConn) forward(ctx context.Context, message wire.Outgoing, yield func()) error {
	var raw, refusal []byte
	switch message.Kind {
	case jsonrpc.Response:
		raw = c.clientResponse(c.tap.ctx, message.Message, yield)
	case jsonrpc.Notification:
		raw = c.notification(c.tap.ctx, message.Message, nil, yield)
	default:
		context.AfterFunc(ctx, func() { c.cancelCall(message.ID) })
		_, raw, refusal = c.request(ctx, message.Message, nil, yield)
	}
	if refusal != nil {
		yield()
		c.client.Deliver(c.observe(capture.ToClient, wire.Packet{Raw: refusal, EOL: "\n"}))
	}
	if raw == nil {
		return nil
	}
	if !bytes.Equal(raw, message.Raw) {
		message.Message.Message = envelope(oneLine(raw))
		message.Header, _ = c.tap.paramHeaders(message.Message.Message)
	}
	sent := c.server.Send(ctx, message)
	yield()
	select {
	case err := <-sent:
		return err
	case <-c.tap.ctx.Done():
		return errors.New("the connection was closed")
	}
}

// deliver receives each frame that the server writes.
func (c *tappedConn) deliver(frame wire.Frame) {
	c.link.SetClosesConnections(c.relayLink.ClosesConnections())
	if address := c.relayLink.Redirect(); address != "" {
		c.link.SetRedirect(address)
	}
	delivered := make(chan struct{})
	c.delivering.inOrder(len(frame.Packet.Raw), func(yield func()) {
		defer close(delivered)
		c.toClient(frame.Packet, yield)
	})
	// An HTTP response that ended while its reply is paused would count as having none.
	if frame.Via != "" && len(frame.Messages) == 1 && frame.Messages[0].Kind == jsonrpc.Response {
		<-delivered
	}
}

func (c *tappedConn) toClient(packet wire.Packet, yield func()) {
	result := c.fromServer(packet, yield)
	if result.answer != nil {
		c.answerServer(result.answer, c.session.Identity().Revision)
	}
	if result.forward == nil {
		return
	}
	frame := result.frame
	if !bytes.Equal(result.forward, frame.Packet.Raw) {
		packet.Raw = result.forward
		frame = c.link.Read(capture.ToClient, packet)
		frame.Seq = result.frame.Seq
		for i := range frame.Messages {
			frame.Messages[i].Exchange = frame.Seq
		}
	}
	c.client.Deliver(frame)
}

// answerServer sends a listener's reply to a server's request, which has been recorded.
func (c *tappedConn) answerServer(reply []byte, revision schema.Revision) {
	<-c.dialed
	c.server.Send(c.tap.ctx, wire.Outgoing{Message: wire.Message{Message: envelope(oneLine(reply))}, Revision: revision})
}

// timeoutPauses stops a client's timeouts while any message is paused at a breakpoint.
type timeoutPauses struct {
	mu    sync.Mutex
	pause func() (resume func())
	// resumes has an entry for each paused message, by exchange.
	resumes map[int64]func()
}

func (p *timeoutPauses) use(pause func() (resume func())) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pause = pause
}

// follow sees each record. A pause ends with the record of its listener.
func (p *timeoutPauses) follow(record capture.Record) {
	p.mu.Lock()
	defer p.mu.Unlock()
	resume, paused := p.resumes[record.Exchange]
	switch {
	case record.Kind == capture.KindListener && paused:
		delete(p.resumes, record.Exchange)
		resume()
	case record.Kind == capture.KindHold && !paused && p.pause != nil:
		if p.resumes == nil {
			p.resumes = map[int64]func(){}
		}
		p.resumes[record.Exchange] = p.pause()
	}
}
