package oauth

import (
	"bytes"
	"cmp"
	"context"
	"crypto"
	"crypto/rand"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"mcploupe/internal/base/files"
	"mcploupe/internal/base/human"
)

// issuerError is an error response of OAuth.
type issuerError struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
	status      int
	// sender is the issuer, unless set.
	sender string
}

func (e *issuerError) Error() string {
	text := cmp.Or(e.sender, "the issuer") + " answered " + cmp.Or(e.Code, human.Status(e.status))
	if e.Description != "" {
		text += ": " + e.Description
	}
	return text
}

// final reports whether trying again would fail the same way.
func (e *issuerError) final() bool {
	temporary := e.status >= http.StatusInternalServerError || e.status == http.StatusTooManyRequests ||
		e.Code == "temporarily_unavailable" || e.Code == errorUseNonce
	return !temporary
}

func refusedBy(status int, body []byte) *issuerError {
	refusal := &issuerError{status: status}
	_ = json.Unmarshal(body, refusal) // without JSON, the status is all there is
	return refusal
}

func (a *Authorizer) machineToken(ctx context.Context, g grant, scope string) error {
	form := url.Values{"grant_type": {"client_credentials"}}
	if scope != "" {
		form.Set("scope", scope)
	}
	g.Tokens = tokens{Asked: scope}
	return a.getToken(ctx, stepMachine, g, fromSignIn, form)
}

// refresh gets a new token without the user. It removes the tokens if the issuer refuses them permanently.
func (a *Authorizer) refresh(ctx context.Context) (err error) {
	g := a.grant
	switch {
	case g.Client.Machine:
		err = a.machineToken(ctx, g, g.Tokens.Asked)
	case g.Tokens.ID != "" && g.Tokens.Refresh == "":
		err = a.enterpriseToken(ctx, g, fromRefresh)
	default:
		form := url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.Tokens.Refresh}}
		err = a.getToken(ctx, stepRefresh, g, fromRefresh, form)
	}
	refusal, ok := errors.AsType[*issuerError](err)
	if !ok || !refusal.final() {
		return err
	}
	a.load()
	if a.grant.Tokens.Access != g.Tokens.Access && a.grant.Tokens.Access != "" {
		return nil // another process was first to rotate it
	}
	g.Tokens = tokens{Asked: g.Tokens.Asked}
	if refusal.Code == "invalid_client" && g.Client.dynamic() {
		g = grant{}
	}
	_ = a.discard(g) // the capture has the failure, and these tokens no longer work
	return err
}

func (a *Authorizer) getToken(ctx context.Context, name string, g grant, from origin, form url.Values) error {
	return a.step(name, func(s *step) (string, error) {
		s.hint = "Check the client's ID, secret or key, and the scope."
		if from == fromRefresh {
			s.hint = "Try again, or sign in again."
		}
		form.Set("resource", g.Resource)
		status, body, err := g.requestToken(ctx, s, form)
		if err != nil {
			return "", err
		}
		switch code := refusedBy(status, body).Code; {
		case code == errorBadProof && g.Key == "":
			s.hint = hintTurnOnDPoP
		case code == errorBadProof:
			s.hint = hintBadProof
		case code == "invalid_grant" && name == stepAssertion:
			s.hint = "Check that the issuer trusts the identity provider, and the ID-JAG's aud, resource and client_id."
		}
		token, err := s.readToken(status, body)
		if err != nil {
			return "", err
		}
		if err := s.checkBinding(g, token); err != nil {
			return "", err
		}
		g.Tokens = g.Tokens.replacedBy(token)
		a.origin = from
		summary := g.Tokens.describe()
		if err := a.save(g); err != nil {
			summary += ". " + human.Sentence(err.Error())
		}
		return summary, nil
	})
}

func (t tokens) replacedBy(token issuedToken) tokens {
	next := tokens{
		Access:  token.access,
		Refresh: cmp.Or(token.refresh, t.Refresh),
		Bound:   token.bound,
		ID:      t.ID,
		Asked:   t.Asked,
		Scope:   cmp.Or(token.scope, t.Scope, t.Asked),
	}
	if token.lifetime != 0 {
		next.Expires = time.Now().Add(token.lifetime).Round(0) // the monotonic clock stands still while the machine sleeps
		next.RenewAt = next.Expires.Add(-min(30*time.Second, token.lifetime/4))
	}
	return next
}

