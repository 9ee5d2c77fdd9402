package client

import (
	"context"
	"errors"

	"mcploupe/core/transport"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/wire"
)

// authorized calls send, and calls it again each time that the authorizer gets a new token after a 401 or 403.
func (c *Client) authorized(ctx context.Context, send func() *Error) *Error {
	for round := 1; ; round++ {
		again, failure := c.renewToken(ctx, send(), round)
		if !again {
			return failure
		}
	}
}

// renewToken asks the authorizer for a new token, if the failure is a 401 or 403.
// It reports whether to send again, and otherwise returns the error for the caller.
func (c *Client) renewToken(ctx context.Context, failure *Error, round int) (again bool, _ *Error) {
	overHTTP, _ := c.transport.(transport.HTTP)
	refusal, ok := errors.AsType[*wire.StatusError](asError(failure))
	if !ok || !refusal.Refused() || refusal.HadCredential || refusal.Resuming || overHTTP.Authorizer == nil {
		return false, failure
	}
	again, err := overHTTP.Authorizer.Renew(ctx, refusal, round)
	switch {
	case err == nil:
		return again, failure
	case ctx.Err() != nil:
		return false, interrupted(ctx, "signing in")
	}
	explained := ExplainSignIn(err)
	explained.Evidence = failure.Evidence
	if step, ok := errors.AsType[*wire.AuthError](err); ok && step.NeedsSignIn {
		explained.Summary = failure.Summary
		explained.Detail = failure.Detail
	} else if ok && step.Exchange != 0 {
		explained.Records = []int64{step.Exchange}
	}
	return false, explained
}

// ExplainSignIn turns an error from package oauth into an *Error.
func ExplainSignIn(err error) *Error {
	failure := &Error{
		Kind:    ErrAuthorization,
		Summary: "Authorization failed",
		Detail:  human.Sentence(err.Error()),
		Cause:   err,
	}
	if step, ok := errors.AsType[*wire.AuthError](err); ok {
		failure.Hint = step.Hint
		if step.Step != "" {
			failure.Summary = "Authorization failed at the step “" + step.Step + "”"
		}
		failure.addRecord(step.Exchange)
	}
	return failure
}
