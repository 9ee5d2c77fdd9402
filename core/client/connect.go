package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"mcploupe/core/schema"
	"mcploupe/internal/core/wire"
)

const retryStep = 100 * time.Millisecond

// Connect starts or contacts the server, and negotiates the protocol version. It
// replaces any earlier connection. The context applies only to connecting.
func (c *Client) Connect(ctx context.Context) error {
	c.connecting.Lock()
	defer c.connecting.Unlock()
	c.disconnect()
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	c.mu.Lock()
	c.abortConnect = abort
	c.mu.Unlock()

	var attempts []Attempt
	dialer := dialer{client: c}
	for {
		began := time.Now()
		var conn *connection
		// Signing in happens between attempts, so that the connect timeout does not hurry the user.
		failure := c.authorized(ctx, func() (failure *Error) {
			conn, failure = dialer.attempt(ctx, len(attempts)+1)
			return failure
		})
		if failure == nil {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.conn = conn
			return nil
		}
		attempts = append(attempts, Attempt{Took: time.Since(began), Err: failure})
		if failure.Kind == ErrAuthorization || errors.Is(failure, errFraming) || len(attempts) > c.settings.retries {
			return connectError(ctx, attempts)
		}
		select {
		case <-ctx.Done():
			return connectError(ctx, attempts)
		case <-time.After(time.Duration(len(attempts)) * retryStep):
		}
	}
}

// connectError returns the error for a failed Connect. It describes the last attempt, and lists them all.
func connectError(ctx context.Context, attempts []Attempt) *Error {
	last := attempts[len(attempts)-1].Err
	failure := &Error{
		Kind:     ErrConnection,
		Summary:  last.Summary,
		Detail:   last.Detail,
		Hint:     last.Hint,
		Evidence: last.Evidence,
		Cause:    last,
	}
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		failure = interrupted(ctx, "connecting")
	case last.Kind == ErrTimeout && (last.Hint == "" || last.Hint == slowHandlerHint):
		failure.Hint = "Check that this is an MCP server, and that it is not waiting for input. " +
			"If it is slow to start, raise the connect timeout."
	case has[*wire.ExitError](last):
		exit, _ := errors.AsType[*wire.ExitError](last)
		failure.Summary = "The server exited while starting"
		failure.Detail = "The process " + exit.How() + " before responding."
	}
	failure.Attempts = attempts
	return failure
}

// dialer holds what one attempt learns for the next.
type dialer struct {
	client *Client
	// diesOnProbe is set while the server seems to exit on server/discover.
	diesOnProbe bool
	// timeout is the connect timeout of the current attempt.
	timeout *clock
}

func (d *dialer) attempt(ctx context.Context, number int) (*connection, *Error) {
	settings := &d.client.settings
	if settings.onAttempt != nil {
		settings.onAttempt(number)
	}
	d.timeout = startClock(settings.connectTimeout)
	defer d.timeout.pause()
	ctx, cancel := withClock(ctx, d.timeout)
	defer cancel()
	note := fmt.Sprintf("attempt %d", number)

	switch {
	case settings.pinned.Stateless():
		return d.start(ctx, note, func(conn *connection) *Error { return conn.discover(ctx, settings.pinned) })
	case settings.pinned != "":
		return d.start(ctx, note, func(conn *connection) *Error { return conn.handshake(ctx, settings.pinned) })
	case settings.profile.Revision.Stateless() && !settings.profile.Handshake:
		return d.start(ctx, note, func(conn *connection) *Error { return conn.discover(ctx, settings.profile.Revision) })
	case settings.profile.Revision != "":
		return d.start(ctx, note, func(conn *connection) *Error { return conn.handshake(ctx, settings.profile.Revision) })
	case !d.diesOnProbe:
		conn, failure := d.start(ctx, note, func(conn *connection) *Error { return conn.detect(ctx) })
		if failure != nil && errors.Is(failure, errInitializedToo) {
			d.timeout.restart()
			note += ", again without " + schema.MethodInitialize
			return d.start(ctx, note, func(conn *connection) *Error { return conn.discover(ctx, schema.Revisions()[0]) })
		}
		if failure == nil || !has[*wire.ExitError](failure) {
			return conn, failure
		}
	}
	note += ", without " + schema.MethodDiscover
	conn, failure := d.start(ctx, note, func(conn *connection) *Error { return conn.handshake(ctx, settings.fallback) })
	// A server that stays up but refuses initialize may be stateless, and have exited for another reason.
	d.diesOnProbe = failure != nil && has[*wire.ExitError](failure)
	return conn, failure
}

// start dials, and keeps the connection if negotiation succeeds.
func (d *dialer) start(ctx context.Context, note string, negotiate func(*connection) *Error) (*connection, *Error) {
	conn, failure := d.client.dial(ctx, note)
	if failure != nil {
		return nil, failure
	}
	conn.clocks.add(d.timeout)
	defer conn.clocks.remove(d.timeout)
	began := time.Now()
	if failure := negotiate(conn); failure != nil {
		// Wait for this process to end, since the next one may need the same port or file.
		conn.close()
		return nil, failure
	}
	conn.mu.Lock()
	defer conn.mu.Unlock()
	conn.negotiatedIn = time.Since(began)
	return conn, nil
}
