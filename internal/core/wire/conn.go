// Package wire sits between a transport and the client or server that uses it.
// It records each packet, and pairs replies with their requests.
package wire

import (
	"context"
	"net/http"

	"mcploupe/core/schema"
)

// Peer is the client, as a transport sees it. Its functions must not block.
type Peer struct {
	Link *Link
	// Deliver gets each frame that arrived, in order, once it is recorded.
	Deliver func(Frame)
	// Ended is called at most once, when the server's side ends the connection.
	Ended func(error)
}

// Outgoing is a recorded message on its way to the server.
type Outgoing struct {
	Message
	// Revision is the protocol version, or "" until one has been negotiated.
	Revision schema.Revision
	// Header holds the HTTP headers that mirror a tool call's arguments.
	Header http.Header
	// Answered is closed once the reply to a request has been delivered.
	Answered <-chan struct{}
	// PauseTimeout stops every timeout of this connection, including those that start later, until resume is called.
	// Pauses nest. A client always sets it, and it may be called from any goroutine at any time.
	PauseTimeout func() (resume func())
}

// Conn is one connection to a server.
type Conn interface {
	// Send starts sending and returns at once. The channel gets nil when the
	// transport has finished with the message, or an error. Cancelling ctx closes
	// the request's own stream, where it has one.
	Send(ctx context.Context, message Outgoing) <-chan error
	// HTTP reports whether each request has headers and a stream of its own.
	HTTP() bool
	// Close returns when no process or goroutine of the connection is left.
	Close()
}

// IsSSE reports whether a connection uses HTTP+SSE, whose servers all predate server/discover.
func IsSSE(conn Conn) bool {
	older, ok := conn.(interface{ SSE() bool })
	return ok && older.SSE()
}
