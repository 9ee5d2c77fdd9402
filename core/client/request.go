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
	"mcploupe/internal/core/wire"
)

// maxRounds stops a server that asks for input for ever.
const maxRounds = 100

// Send makes any request, and returns its result as the server wrote it.
// Params is a JSON object, or nil. The _meta of the revision is added to it.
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
	limit := c.settings.requestTimeout
	ctx, cancel := context.WithTimeoutCause(ctx, limit, ownDeadline(limit))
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
			Kind: ErrRuntime, Summary: "Cannot announce a change of roots",
			Detail: "That needs the roots capability, and a revision up to 2025-11-25.",
		}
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
	_, _, failure := c.request(ctx, schema.MethodSetLogLevel, rawjson.Object{{Name: "level", Value: rawjson.Quote(string(level))}}, nil)
	return asError(failure)
}

// encodeObject checks a caller's JSON and puts it on one line.
func encodeObject(name string, raw json.RawMessage) (rawjson.Object, *Error) {
	if raw == nil {
		return nil, nil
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

// request makes a call, with as many round trips as the protocol makes part of it.
func (c *Client) request(ctx context.Context, method string, params rawjson.Object, options []CallOption) (*connection, reply, *Error) {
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
		ctx, cancel = context.WithTimeoutCause(ctx, *limit, ownDeadline(*limit))
		defer cancel()
	}
	conn, failure := c.current()
	if failure != nil {
		return nil, reply{}, failure
	}
	var answer reply
	failure = conn.inSession(ctx, func() (failure *Error) {
		asked.revision = conn.serverInfo().Revision
		if answer, failure = conn.rounds(ctx, conn.withTask(asked)); failure == nil {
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
		switch resultType := result.Get("resultType"); {
		case resultType == nil || rawjson.Text(resultType) == "complete" || rawjson.Text(resultType) == "task" && asked.asTask:
			return answer, nil
		case rawjson.Text(resultType) != "input_required":
			return answer, answer.malformed(fmt.Errorf("its resultType %.80s is not complete or input_required", resultType))
		case !result.Has("inputRequests") && !result.Has("requestState"):
			return answer, answer.malformed(errors.New("it requires input, but has neither inputRequests nor requestState"))
		case round == maxRounds:
			return answer, answer.evidenced(&Error{
				Kind: ErrRequest, Summary: "The server keeps asking for input during " + answer.label,
				Detail: fmt.Sprintf("It did so %d times, which is the limit.", maxRounds), Hint: "Check that it reads inputResponses and requestState.",
			})
		}
		responses, failure := c.gatherInput(ctx, answer.label, result.Get("inputRequests"))
		if failure != nil {
			return answer, answer.evidenced(failure)
		}
		asked.params = original.With("inputResponses", responses).With("requestState", result.Get("requestState"))
	}
}

// inSession does work on a live connection, first replacing a session that has expired.
func (c *connection) inSession(ctx context.Context, work func() *Error) *Error {
	if c.ctx.Err() != nil {
		failure := notConnected(context.Cause(c.ctx))
		if exit, ok := errors.AsType[*wire.ExitError](failure); ok {
			failure.Detail, failure.Evidence = "The server "+exit.How()+".", explainExit(exit).Evidence
		}
		return failure
	}
	session, failure := c.liveSession(ctx)
	if failure != nil {
		return failure
	}
	failure = work()
	if status, ok := errors.AsType[*wire.StatusError](asError(failure)); ok && status.SessionExpired() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.expired = max(c.expired, session)
	}
	return failure
}

func (c *connection) liveSession(ctx context.Context) (int, *Error) {
	select {
	case c.renewing <- struct{}{}:
		defer func() { <-c.renewing }()
	case <-ctx.Done():
		return 0, interrupted(ctx, "the wait for a new session")
	}
	c.mu.Lock()
	session, expired, revision := c.session, c.expired == c.session, c.server.Revision
	c.mu.Unlock()
	if !expired {
		return session, nil
	}
	limit := c.client.settings.connectTimeout
	ctx, cancel := context.WithTimeoutCause(ctx, limit, ownDeadline(limit))
	defer cancel()
	if failure := c.handshake(ctx, revision); failure != nil {
		return 0, failure
	}
	c.resubscribe(ctx)
	return session + 1, nil
}
