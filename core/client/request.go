package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// maxRounds stops a server that asks for input for ever.
const maxRounds = 100

// Send makes any request, and returns its result as the server wrote it.
// Params is a JSON object, or nil. The _meta that the protocol version requires is added to it.
func (c *Client) Send(ctx context.Context, method string, params json.RawMessage, options ...CallOption) (json.RawMessage, error) {
	object, failure := encodeObject("params", params)
	if failure != nil {
		return nil, failure
	}
	_, answer, failure := c.request(ctx, method, object, options)
	return answer.result, asError(failure)
}

// Notify sends any notification. Params is a JSON object, or nil.
func (c *Client) Notify(ctx context.Context, method string, params json.RawMessage) error {
	object, failure := encodeObject("params", params)
	if failure == nil {
		failure = checkText(method)
	}
	if failure != nil {
		return failure
	}
	if object != nil {
		params = object.Raw()
	}
	ctx, cancel := c.WithTimeout(ctx, c.settings.requestTimeout)
	defer cancel()
	conn, failure := c.current()
	if failure != nil {
		return failure
	}
	return asError(conn.inSession(ctx, func() *Error {
		return c.authorized(ctx, func() *Error { return conn.notify(ctx, conn.serverInfo().Revision, method, params) })
	}))
}

// NotifyRootsChanged tells the server to ask for the roots again.
func (c *Client) NotifyRootsChanged(ctx context.Context) error {
	if c.settings.roots == nil || c.Server().Revision.Stateless() {
		return &Error{
			Kind:    ErrRuntime,
			Summary: "Cannot announce a change of roots",
			Detail:  "That needs the roots capability, and a protocol version up to 2025-11-25.",
		}
	}
	if conn, failure := c.current(); failure == nil && conn.leavesOut("roots", "listChanged") {
		return nil // the client of this profile never announces it
	}
	return c.Notify(ctx, schema.NotifyRootsChanged, nil)
}

// SetLogLevel asks for the server's log messages of that level and above.
func (c *Client) SetLogLevel(ctx context.Context, level schema.LogLevel) error {
	if !slices.Contains(schema.LogLevels(), level) {
		return invalidArgument("The log level is invalid", fmt.Errorf("%q is not one of %v", level, schema.LogLevels()))
	}
	if c.Server().Revision.Stateless() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.logLevel = level
		return nil
	}
	params := rawjson.Object{{Name: "level", Value: rawjson.Quote(string(level))}}
	_, _, failure := c.request(ctx, schema.MethodSetLogLevel, params, nil)
	return asError(failure)
}

// encodeObject checks a caller's JSON and puts it on one line.
func encodeObject(name string, raw json.RawMessage) (rawjson.Object, *Error) {
	if raw == nil {
		return nil, nil
	}
	if object, ok := rawjson.CompactMembers(raw); ok {
		return object, nil
	}
	err := rawjson.Check(raw)
	if err == nil && rawjson.Kind(raw) != '{' {
		err = errors.New("they are " + rawjson.Describe(raw) + ", and must be an object")
	}
	if err != nil {
		return nil, invalidArgument("The "+name+" cannot be sent as JSON", err)
	}
	return rawjson.Members(rawjson.Compact(raw)), nil
}

func checkText(text string) *Error {
	if !utf8.ValidString(text) {
		return invalidArgument("The request cannot be sent as JSON", fmt.Errorf("%.80q is not valid UTF-8", text))
	}
	return nil
}

// request makes a call, including the further round trips for authorization, input and tasks.
func (c *Client) request(
	ctx context.Context, method string, params rawjson.Object, options []CallOption,
) (*connection, reply, *Error) {
	asked := request{method: method, params: params}
	for _, option := range options {
		option(&asked.callSettings)
	}
	if failure := checkText(method); failure != nil {
		return nil, reply{}, failure
	}
	if limit := asked.timeout; limit != nil {
		if *limit <= 0 {
			return nil, reply{}, invalidArgument("The timeout is invalid", fmt.Errorf("it must be positive, not %s", *limit))
		}
		var cancel context.CancelFunc
		ctx, cancel = c.WithTimeout(ctx, *limit)
		defer cancel()
	}
	conn, failure := c.current()
	if failure != nil {
		return nil, reply{}, failure
	}
	var answer reply
	failure = conn.inSession(ctx, func() (failure *Error) {
		asked.revision = conn.serverInfo().Revision
		answer, failure = conn.rounds(ctx, conn.withTask(asked))
		if failure == nil {
			answer, failure = conn.followTask(ctx, conn.withTask(asked), answer)
		}
		return failure
	})
	return conn, answer, failure
}

// rounds sends a request again for as long as the server answers input_required.
func (c *connection) rounds(ctx context.Context, asked request) (reply, *Error) {
	original := asked.params
	for round := 1; ; round++ {
		var answer reply
		failure := c.client.authorized(ctx, func() (failure *Error) {
			answer, failure = c.roundTripWithHeaders(ctx, asked)
			return failure
		})
		if failure != nil || !asked.revision.Stateless() {
			return answer, failure
		}
		result := rawjson.Members(answer.result)
		resultType := result.Get("resultType")
		typeName := rawjson.Text(resultType)
		switch {
		case resultType == nil || typeName == "complete" || typeName == "task" && asked.asTask:
			return answer, nil
		case typeName != "input_required":
			return answer, answer.malformed(fmt.Errorf("its resultType %.80s is not complete or input_required", resultType))
		case !result.Has("inputRequests") && !result.Has("requestState"):
			return answer, answer.malformed(errors.New("it requires input, but has neither inputRequests nor requestState"))
		case round == maxRounds:
			return answer, answer.withRecords(&Error{
				Kind:    ErrRequest,
				Summary: "The server keeps asking for input during " + answer.label,
				Detail:  fmt.Sprintf("The server asked %d times, which is the limit.", maxRounds),
				Hint:    "Check that the server reads inputResponses and requestState.",
			})
		}
		responses, failure := c.gatherInput(ctx, answer.label, result.Get("inputRequests"))
		if failure != nil {
			return answer, answer.withRecords(failure)
		}
		asked.params = original.With("inputResponses", responses).With("requestState", result.Get("requestState"))
	}
}
