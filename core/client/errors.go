package client

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Kind is the class of an Error. Use it as the target of errors.Is.
type Kind string

// The kinds of error. docs/errors.md says when each is returned.
const (
	ErrConnection      Kind = "connection"
	ErrRequest         Kind = "request"
	ErrAuthorization   Kind = "authorization"
	ErrTimeout         Kind = "timeout" // also matches ErrRequest
	ErrCancelled       Kind = "cancelled"
	ErrInvalidArgument Kind = "invalid_argument"
	ErrRuntime         Kind = "runtime"
)

func (k Kind) Error() string { return string(k) }

// Error is every error that this package returns.
type Error struct {
	Kind Kind
	// Summary says what happened in a few words, and Detail in a sentence or two.
	Summary string
	Detail  string
	// Hint says what to try.
	Hint string
	Evidence
	// Attempts lists the failed attempts to connect, in order.
	Attempts []Attempt
	Cause    error
}

// Evidence is what is known of a failure. Any of it may be missing.
type Evidence struct {
	// Code and Data are those of a JSON-RPC error. Code is 404 for an expired session.
	Code *int64
	Data json.RawMessage

	HTTPStatus int
	// HTTPHeader is the response's headers, with credentials masked.
	HTTPHeader http.Header
	// Body is the start of the response's body.
	Body string

	ExitStatus *int
	Signal     string
	// Stderr is the last lines of the process's stderr.
	Stderr []string

	// Records has the Seq of the capture's records of the exchange. The first is the request.
	Records []int64
}

func (e *Evidence) addRecord(seq int64) {
	if seq != 0 {
		e.Records = append(slices.Clip(e.Records), seq)
	}
}

// Attempt is one failed attempt to connect.
type Attempt struct {
	Took time.Duration
	Err  *Error
}

func (e *Error) Error() string { return strings.TrimSpace(e.Summary + ". " + e.Detail) }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// Is matches a Kind.
func (e *Error) Is(target error) bool {
	return target == e.Kind || e.Kind == ErrTimeout && target == ErrRequest
}
