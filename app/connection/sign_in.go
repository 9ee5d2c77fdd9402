package connection

import (
	"context"
	"errors"
	"strings"

	"mcploupe/app/problem"
	"mcploupe/core/client"
	"mcploupe/core/client/oauth"
	"mcploupe/internal/core/wire"
)

var errSignInCancelled = errors.New("you cancelled signing in")

// SignIn is a server's authorization. It lets the user cancel a flow, whatever started it.
type SignIn struct {
	*oauth.Authorizer

	link *Link
	busy bool
}

// cancelKey finds the function that cancels a flow in its context.
type cancelKey struct{}

func cancellable(ctx context.Context, flow func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	err := flow(context.WithValue(ctx, cancelKey{}, cancel))
	if errors.Is(context.Cause(ctx), errSignInCancelled) {
		const hint = "Sign in again, or set an Authorization header."
		return &wire.AuthError{NeedsSignIn: true, Hint: hint, Err: errSignInCancelled}
	}
	return err
}

// Renew implements wire.Authorizer.
func (s *SignIn) Renew(ctx context.Context, refusal *wire.StatusError, round int) (retry bool, err error) {
	err = cancellable(ctx, func(ctx context.Context) (err error) {
		retry, err = s.Authorizer.Renew(ctx, refusal, round)
		return err
	})
	return retry, err
}

func (c *Connection) showSignInPage(ctx context.Context, url string) error {
	cancel := ctx.Value(cancelKey{}).(context.CancelCauseFunc)
	c.Asker.ShowSignIn(ctx, url, func() { cancel(errSignInCancelled) })
	return nil
}

// Begin signs in, and then connects.
func (s *SignIn) Begin() {
	c := s.link.connection
	s.run(s.SignIn, func() {
		if c.State != Connected {
			c.Connect()
		}
	})
}

// RefreshNow exchanges the refresh token for a new access token.
func (s *SignIn) RefreshNow() {
	s.run(s.Refresh, func() { s.link.connection.ui.Announce("Token refreshed") })
}

// End signs out, and disconnects.
func (s *SignIn) End() { s.run(s.SignOut, s.link.connection.Disconnect) }

// run does one action at a time in the background.
func (s *SignIn) run(action func(context.Context) error, onSuccess func()) {
	if s.busy {
		return
	}
	s.busy = true
	c := s.link.connection
	c.ui.Go(func() {
		err := cancellable(c.ui.Context(), action)
		var failure *problem.Problem
		if err != nil && !errors.Is(err, errSignInCancelled) {
			failure = s.link.Explain(client.ExplainSignIn(err))
		}
		c.ui.Post(func() {
			s.busy = false
			if err == nil {
				onSuccess()
			} else if failure != nil {
				c.OnError(failure)
			}
		})
	})
	c.ui.Changed()
}

// Summary describes the state of the sign-in.
func (s *SignIn) Summary() string {
	status := s.Status()
	if !status.SignedIn {
		return "Not signed in. Sign-in starts automatically when the server requires it."
	}
	sentences := []string{"Signed in at " + status.Issuer + " as client " + status.ClientID + "."}
	if status.IDPIssuer != "" {
		sentences = append(sentences, "Identity provider: "+status.IDPIssuer+".")
	}
	if status.DPoP {
		sentences = append(sentences, "The token is bound to a key with DPoP.")
	}
	if status.Scope != "" {
		sentences = append(sentences, "Scope: "+status.Scope+".")
	}
	if !status.Expires.IsZero() {
		expiry := "The token expires at " + status.Expires.Local().Format("15:04:05 on 2 Jan")
		if status.CanRefresh {
			expiry += ", and can be refreshed"
		}
		sentences = append(sentences, expiry+".")
	}
	if status.InMemory {
		sentences = append(sentences, "The token is not in a keyring, so it lasts until you quit.")
	} else {
		sentences = append(sentences, "The token is stored in the system keyring.")
	}
	return strings.Join(sentences, " ")
}
