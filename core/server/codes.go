package server

import "mcploupe/core/jsonrpc"

// The error codes of JSON-RPC, for the *schema.Error that a handler or a listener returns.
// Package schema has those that MCP adds.
const (
	CodeParseError     = jsonrpc.CodeParseError
	CodeInvalidRequest = jsonrpc.CodeInvalidRequest
	CodeMethodNotFound = jsonrpc.CodeMethodNotFound
	CodeInvalidParams  = jsonrpc.CodeInvalidParams
	CodeInternalError  = jsonrpc.CodeInternalError
)
