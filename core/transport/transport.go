// Package transport has the ways to reach a server: Stdio and HTTP.
package transport

import (
	"context"

	"mcploupe/internal/core/wire"
)

// Transport is a way to reach a server, to be given to a client. Only this
// module implements it or calls its methods.
type Transport interface {
	// Dial makes a new connection: for Stdio, a new process.
	Dial(ctx context.Context, peer wire.Peer) (wire.Conn, error)
	// Validate reports settings that no attempt could succeed with.
	Validate() error
	// String names the server, with credentials masked.
	String() string
}
