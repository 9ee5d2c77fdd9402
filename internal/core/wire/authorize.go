package wire

import "context"

// Authorizer gets the access tokens for a server.
type Authorizer interface {
	// Token returns the token to send, or "" for none. It never asks the user.
	Token(ctx context.Context) string
	// Renew gets a new token after a 401 or 403, and may wait for the user to sign in.
	// It reports whether to send the request again. Round counts from 1 for each request.
	Renew(ctx context.Context, refusal *StatusError, round int) (again bool, err error)
}

// AuthError is a step of authorization that failed.
type AuthError struct {
	// Step is its name, such as "Register the client", and Hint says what to try.
	Step, Hint string
	// Exchange is its row in the capture, or 0.
	Exchange int64
	// NeedsSignIn is set when nothing is wrong except that the user has to sign in.
	NeedsSignIn bool
	Err         error
}

func (e *AuthError) Error() string { return e.Err.Error() }
func (e *AuthError) Unwrap() error { return e.Err }
