package dispatch

import (
	"context"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
)

// Override answers a server's requests in place of its handlers, after the listeners. The replay server uses it.
type Override func(context.Context, OverrideCall) (rawjson.Value, error)

// OverrideCall is a request, and what an Override needs from the server to answer it.
type OverrideCall struct {
	Request jsonrpc.Message
	// Stateless says that the request is of 2026-07-28 or later.
	Stateless bool
	// Default returns the answer that the server would give with no override.
	Default func() (rawjson.Value, error)
	// Notify sends progress under the request's token, or a log message, if the client wants it.
	Notify func(notification jsonrpc.Message)
}

// SetOverride must be called before the server starts.
func (t *Table) SetOverride(override Override) { t.override = override }

// Override returns the override, or nil.
func (t *Table) Override() Override { return t.override }
