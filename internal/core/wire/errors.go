package wire

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/network"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/sse"
)

// LimitError is a message over a size limit, the batch limit or, if neither is set, the nesting limit.
type LimitError struct {
	Bytes int
	// Part names what the size limit is for, unless that is the whole message.
	Part  string
	Batch bool
}

func (e *LimitError) Error() string {
	switch {
	case e.Batch:
		return jsonrpc.ErrTooMany.Error()
	case e.Bytes == 0:
		return jsonrpc.ErrTooDeep.Error()
	case e.Part != "":
		return "over the limit of " + human.Size(int64(e.Bytes)) + " for " + e.Part
	}
	return "larger than the limit of " + human.Size(int64(e.Bytes))
}

// EventLimit returns the limit that an error of an sse.Reader stands for, or nil for the message limit.
func EventLimit(err error) error {
	if errors.Is(err, sse.ErrFieldsTooLarge) {
		return &LimitError{Bytes: sse.MaxOtherFields, Part: "an event's id, name and comments"}
	}
	return nil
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
	// ShellStatus is the status as a shell reports it: for a signal, 128 plus its number.
	ShellStatus int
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
		return "was stopped (it sent requests without reading its stdin)"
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
	// FollowsRedirects is set if safe redirects are followed, and RedirectLoop if this one was over the limit.
	FollowsRedirects bool
	RedirectLoop     bool
}

func (e *StatusError) Error() string { return "HTTP " + human.Status(e.Status) }

// SessionExpired reports whether the server no longer knows the session.
// The specification asks for status 404, but many servers send 400 and say why in the body.
func (e *StatusError) SessionExpired() bool {
	saysSo := e.Status == http.StatusBadRequest && SaysSessionUnknown(e.Body)
	return e.HadSession && (e.Status == http.StatusNotFound || saysSo)
}

var unknownSession = regexp.MustCompile(`(?i)\b(no valid|invalid|unknown|expired|missing) (mcp-)?session\b|` +
	`\bsession\b[^"]{0,60}\b(not found|expired|invalid|unknown)|no transport found|server not initialized`)

// SaysSessionUnknown reports whether the body of an HTTP error says that the server does not know the session.
func SaysSessionUnknown(body []byte) bool {
	start := body[:min(len(body), 2<<10)]
	aboutArguments := string(rawjson.Get(start, "error", "code")) == strconv.Itoa(jsonrpc.CodeInvalidParams)
	return !aboutArguments && unknownSession.Match(start)
}

// EndpointError is an HTTP+SSE stream that names an endpoint on another origin.
type EndpointError struct {
	Origin string
}

func (e *EndpointError) Error() string { return "the event stream asks for messages at " + e.Origin }

// ErrNoBlankLine is the end of an HTTP+SSE stream whose last event is whole but for its blank line.
var ErrNoBlankLine = errors.New("the last event lacks the blank line that completes it")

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
	// NoBlankLine is set if the last event was whole but for its blank line.
	NoBlankLine bool
	Err         error
}

func (e *StreamError) Error() string { return "the event stream ended early: " + e.Why }
func (e *StreamError) Unwrap() error { return e.Err }

// Unreachable reports whether a request never reached a server, as opposed to a server closing the connection.
func Unreachable(err error) bool {
	failure, ok := errors.AsType[*NetworkError](err)
	if !ok {
		return false
	}
	closedByServer := errors.Is(failure, io.EOF) || errors.Is(failure, io.ErrUnexpectedEOF) || network.IsReset(failure)
	return !closedByServer
}
