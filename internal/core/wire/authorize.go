package wire

import "context"

// Authorizer gets the access tokens for a server.
type Authorizer interface {
	// Token returns the token to send, or "" for none. It never asks the user.
	Token(ctx context.Context) string
	// Renew acts on a 401 or 403, for as long as the user takes. It reports
	// whether the request is worth sending again. Round counts from 1 for each request.
	Renew(ctx context.Context, refusal *StatusError, round int) (again bool, err error)
}

// AuthError is a step of authorization that failed.
type AuthError struct {
	// Step is its name, such as "Register the client", and Hint says what to try.
	Step, Hint string
	// Exchange is its row in the capture, or 0.
	Exchange int64
	// NeedsSignIn says that nothing is wrong, but that only the user can go on.
	NeedsSignIn bool
	Err         error
}

func (e *AuthError) Error() string { return e.Err.Error() }
func (e *AuthError) Unwrap() error { return e.Err }
