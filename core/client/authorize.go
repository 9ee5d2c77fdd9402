package client

import (
	"context"
	"errors"

	"mcploupe/core/transport"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/wire"
)

// renew has the authorizer act on a failure that is a refusal. It reports
// whether to send again, and else returns the failure as it now stands.
func (c *Client) renew(ctx context.Context, failure *Error, round int) (again bool, _ *Error) {
	way, _ := c.transport.(transport.HTTP)
	refusal, ok := errors.AsType[*wire.StatusError](asError(failure))
	if !ok || !refusal.Refused() || refusal.HadCredential || refusal.Resuming || way.Authorizer == nil {
		return false, failure
	}
	again, err := way.Authorizer.Renew(ctx, refusal, round)
	switch {
	case err == nil:
		return again, failure
	case ctx.Err() != nil:
		return false, interrupted(ctx, "signing in")
	}
	explained := ExplainSignIn(err)
	explained.Evidence = failure.Evidence
	if step, ok := errors.AsType[*wire.AuthError](err); ok && step.NeedsSignIn {
		explained.Summary, explained.Detail = failure.Summary, failure.Detail
	} else if ok && step.Exchange != 0 {
		explained.Records = []int64{step.Exchange}
	}
	return false, explained
}

// ExplainSignIn words an error of package oauth as this package would.
func ExplainSignIn(err error) *Error {
	failure := &Error{Kind: ErrAuthorization, Summary: "Authorization failed", Detail: human.Sentence(err.Error()), Cause: err}
	if step, ok := errors.AsType[*wire.AuthError](err); ok {
		if failure.Hint = step.Hint; step.Step != "" {
			failure.Summary = "Authorization failed at the step “" + step.Step + "”"
		}
		failure.addRecord(step.Exchange)
	}
	return failure
}

// authorized sends something, and sends it again after each refusal that the authorizer can mend.
func (c *Client) authorized(ctx context.Context, send func() *Error) *Error {
	for round := 1; ; round++ {
		if again, failure := c.renew(ctx, send(), round); !again {
			return failure
		}
	}
}