func (t tokens) describe() string {
	text := "Got a token"
	if t.Bound {
		text = "Got a DPoP token"
	}
	if t.Scope != "" {
		text += " for " + t.Scope
	}
	if !t.Expires.IsZero() {
		text += " that lasts " + time.Until(t.Expires).Round(time.Second).String()
	}
	if t.Refresh != "" {
		text += ", and a refresh token"
	}
	return text
}

// post sends a form to the issuer, with the client's credentials and any DPoP proof.
func (g grant) post(ctx context.Context, s *step, address string, form url.Values, proof string) (int, []byte, error) {
	request := http.Request{Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}}
	if proof != "" {
		request.Header.Set("DPoP", proof)
	}
	form.Set("client_id", g.Client.ID) // the Python SDK's issuer needs it even beside Basic authentication
	switch g.Client.Method {
	case methodBasic:
		request.SetBasicAuth(url.QueryEscape(g.Client.ID), url.QueryEscape(g.Client.Secret))
	case methodPost:
		form.Set("client_secret", g.Client.Secret)
	case methodKey:
		assertion, err := g.assertion()
		if err != nil {
			return 0, nil, err
		}
		form.Set("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer")
		form.Set("client_assertion", assertion)
	}
	return s.send(ctx, http.MethodPost, address, request.Header, form.Encode())
}

func (g grant) assertion() (string, error) {
	content, err := files.Read(g.Client.KeyFile, maxBody)
	if err != nil {
		return "", fmt.Errorf("cannot read the client's key: %w", err)
	}
	method, key := parseKey(bytes.TrimPrefix(content, []byte("\ufeff")))
	if method == nil {
		return "", fmt.Errorf("%s has no RSA, EC or Ed25519 private key in PEM that is not encrypted", g.Client.KeyFile)
	}
	now := time.Now()
	return jwt.NewWithClaims(method, jwt.MapClaims{
		"iss": g.Client.ID, "sub": g.Client.ID, "aud": g.Issuer,
		"jti": rand.Text(), "iat": now.Unix(), "exp": now.Add(5 * time.Minute).Unix(),
	}).SignedString(key)
}

// parseKey returns the first private key in PEM. It skips other blocks, such as a certificate or EC PARAMETERS.
func parseKey(content []byte) (jwt.SigningMethod, crypto.PrivateKey) {
	for block, rest := pem.Decode(content); block != nil; block, rest = pem.Decode(rest) {
		one := pem.EncodeToMemory(block)
		if key, err := jwt.ParseECPrivateKeyFromPEM(one); err == nil {
			return jwt.GetSigningMethod("ES" + strconv.Itoa(min(key.Params().BitSize, 512))), key
		}
		if key, err := jwt.ParseRSAPrivateKeyFromPEM(one); err == nil {
			return jwt.SigningMethodRS256, key
		}
		if key, err := jwt.ParseEdPrivateKeyFromPEM(one); err == nil {
			return jwt.SigningMethodEdDSA, key
		}
	}
	return nil, nil
}

func (a *Authorizer) revoke(ctx context.Context, g grant) error {
	return a.step(stepRevoke, func(s *step) (string, error) {
		s.hint = "The tokens were removed from this computer, but may work until they expire. Revoke them at the issuer."
		var failure error
		if g.Tokens.Refresh != "" {
			failure = g.revoke(ctx, s, "refresh_token", g.Tokens.Refresh)
		}
		if failure == nil {
			failure = g.revoke(ctx, s, "access_token", g.Tokens.Access)
		}
		return "The issuer has revoked the tokens", failure
	})
}

func (g grant) revoke(ctx context.Context, s *step, kind, token string) error {
	form := url.Values{"token": {token}, "token_type_hint": {kind}}
	status, body, err := g.post(ctx, s, g.RevokeURL, form, "")
	// RFC 7009 lets an issuer revoke refresh tokens only.
	refusal := refusedBy(status, body)
	if err == nil && status/100 != 2 && refusal.Code != "unsupported_token_type" {
		return refusal
	}
	return err
}
