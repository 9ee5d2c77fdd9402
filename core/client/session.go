package client

import (
	"context"
	"errors"

	"mcploupe/internal/core/wire"
)

// inSession runs work if the connection is open. It first starts a new session if the last one expired.
func (c *connection) inSession(ctx context.Context, work func() *Error) *Error {
	if c.ctx.Err() != nil {
		failure := notConnected(context.Cause(c.ctx))
		if exit, ok := errors.AsType[*wire.ExitError](failure); ok {
			failure.Detail = "The server " + exit.How() + "."
			failure.Evidence = explainExit(exit).Evidence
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

// liveSession returns the number of a session that has not expired, starting one if necessary.
func (c *connection) liveSession(ctx context.Context) (int, *Error) {
	select {
	case c.renewing <- struct{}{}:
		defer func() { <-c.renewing }()
	case <-ctx.Done():
		return 0, interrupted(ctx, "the wait for a new session")
	}
	c.mu.Lock()
	session := c.session
	expired := c.expired == c.session
	revision := c.server.Revision
	c.mu.Unlock()
	if !expired {
		return session, nil
	}
	ctx, cancel := c.clocks.withTimeout(ctx, c.client.settings.connectTimeout)
	defer cancel()
	if failure := c.handshake(ctx, revision); failure != nil {
		return 0, failure
	}
	c.resubscribe(ctx)
	return session + 1, nil
}
