package dispatch

import (
	"context"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
)

// StandIn answers the requests to a server in place of its handlers, after the listeners.
type StandIn func(context.Context, Turn) (rawjson.Value, error)

// Turn is a request, and what a stand-in needs of the server to answer it.
type Turn struct {
	Request jsonrpc.Message
	// Stateless says that the request is of 2026-07-28 or later.
	Stateless bool
	// Own has the server answer as it would without a stand-in.
	Own func() (rawjson.Value, error)
	// Relay sends progress under the request's token, or a log message, if the client wants it.
	Relay func(notification jsonrpc.Message)
}

// SetStandIn must be called before the server starts.
func (t *Table) SetStandIn(standIn StandIn) { t.standIn = standIn }

// StandIn returns the stand-in, or nil.
func (t *Table) StandIn() StandIn { return t.standIn }
