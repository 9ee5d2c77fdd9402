package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"mcploupe/core/transport"
	"mcploupe/internal/core/wire"
)

// maxRounds leaves room for a stored token, a refresh, a sign-in and a step-up.
const maxRounds = 4

// Renew gets a new token after a 401 or 403, and reports whether to send the request again.
func (a *Authorizer) Renew(ctx context.Context, refusal *transport.StatusError, round int) (again bool, err error) {
	challenge, dpopOnly, ours := readChallenge(refusal)
	if !ours {
		return false, nil
	}
	a.mu.Lock()
	earlier := a.failure
	a.mu.Unlock()
	err = a.runFlow(ctx, func() (err error) {
		if a.failure != nil && a.failure != earlier {
			return a.failure
		}
		a.challenge = challenge
		a.dpopOnly = dpopOnly
		a.guard.reachedAt(refusal.Peer)
		again, err = a.renew(ctx, refusal, round)
		a.mu.Lock()
		defer a.mu.Unlock()
		a.failure = nil
		if ctx.Err() == nil { // a cancelled request must not fail the others
			a.failure, _ = errors.AsType[*wire.AuthError](err)
		}
		return err
	})
	return again && err == nil, err
}

// The schemes of a challenge, in lower case.
const (
	schemeBearer = "bearer"
	schemeDPoP   = "dpop"
)

// challengesOf returns the parameters of each scheme's first challenge.
func challengesOf(header http.Header) map[string]map[string]string {
	byScheme := map[string]map[string]string{}
	for _, value := range header.Values("WWW-Authenticate") {
		challenges, err := oauthex.ParseWWWAuthenticate([]string{value})
		if scheme, _, _ := strings.Cut(value, " "); err != nil {
			challenges = []oauthex.Challenge{{Scheme: strings.ToLower(scheme)}}
		}
		for _, challenge := range challenges {
			if _, seen := byScheme[challenge.Scheme]; !seen {
				byScheme[challenge.Scheme] = challenge.Params
			}
		}
	}
	return byScheme
}

// readChallenge reports whether OAuth can answer a refusal. Servers of 2025-03-26 send no challenge.
func readChallenge(refusal *wire.StatusError) (params map[string]string, dpopOnly, ours bool) {
	unauthorized := refusal.Status == http.StatusUnauthorized
	challenges := challengesOf(refusal.Header)
	bearer, hasBearer := challenges[schemeBearer]
	dpop, hasDPoP := challenges[schemeDPoP]
	if !hasBearer && !hasDPoP {
		return nil, false, unauthorized && len(refusal.Header.Values("WWW-Authenticate")) == 0
	}
	// A server that offers both puts its error on the scheme that was used, and its metadata on either.
	params = map[string]string{}
	maps.Copy(params, dpop)
	maps.Copy(params, bearer)
	return params, !hasBearer, unauthorized || refusal.Token == "" || lacksScope(params)
}

func lacksScope(challenge map[string]string) bool { return challenge["error"] == "insufficient_scope" }

