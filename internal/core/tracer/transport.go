package tracer

import (
	"cmp"
	"context"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/wire"
)

// Command returns a server's command with tracing on.
func (t *Tracer) Command(server transport.Stdio) transport.Stdio {
	server.Env = t.adapters.WithPHPServer(t.Env(server.Env), server.Command, server.Args)
	return server
}

// Transport returns a client's transport that starts the server with tracing on.
func (t *Tracer) Transport(server transport.Stdio) transport.Transport {
	return tracedTransport{Stdio: t.Command(server), tracer: t}
}

type tracedTransport struct {
	transport.Stdio
	tracer *Tracer
}

func (t tracedTransport) Dial(ctx context.Context, peer transport.Peer) (transport.Conn, error) {
	t.tracer.sent.clear() // the new process will never see those
	conn, err := t.Stdio.Dial(ctx, peer)
	if err != nil {
		return nil, err
	}
	return &tracedConn{Conn: conn, tracer: t.tracer, link: peer.Link, session: dispatch.NewSession(dispatch.Identity{})}, nil
}

// tracedConn tells the tracer of each message before it sends it.
type tracedConn struct {
	transport.Conn
	tracer  *Tracer
	link    *wire.Link
	session *dispatch.Session
}

func (c *tracedConn) Send(ctx context.Context, message wire.Outgoing) <-chan error {
	if message.Kind != jsonrpc.Response {
		c.identify(message)
		c.tracer.Sending(dispatch.Sent{
			ID:           message.ID,
			Method:       message.Method,
			Exchange:     message.Exchange,
			Session:      cmp.Or(dispatch.StatelessSession(message.Params), c.session),
			Record:       c.link.Record,
			PauseTimeout: message.PauseTimeout,
		})
	}
	return c.Conn.Send(ctx, message)
}

// identify keeps the $session of breakpoint conditions up to date.
func (c *tracedConn) identify(message wire.Outgoing) {
	identity := c.session.Identity()
	identity.Revision = message.Revision
	if message.Method == schema.MethodInitialize {
		params := rawjson.Members(message.Params)
		identity.Capabilities = params.Get("capabilities")
		_ = rawjson.Decode(params.Get("clientInfo"), &identity.ClientInfo) // we wrote it
	}
	c.session.Identify(identity)
}
