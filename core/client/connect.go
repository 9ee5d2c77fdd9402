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

// Connect starts or reaches the server and settles the revision. It replaces
// any earlier connection. The context governs connecting only.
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
		// Signing in lies outside the attempt, whose timeout is no measure for a person.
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
		if failure.Kind == ErrAuthorization || len(attempts) > c.settings.retries {
			return gaveUp(ctx, attempts)
		}
		select {
		case <-ctx.Done():
			return gaveUp(ctx, attempts)
		case <-time.After(time.Duration(len(attempts)) * retryStep):
		}
	}
}

// gaveUp tells the story of the last attempt, which has the freshest evidence.
func gaveUp(ctx context.Context, attempts []Attempt) *Error {
	last := attempts[len(attempts)-1].Err
	failure := &Error{Kind: ErrConnection, Summary: last.Summary, Detail: last.Detail, Hint: last.Hint, Evidence: last.Evidence, Cause: last}
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		failure = interrupted(ctx, "connecting")
	case last.Kind == ErrTimeout:
		failure.Hint = "Check that this is an MCP server, and that it is not waiting for input. If it is slow to start, raise the connect timeout."
	case has[*wire.ExitError](last):
		exit, _ := errors.AsType[*wire.ExitError](last)
		failure.Summary, failure.Detail = "The server exited while starting", "It "+exit.How()+" before it had answered."
	}
	failure.Attempts = attempts
	return failure
}

// dialer holds what one attempt learns for the next.
type dialer struct {
	client *Client
	// diesOnProbe is set while the server seems to exit on server/discover.
	diesOnProbe bool
}

func (d *dialer) attempt(ctx context.Context, number int) (*connection, *Error) {
	settings := &d.client.settings
	if settings.onAttempt != nil {
		settings.onAttempt(number)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, settings.connectTimeout, ownDeadline(settings.connectTimeout))
	defer cancel()
	note := fmt.Sprintf("attempt %d", number)

	switch {
	case settings.pinned.Stateless():
		return d.start(ctx, note, func(conn *connection) *Error { return conn.discover(ctx, settings.pinned) })
	case settings.pinned != "":
		return d.start(ctx, note, func(conn *connection) *Error { return conn.handshake(ctx, settings.pinned) })
	case !d.diesOnProbe:
		conn, failure := d.start(ctx, note, func(conn *connection) *Error { return conn.detect(ctx) })
		if failure == nil || !has[*wire.ExitError](failure) {
			return conn, failure
		}
	}
	conn, failure := d.start(ctx, note+", without "+schema.MethodDiscover, func(conn *connection) *Error { return conn.handshake(ctx, settings.fallback) })
	// One that lives to refuse the handshake may be modern, and have died of something else.
	d.diesOnProbe = failure != nil && has[*wire.ExitError](failure)
	return conn, failure
}

// start dials, and keeps the connection if greeting the server succeeds.
func (d *dialer) start(ctx context.Context, note string, greet func(*connection) *Error) (*connection, *Error) {
	conn, failure := d.client.dial(ctx, note)
	if failure != nil {
		return nil, failure
	}
	if failure = greet(conn); failure != nil {
		// In full before the next process starts, which may want the same port or file.
		conn.close()
		return nil, failure
	}
	return conn, nil
}
