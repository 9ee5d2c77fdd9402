package transport_test

import (
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

const (
	initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize"}`
	ping       = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	pong       = `{"jsonrpc":"2.0","id":1,"result":{"n":1.10}}`
)

// testPeer plays the client for one connection, on which one request is open at a time.
type testPeer struct {
	t        *testing.T
	conn     transport.Conn
	link     *transport.Link
	store    *capture.Store
	frames   chan transport.Frame
	answered chan struct{}
	ended    chan error
}

func dial(t *testing.T, server transport.Transport) *testPeer {
	t.Helper()
	peer := &testPeer{
		t:      t,
		store:  mcptest.NewCapture(t),
		frames: make(chan transport.Frame, 16),
		ended:  make(chan error, 1),
	}
	peer.link = wire.NewLink(peer.store, 1<<10)
	conn, err := server.Dial(t.Context(), transport.Peer{
		Link:    peer.link,
		Deliver: peer.deliver,
		Ended:   func(err error) { peer.ended <- err },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	peer.conn = conn
	return peer
}

func (p *testPeer) deliver(frame transport.Frame) {
	if frame.Via != "" { // only a reply in an HTTP response has to be announced
		close(p.answered)
	}
	p.frames <- frame
}

// send records and sends a message, and waits for the transport to finish with it.
func (p *testPeer) send(message string, version schema.Revision) error {
	p.answered = make(chan struct{})
	frame := p.link.Observe(capture.ToServer, transport.Packet{Raw: []byte(message)})
	outgoing := transport.Outgoing{Message: frame.Messages[0], Revision: version, Answered: p.answered}
	return <-p.conn.Send(p.t.Context(), outgoing)
}

// exchange sends a message, and returns the next packet from the server.
func (p *testPeer) exchange(message string, version schema.Revision) string {
	p.t.Helper()
	if err := p.send(message, version); err != nil {
		p.t.Fatal(err)
	}
	return string((<-p.frames).Packet.Raw)
}

func (p *testPeer) records(kind capture.Kind) []capture.Record {
	return mcptest.Records(p.t, p.store, kind)
}
