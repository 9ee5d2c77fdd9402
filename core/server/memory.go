package server

import (
	"context"
	"errors"

	"mcploupe/core/capture"
	"mcploupe/core/transport"
	"mcploupe/internal/core/wire"
)

// Transport returns a transport by which a client in this process reaches the server.
// If both have the same capture, each message is recorded once.
func (s *Server) Transport() transport.Transport { return inMemory{s} }

type inMemory struct{ server *Server }

func (m inMemory) String() string  { return m.server.info.Name }
func (m inMemory) Validate() error { return nil }

func (m inMemory) Dial(_ context.Context, client wire.Peer) (wire.Conn, error) {
	s := m.server
	if s.ctx.Err() != nil {
		return nil, errors.New("the server is closed")
	}
	conn := &memoryConn{link: client.Link, shared: client.Link.RecordsTo(s.capture)}
	if !conn.shared {
		conn.link = wire.NewLink(s.capture, s.maxMessage)
	}
	conn.to = recordingSender(conn.link, func(frame wire.Frame) <-chan error {
		if !conn.shared {
			frame = client.Link.Observe(capture.ToClient, wire.Packet{Raw: frame.Packet.Raw, EOL: "\n"})
		}
		client.Deliver(frame)
		return alreadySent()
	})
	conn.peer = s.newPeer(conn.link, conn.to)
	conn.stopWatching = context.AfterFunc(s.ctx, func() { client.Ended(errors.New("the server was closed")) })
	return conn, nil
}

type memoryConn struct {
	peer *peer
	link *wire.Link
	// shared says that client and server record to the same capture, through the client's link.
	shared       bool
	to           sender
	stopWatching func() bool
}

func (c *memoryConn) HTTP() bool { return false }

func (c *memoryConn) Send(_ context.Context, message wire.Outgoing) <-chan error {
	frame := wire.Frame{Messages: []wire.Message{message.Message}}
	if !c.shared {
		frame = c.link.Observe(capture.ToServer, wire.Packet{Raw: message.Raw, EOL: "\n"})
	}
	c.peer.receive(frame, replyPath{ctx: c.peer.ctx, to: c.to, reply: c.to.send})
	return alreadySent()
}

func (c *memoryConn) Close() {
	c.stopWatching()
	c.peer.close()
}
