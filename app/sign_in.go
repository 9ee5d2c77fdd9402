package app

import (
	"context"
	"errors"
	"strings"

	"mcploupe/core/client"
	"mcploupe/core/client/oauth"
	"mcploupe/internal/core/wire"
)

var errSignInCancelled = errors.New("you cancelled signing in")

// SignIn is a server's authorization. It lets the user cancel a flow, whatever started it.
type SignIn struct {
	*oauth.Authorizer
	// Busy says that one of its own actions is under way.
	Busy   bool
	server *Server
}

type giveUpKey struct{}

func cancellable(ctx context.Context, flow func(context.Context) error) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	err := flow(context.WithValue(ctx, giveUpKey{}, giveUp))
	if errors.Is(context.Cause(ctx), errSignInCancelled) {
		return &wire.AuthError{NeedsSignIn: true, Hint: "Try again to sign in, or give a credential in an Authorization header.", Err: errSignInCancelled}
	}
	return err
}

// Renew implements wire.Authorizer.
func (s *SignIn) Renew(ctx context.Context, refusal *wire.StatusError, round int) (again bool, err error) {
	err = cancellable(ctx, func(ctx context.Context) (err error) {
		again, err = s.Authorizer.Renew(ctx, refusal, round)
		return err
	})
	return again, err
}

// visit shows the address of the sign-in page for as long as the flow waits.
func (s *Server) visit(ctx context.Context, address string) error {
	giveUp := ctx.Value(giveUpKey{}).(context.CancelCauseFunc)
	question := &Question{Server: s, Kind: SigningIn, giveUp: func() { giveUp(errSignInCancelled) }}
	question.URL = address
	s.app.mail.put(func() { s.app.Questions = append(s.app.Questions, question) })
	context.AfterFunc(ctx, func() { s.app.mail.put(question.remove) })
	return nil
}

// Begin signs in anew, and then connects.
func (s *SignIn) Begin() {
	s.act(s.SignIn, func() {
		if s.server.State != Connected {
			s.server.Connect()
		}
	})
}

// RefreshNow trades the refresh token for a new access token.
func (s *SignIn) RefreshNow() {
	s.act(s.Refresh, func() { s.server.app.announce("The token was refreshed") })
}

// End signs out, and disconnects.
func (s *SignIn) End() { s.act(s.SignOut, s.server.Disconnect) }

func (s *SignIn) act(action func(context.Context) error, then func()) {
	if s.Busy {
		return
	}
	s.Busy = true
	app, explain := s.server.app, s.server.explainer()
	Background(app, func() error { return cancellable(app.ctx, action) }, func(err error) {
		if s.Busy = false; err == nil {
			then()
		} else if !errors.Is(err, errSignInCancelled) {
			app.Alerts = append(app.Alerts, Alert{Problem: explain(client.ExplainSignIn(err)), Server: s.server})
		}
	})
	app.changed()
}

// Facts words how the sign-in stands.
func (s *SignIn) Facts() string {
	status := s.Status()
	if !status.SignedIn {
		return "Not signed in. Signing in starts by itself when the server asks for it."
	}
	facts := []string{"Signed in at " + status.Issuer + " as the client " + status.ClientID + "."}
	if status.Scope != "" {
		facts = append(facts, "Scope: "+status.Scope+".")
	}
	if !status.Expires.IsZero() {
		facts = append(facts, "The token expires at "+status.Expires.Local().Format("15:04:05 on 2 Jan")+map[bool]string{true: ", and can be refreshed.", false: "."}[status.CanRefresh])
	}
	if status.InMemory {
		return strings.Join(append(facts, "There is no keyring, so it lasts until you quit."), " ")
	}
	return strings.Join(append(facts, "It is kept in the system keyring."), " ")
}
