// Package wire is the seam between transports and those who use them. All that
// crosses it is recorded first.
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
	// Revision is "" until one has been chosen.
	Revision schema.Revision
	// Header has what a tool call adds to the HTTP request.
	Header http.Header
	// Answered is closed once the reply to a request has been delivered.
	Answered <-chan struct{}
}

// Conn is one connection to a server.
type Conn interface {
	// Send starts sending and returns at once. The channel gets nil once the
	// transport has done its part, or why the message failed. Ending ctx closes
	// the request's own stream, where it has one.
	Send(ctx context.Context, message Outgoing) <-chan error
	// HTTP reports whether each request has headers and a stream of its own.
	HTTP() bool
	// Close returns when no process or goroutine of the connection is left.
	Close()
}

// IsSSE reports whether a connection speaks HTTP+SSE, which is older than the probe for a server's era.
func IsSSE(conn Conn) bool {
	older, ok := conn.(interface{ SSE() bool })
	return ok && older.SSE()
}
