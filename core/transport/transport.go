// Package transport connects a client to a server, over stdio or HTTP.
package transport

import (
	"context"

	"mcploupe/internal/core/wire"
)

// Transport is a way to reach a server. Pass a Stdio or an HTTP to client.New, which calls these methods.
type Transport interface {
	// Dial opens a new connection. For Stdio, it starts a new process.
	Dial(ctx context.Context, peer Peer) (Conn, error)
	// Validate reports settings that can never work.
	Validate() error
	// String names the server, with credentials masked.
	String() string
}

// The types that a Transport and its client exchange. You need them only to wrap or implement a Transport.
type (
	// Conn is one connection to a server.
	Conn = wire.Conn
	// Peer is the client's side of a connection, to which a Conn delivers what it receives.
	Peer = wire.Peer
	// Link records a connection's traffic, and pairs its requests with their replies.
	Link = wire.Link
	// Packet is bytes that a transport received as one piece, such as a line or an HTTP body.
	Packet = wire.Packet
	// Frame is a packet that a Link has recorded and parsed.
	Frame = wire.Frame
	// Message is a recorded JSON-RPC message.
	Message = wire.Message
	// Outgoing is a recorded message that is ready to be sent.
	Outgoing = wire.Outgoing
)

// The types of HTTP.Authorizer.
type (
	// Authorizer gets the access tokens for a server. Package oauth implements it.
	Authorizer = wire.Authorizer
	// StatusError is an HTTP response that does not answer its request, such as a 401.
	StatusError = wire.StatusError
	// AuthError is a step of authorization that failed.
	AuthError = wire.AuthError
)
