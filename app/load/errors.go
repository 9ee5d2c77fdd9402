package load

import (
	"cmp"
	"errors"
	"fmt"
	"net"

	"mcploupe/core/client"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

const invalidKind = "invalid response"

// ErrorKind is the errors of one kind, with the first as an example.
type ErrorKind struct {
	Kind    string `json:"kind"`
	Count   int    `json:"count"`
	Example string `json:"example"`
}

// classify returns the zero value for a call that succeeded.
func classify(result rawjson.Value, err error) ErrorKind {
	if err != nil {
		return ErrorKind{Kind: kindOf(err), Example: err.Error()}
	}
	var room rawjson.Room
	members := rawjson.MembersIn(result, &room)
	content := members.Get("content")
	switch {
	case rawjson.Kind(members.Get("isError")) == 't':
		return ErrorKind{Kind: "tool error", Example: cmp.Or(firstText(content), "The result has isError, and no text.")}
	case rawjson.Kind(content) != '[' && !members.Has("structuredContent"):
		return ErrorKind{Kind: invalidKind, Example: "The result has no array of content, and no structuredContent."}
	}
	return ErrorKind{}
}

func firstText(content rawjson.Value) string {
	for _, block := range rawjson.Elements(content) {
		if text := rawjson.Text(rawjson.Get(block, "text")); text != "" {
			return text
		}
	}
	return ""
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
		return invalidKind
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
