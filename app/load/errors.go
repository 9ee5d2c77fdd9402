package load

import (
	"errors"
	"fmt"
	"net"

	"mcploupe/core/client"
	"mcploupe/internal/core/wire"
)

// ErrorKind is the errors of one kind, with the first as an example.
type ErrorKind struct {
	Kind    string `json:"kind"`
	Count   int    `json:"count"`
	Example string `json:"example"`
}

// classify returns the zero value for a call that succeeded.
func classify(result *client.ToolResult, err error) ErrorKind {
	if err == nil && !result.IsError {
		return ErrorKind{}
	}
	if err == nil {
		return ErrorKind{Kind: "tool error", Example: firstText(result)}
	}
	return ErrorKind{Kind: kindOf(err), Example: err.Error()}
}

func firstText(result *client.ToolResult) string {
	for _, block := range result.Content {
		if block.Text != nil {
			return *block.Text
		}
	}
	return string(result.Raw)
}

func kindOf(err error) string {
	failure, ok := errors.AsType[*client.Error](err)
	switch {
	case !ok:
		return otherKind
	case failure.Kind == client.ErrTimeout:
		return "timeout"
	case failure.HTTPStatus >= 300:
		return fmt.Sprint("HTTP ", failure.HTTPStatus)
	case failure.Code != nil:
		return fmt.Sprint("JSON-RPC error ", *failure.Code)
	case has[*wire.ExitError](err):
		return "server exited"
	case failure.Kind == client.ErrConnection || has[*wire.StreamError](err):
		return "connection error"
	case failure.Kind == client.ErrRequest:
		return "invalid response"
	}
	return otherKind
}

// endsRun reports whether no later call can succeed. An HTTP server under load may drop or refuse single requests,
// and is lost only once it cannot be dialed. With HTTP+SSE all calls share one stream.
func endsRun(err error, sharedStream bool) bool {
	switch {
	case has[*wire.ExitError](err), errors.Is(err, client.ErrAuthorization), errors.Is(err, client.ErrInvalidArgument):
		return true
	case !errors.Is(err, client.ErrConnection), has[*wire.StatusError](err):
		return false
	case sharedStream:
		return true
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return true
	}
	return !has[*wire.NetworkError](err) && !has[*wire.StreamError](err)
}

func has[T error](err error) bool {
	_, ok := errors.AsType[T](err)
	return ok
}
