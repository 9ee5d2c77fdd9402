package wire

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"strings"
	"syscall"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/human"
)

// LimitError is a message over the size limit or, if Bytes is 0, over the nesting limit.
type LimitError struct {
	Bytes int
}

func (e *LimitError) Error() string {
	if e.Bytes == 0 {
		return jsonrpc.ErrTooDeep.Error()
	}
	return "larger than the limit of " + human.Size(int64(e.Bytes))
}

// NotFoundError is a command that is in none of the folders searched.
type NotFoundError struct {
	Command  string
	Searched []string
}

func (e *NotFoundError) Error() string {
	return fmt.Sprintf("%s is not in %s", e.Command, strings.Join(e.Searched, ", "))
}

// ExitError is the end of a server's process.
type ExitError struct {
	// Status is nil where a signal ended the process.
	Status *int
	Signal string
	// ClosedStdout says that the process closed its stdout and had to be stopped.
	ClosedStdout bool
	// IgnoredStdin says that the process kept sending requests without reading the responses, and had to be stopped.
	IgnoredStdin bool
	Stderr       []string
}

// How describes the exit for use in a sentence, such as "exited with status 3".
func (e *ExitError) How() string {
	switch {
	case e.ClosedStdout:
		return "closed its stdout"
	case e.IgnoredStdin:
		return "was stopped for sending requests without reading its stdin"
	case e.Status != nil:
		return fmt.Sprintf("exited with status %d", *e.Status)
	}
	return "was ended by " + e.Signal
}

func (e *ExitError) Error() string { return "the process " + e.How() }

// StatusError is an HTTP response that does not answer its request.
type StatusError struct {
	Status int
	// Header has its credentials masked.
	Header http.Header
	// Body is the start of the body.
	Body []byte
	// RPC is the JSON-RPC error in the body, if there is one.
	RPC *jsonrpc.Error
	// HadSession and HadCredential say whether the request had a session ID, and the user's own Authorization header.
	HadSession    bool
	HadCredential bool
	// Token is the authorizer's token that the request carried, if any.
	Token string
	// Peer is the address that answered, which may be a proxy's.
	Peer netip.Addr
	// Resuming is set if the request was accepted, and only resuming its stream was refused.
	Resuming bool
}

func (e *StatusError) Error() string { return "HTTP " + human.Status(e.Status) }

// SessionExpired reports whether the server no longer knows the session.
func (e *StatusError) SessionExpired() bool { return e.Status == http.StatusNotFound && e.HadSession }

// Refused reports whether the server wants other credentials.
func (e *StatusError) Refused() bool {
	return e.Status == http.StatusUnauthorized || e.Status == http.StatusForbidden
}

// NetworkError is an HTTP request that got no response.
type NetworkError struct {
	Host string
	Err  error
}

func (e *NetworkError) Error() string { return e.Err.Error() }
func (e *NetworkError) Unwrap() error { return e.Err }

// StreamError is an event stream that ended before the reply and cannot be resumed.
type StreamError struct {
	// Why says why the stream cannot be resumed.
	Why string
	Err error
}

func (e *StreamError) Error() string { return "the event stream ended early: " + e.Why }
func (e *StreamError) Unwrap() error { return e.Err }

// Unreachable reports whether a request never reached a server, as opposed to a server closing the connection.
func Unreachable(err error) bool {
	network, ok := errors.AsType[*NetworkError](err)
	if !ok {
		return false
	}
	closedByServer := errors.Is(network, io.EOF) || errors.Is(network, io.ErrUnexpectedEOF) ||
		errors.Is(network, syscall.ECONNRESET)
	return !closedByServer
}
