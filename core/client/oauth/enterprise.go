package oauth

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

// provider is the identity provider of enterprise-managed authorization, and the client as it is known there.
type provider struct {
	Issuer   string   `json:"issuer"`
	TokenURL string   `json:"tokenUrl"`
	Client   identity `json:"client"`
}

func (c Client) enterprise() bool { return c.IDPIssuer+c.IDPClientID+c.IDPSecret+c.IDToken != "" }

// post sends a form to the provider, with none of the credentials that belong to the server's issuer.
func (p provider) post(ctx context.Context, s *step, form url.Values) (int, []byte, error) {
	return grant{Issuer: p.Issuer, Client: p.Client}.post(ctx, s, p.TokenURL, form, "")
}

// enterpriseSignIn gets an ID token from the identity provider, and an access token for that.
func (a *Authorizer) enterpriseSignIn(ctx context.Context, found discovery, next grant, scope string) error {
	metadata, err := a.findProvider(ctx)
	if err != nil {
		return err
	}
	next.Client, err = a.identify(ctx, found, nil, scope)
	if err != nil {
		return err
	}
	given := a.config.Client
	client := identity{ID: given.IDPClientID, Secret: given.IDPSecret}
	client.Method = chooseMethod(client, metadata.TokenEndpointAuthMethodsSupported)
	next.Provider = provider{Issuer: metadata.Issuer, TokenURL: metadata.TokenEndpoint, Client: client}
	next.Tokens = tokens{Asked: scope, ID: given.IDToken}
	if given.IDToken == "" {
		next.Tokens.ID, err = a.userIDToken(ctx, metadata, next.Provider)
	}
	if err != nil {
		return err
	}
	return a.enterpriseToken(ctx, next, fromSignIn)
}

func (a *Authorizer) findProvider(ctx context.Context) (metadata oauthex.AuthServerMeta, err error) {
	given := a.config.Client
	err = a.step(stepProvider, func(s *step) (string, error) {
		s.hint = "Check the identity provider's settings in the OAuth options, or --idp-issuer and --idp-client-id."
		switch {
		case given.IDPIssuer == "" || given.IDPClientID == "":
			return "", errors.New("enterprise-managed authorization needs the identity provider's issuer and client ID")
		case given.Machine:
			return "", errors.New("an identity provider cannot be used with the client credentials grant")
		}
		if err := findIssuer(ctx, s, given.IDPIssuer, &metadata); err != nil {
			return "", err
		}
		if !sameIssuer(metadata.Issuer, given.IDPIssuer) {
			return "", fmt.Errorf("the metadata of the identity provider %q names another, %q", given.IDPIssuer, metadata.Issuer)
		}
		return "ID-JAGs come from " + metadata.TokenEndpoint, s.checkIssuer(ctx, metadata, given.IDToken == "")
	})
	return metadata, err
}

// userIDToken signs the user in at the identity provider, by OpenID Connect.
func (a *Authorizer) userIDToken(ctx context.Context, metadata oauthex.AuthServerMeta, p provider) (idToken string, err error) {
	if a.config.Visit == nil {
		return "", needsSignIn(stepProviderApprove, errors.New("the server wants you to sign in at the identity provider"))
	}
	listener := newCallback()
	defer listener.close()
	verifier := oauth2.GenerateVerifier()
	a.learn(verifier)
	nonce := rand.Text()
	var code string
	err = a.step(stepProviderApprove, func(s *step) (summary string, err error) {
		s.hint = hintPortTaken
		if err := listener.listen(a.config.Client.RedirectURL, false); err != nil {
			return "", err
		}
		request := oauth2.Config{
			ClientID:    p.Client.ID,
			RedirectURL: listener.address,
			Scopes:      []string{"openid"},
			Endpoint:    oauth2.Endpoint{AuthURL: metadata.AuthorizationEndpoint},
		}
		challenge := oauth2.S256ChallengeOption(verifier)
		address := request.AuthCodeURL(listener.state, challenge, oauth2.SetAuthURLParam("nonce", nonce))
		code, err = s.approve(ctx, metadata, address, listener)
		return "The identity provider sent a code", err
	})
	if err != nil {
		return "", err
	}
	err = a.step(stepIDToken, func(s *step) (string, error) {
		s.hint = "Check the client ID and secret for the identity provider, and that the client may use OpenID Connect."
		status, body, err := p.post(ctx, s, codeForm(code, verifier, listener))
		if err != nil {
			return "", err
		}
		fields, _ := tokenFields(body)
		if err := tokenError("the identity provider", status, fields); err != nil {
			return "", err
		}
		idToken = fields.Text("id_token")
		a.learn(idToken)
		return "Got an ID token", p.checkIDToken(idToken, nonce)
	})
	return idToken, err
}