func (a *Authorizer) renew(ctx context.Context, refusal *wire.StatusError, round int) (bool, error) {
	current := a.grant.Tokens
	stepUp := refusal.Token != "" && lacksScope(a.challenge)
	needed := a.challenge["scope"]
	switch {
	case round > maxRounds:
		return false, a.stillRefused(fmt.Errorf("the server still refuses the request after %d tokens", maxRounds))
	case current.Access != "" && current.Access != refusal.Token && !current.due() && (!stepUp || covers(current.Scope, needed)):
		return true, nil
	case current.Bound && refusal.Token != "" && slices.Contains([]string{errorUseNonce, errorBadProof}, a.challenge["error"]):
		return false, a.proofRefused()
	case stepUp && needed == "":
		return false, a.stillRefused(errors.New("the server requires more scope, but does not say which"))
	case stepUp && round > 1 && a.origin == fromSignIn && covers(current.Asked, needed):
		return false, a.stillRefused(fmt.Errorf(
			"the server still wants the scope %q, which was requested; the issuer granted %q", needed, current.Scope))
	}
	// The server may have moved to another issuer since the token was issued.
	found, err := a.discover(ctx)
	if err != nil {
		return false, err
	}
	if found.guessed && a.grant.Issuer == "" && a.config.Visit == nil && a.config.Client == (Client{}) {
		return false, nil // nothing suggests that this server supports OAuth
	}
	lacksKey := found.dpop && a.grant.Key == ""
	if !stepUp && !lacksKey && found.issuer.Issuer == a.grant.Issuer && found.resource == a.grant.Resource {
		justGot := round > 1 && current.Access != "" && current.Access == refusal.Token
		if justGot && a.origin == fromSignIn {
			return false, a.stillRefused(errors.New("the server refuses the token that its issuer has just given"))
		}
		if a.grant.renewable() && (!justGot || a.origin == fromVault) {
			// Ask the user only if the issuer rejected the refresh token, not if the issuer is unreachable.
			if err := a.refresh(ctx); err == nil || a.grant.renewable() {
				return true, err
			}
		}
	}
	return true, a.signIn(ctx, found)
}

func (a *Authorizer) stillRefused(cause error) error {
	return a.step(stepUse, func(s *step) (string, error) {
		s.hint = "Check which audience and scopes the server expects, and that this account may have them."
		if said := a.challenge["error_description"]; said != "" {
			return "", fmt.Errorf("%w: %s", cause, said)
		}
		return "", cause
	})
}

func (a *Authorizer) signIn(ctx context.Context, found discovery) error {
	next := grant{
		Issuer:    found.issuer.Issuer,
		Resource:  found.resource,
		TokenURL:  found.issuer.TokenEndpoint,
		RevokeURL: found.issuer.RevocationEndpoint,
	}
	scope := a.chooseScope(found)
	if found.dpop {
		key, err := a.chooseKey(found)
		if err != nil {
			return err
		}
		next.Key = key
	}
	if a.config.Client.enterprise() {
		return a.enterpriseSignIn(ctx, found, next, scope)
	}
	if a.config.Client.Machine {
		client, err := a.identify(ctx, found, nil, scope)
		if err != nil {
			return err
		}
		next.Client = client
		return a.machineToken(ctx, next, scope)
	}
	if a.config.Visit == nil {
		cause := errors.New("the server wants you to sign in")
		if lacksScope(a.challenge) {
			cause = fmt.Errorf("the server wants you to sign in for the scope %q", a.challenge["scope"])
		}
		return needsSignIn(stepApprove, cause)
	}
	return a.userToken(ctx, found, next, scope)
}

func needsSignIn(step string, cause error) *wire.AuthError {
	const hint = "Sign in, then try again. On the command line, add --login."
	return &wire.AuthError{Step: step, Hint: hint, NeedsSignIn: true, Err: cause}
}

// chooseScope keeps what was asked for before, so that a step-up loses nothing.
func (a *Authorizer) chooseScope(found discovery) string {
	scopes := []string{cmp.Or(a.config.Client.Scope, a.challenge["scope"], strings.Join(found.scopes, " "))}
	if a.grant.Issuer == found.issuer.Issuer {
		scopes = append(scopes, a.grant.Tokens.Asked)
	}
	if lacksScope(a.challenge) {
		scopes = append(scopes, a.challenge["scope"])
	}
	// Asked for alone, offline_access would displace the issuer's default scope.
	offersOffline := slices.Contains(found.issuer.ScopesSupported, "offline_access")
	if offersOffline && union(scopes...) != "" && !a.config.Client.Machine && !a.config.Client.enterprise() {
		scopes = append(scopes, "offline_access")
	}
	return union(scopes...)
}

func union(scopes ...string) string {
	var all []string
	seen := map[string]bool{}
	for name := range strings.FieldsSeq(strings.Join(scopes, " ")) {
		if !seen[name] {
			seen[name] = true
			all = append(all, name)
		}
	}
	return strings.Join(all, " ")
}

func covers(scope, needed string) bool { return union(scope, needed) == union(scope) }
