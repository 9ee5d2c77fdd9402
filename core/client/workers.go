package client

import (
	"context"
	"time"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/wire"
)

// An HTTP server with a single worker handles no request while one of its streams is open.
// Closing the stream does not always free the worker: a server that buffers its output never notices.

const moreWorkersHint = "Run the server with more workers. For php -S, set PHP_CLI_SERVER_WORKERS=4."

const notWatchingNote = "Not subscribed to list changes: the server closes its connection after each response, " +
	"as servers with a single worker do, and the subscription's stream could block that worker. " +
	"Refresh the lists to see changes."

// workerWait is how long this server may take over a trivial message before its workers count as busy.
func (c *connection) workerWait() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return wire.WorkerWait + 2*c.negotiatedIn
}

// hasFreeWorker reports whether the server still responds, now that a stream is open. Any response will do.
func (c *connection) hasFreeWorker(ctx context.Context, revision schema.Revision) bool {
	limited, cancel := c.clocks.withTimeout(ctx, c.workerWait())
	defer cancel()
	_, failure := c.roundTrip(limited, probeRequest(revision))
	return failure == nil || failure.Kind != ErrTimeout || ctx.Err() != nil
}

func subscriptionBlocks() *Error {
	return &Error{
		Kind:    ErrRequest,
		Summary: "The subscription blocks the server",
		Detail: "The server stopped responding while the subscription's stream was open, so the stream was closed. " +
			"The server seems to have no other worker, and may stay busy until it ends the stream too.",
		Hint: moreWorkersHint,
	}
}

// awaitAccepted waits until the server has accepted our response to its request, which came in the stream of via.
func (c *connection) awaitAccepted(asked wire.Message, via jsonrpc.ID, sent <-chan error) error {
	call := c.awaited(via)
	var overdue *clock
	if call != nil {
		overdue = c.clocks.start(c.workerWait())
		defer c.clocks.stop(overdue)
	}
	for {
		select {
		case err := <-sent:
			if call != nil {
				call.blocked.Store(nil)
			}
			return err
		case <-c.ctx.Done():
			return context.Cause(c.ctx)
		case <-overdue.expired():
			blocked := responseBlocked(call.label(), asked.Method)
			call.blocked.Store(blocked)
			// Any other server may only be slow, so it keeps the whole timeout.
			if c.link.ClosesConnections() {
				c.settle(call.id, outcome{err: blocked})
			}
		}
	}
}

func responseBlocked(label, method string) *Error {
	return &Error{
		Kind:    ErrRequest,
		Summary: "The server did not accept the response to its " + human.Line(method, 120) + " during " + label,
		Detail: "Elicitation, sampling and roots cannot work on a server with a single worker: " +
			"that worker is waiting for the response, and none is free to receive it.",
		Hint: moreWorkersHint + " Protocol version 2026-07-28 needs only one worker.",
	}
}

// explainBlocked adds to a timeout that the server has yet to accept our response to its request, if so.
func (c *call) explainBlocked(failure *Error) {
	blocked := c.blocked.Load()
	if blocked != nil && failure.Kind == ErrTimeout {
		failure.Detail += " " + blocked.Summary + ". " + blocked.Detail
		failure.Hint = blocked.Hint
	}
}