// checkIDToken leaves the signature alone, as OpenID Connect allows for a token straight from the token endpoint.
func (p provider) checkIDToken(idToken, nonce string) error {
	claims, ok := readClaims(idToken)
	switch {
	case !ok:
		return errors.New("the token response has no id_token that is a JWT")
	case !slices.Contains(claims.Audience, p.Client.ID):
		return fmt.Errorf("the ID token is for %q, not for the client %q", claims.Audience, p.Client.ID)
	case claims.Nonce != nonce:
		return errors.New("the ID token's nonce is not the one that was sent")
	}
	return nil
}

// enterpriseToken exchanges the grant's ID token for an ID-JAG, and that for an access token.
func (a *Authorizer) enterpriseToken(ctx context.Context, g grant, from origin) error {
	var assertion string
	err := a.step(stepIDJAG, func(s *step) (summary string, err error) {
		assertion, err = s.requestIDJAG(ctx, g)
		return "Got an ID-JAG for " + g.Issuer, err
	})
	if err != nil {
		return err
	}
	form := url.Values{"grant_type": {"urn:ietf:params:oauth:grant-type:jwt-bearer"}, "assertion": {assertion}}
	g.Tokens.Scope = "" // the provider's policy may have changed
	return a.getToken(ctx, stepAssertion, g, from, form)
}

func (s *step) requestIDJAG(ctx context.Context, g grant) (string, error) {
	s.keepExchange(exchange{grant: g})
	s.hint = "Use an ID token that this identity provider issued."
	claims, isJWT := readClaims(g.Tokens.ID)
	switch {
	case !isJWT:
		return "", errors.New("the ID token is not a JWT")
	case !sameIssuer(claims.Issuer, g.Provider.Issuer):
		return "", fmt.Errorf("the ID token is from %q, so it is not sent to %s", claims.Issuer, g.Provider.Issuer)
	}
	s.hint = "Ask the identity provider's administrator whether this user and client may use this server."
	if claims.expired() {
		s.hint = "The ID token has expired. Sign in again, or give a new ID token."
	}
	form := url.Values{
		"grant_type":           {"urn:ietf:params:oauth:grant-type:token-exchange"},
		"requested_token_type": {oauthex.TokenTypeIDJAG},
		"audience":             {g.Issuer},
		"resource":             {g.Resource},
		"subject_token":        {g.Tokens.ID},
		"subject_token_type":   {oauthex.TokenTypeIDToken},
	}
	if g.Tokens.Asked != "" {
		form.Set("scope", g.Tokens.Asked)
	}
	status, body, err := g.Provider.post(ctx, s, form)
	if err != nil {
		return "", err
	}
	fields, _ := tokenFields(body)
	if err := tokenError("the identity provider", status, fields); err != nil {
		return "", err
	}
	assertion := fields.Text("access_token")
	s.learn(assertion)
	s.hint = "Check that the identity provider supports ID-JAGs."
	// Any other token is the provider's own, and must not reach the server's issuer.
	if issued := fields.Text("issued_token_type"); issued != oauthex.TokenTypeIDJAG {
		return "", fmt.Errorf("the identity provider issued a token of the type %q, not an ID-JAG", issued)
	}
	if assertion == "" {
		return "", errors.New("the token response has no access_token")
	}
	s.keepExchange(exchange{grant: g, assertion: assertion})
	return assertion, nil
}

// exchange is the latest exchange of an ID token, kept so that its claims can be shown even if it failed.
type exchange struct {
	grant     grant
	assertion string
}

func (a *Authorizer) keepExchange(latest exchange) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lastExchange = latest
}
