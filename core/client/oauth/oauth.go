// Package oauth signs in to a protected MCP server, and keeps its token fresh.
// docs/authorization.md describes what it does.
package oauth

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/transport"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/base/vault"
	"mcploupe/internal/core/wire"
)

// Client describes the OAuth client. The zero value registers dynamically.
type Client struct {
	// ID and Secret are those of a client that was registered beforehand.
	ID, Secret string
	// KeyFile holds a private key in PEM, for private_key_jwt.
	KeyFile string
	// MetadataURL is the URL of a client ID metadata document.
	MetadataURL string
	// Scope replaces the scope that the server suggests.
	Scope string
	// RedirectURL is a loopback redirect URI that replaces http://127.0.0.1:7392/callback.
	RedirectURL string
	// Machine uses the client credentials grant, which needs no user.
	Machine bool
	// DPoP asks for tokens that are bound to a key (RFC 9449), even if the server does not require it.
	DPoP bool
	// IDPIssuer turns on enterprise-managed authorization through that identity provider.
	// IDPClientID and IDPSecret are those of the client there.
	IDPIssuer, IDPClientID, IDPSecret string
	// IDToken is from the identity provider, and replaces signing in there with a browser.
	IDToken string
}

// Vault stores credentials. Its zero value uses the system keyring.
type Vault = vault.Vault

// Secrets is a set of credentials, whose Text method masks them. Its zero value stays empty.
type Secrets = secret.Set

// NewSecrets returns a set for Config.Secrets.
func NewSecrets(values ...string) Secrets { return secret.NewSet(values) }

// Config describes authorization for one server.
type Config struct {
	// Server is the URL of the MCP endpoint.
	Server string
	Client Client
	TLS    *tls.Config
	// Vault keeps the tokens. With nil they stay in memory.
	Vault *Vault
	// Capture, if it is not nil, records each step and its traffic.
	Capture *capture.Store
	// Secrets collects every token, code, verifier and client secret, so that the caller can mask them too.
	Secrets Secrets
	// Visit shows the sign-in URL to the user and returns at once. Its context ends when the
	// sign-in does, and an error cancels the sign-in. If Visit is nil, the user is never asked.
	Visit func(ctx context.Context, address string) error
}

// Status describes the sign-in. It leaves out stored tokens until a request has needed them.
type Status struct {
	SignedIn                bool
	Issuer, ClientID, Scope string
	// Expires is zero where the issuer did not say.
	Expires    time.Time
	CanRefresh bool
	// InMemory is set if the tokens are not in the keyring, and will be lost when this process ends.
	InMemory bool
	// DPoP is set if the token is bound to a key.
	DPoP bool
	// IDPIssuer is the identity provider that the user signed in through, or "".
	IDPIssuer string
}

// Authorizer gets the tokens for one server. It is safe for concurrent use.
type Authorizer struct {
	config Config
	// secrets duplicates config.Secrets, which stays empty if it is the zero value.
	secrets secret.Set
	guard   *guard

	// flowLock is held during a sign-in, refresh or sign-out, and guards the fields up to mu.
	// It is a channel so that waiting for it can be cancelled.
	flowLock chan struct{}
	// challenge has the parameters of the latest challenge. dpopOnly is set if that offered DPoP and not Bearer.
	challenge map[string]string
	dpopOnly  bool
	origin    origin
	// stored is the vault's entry as last read or written.
	stored string
	// triedEarly is the token whose renewal before expiry has been tried.
	triedEarly string

	// mu guards what follows. Every request changes nonces and lastProof; only the holder of flowLock changes the rest.
	mu           sync.Mutex
	nonces       map[nonceOwner]string
	lastProof    string
	lastExchange exchange
	grant        grant
	inMemory     bool
	// failure is the error of the latest renewal. Requests that were waiting for that renewal share it.
	failure *wire.AuthError
}

// origin says where the current token came from.
type origin int

const (
	fromVault origin = iota
	fromRefresh
	fromSignIn
)

var _ transport.Authorizer = (*Authorizer)(nil)

// New returns an authorizer. It touches neither the network nor the vault.
func New(config Config) *Authorizer {
	if config.Vault == nil {
		config.Vault = &vault.Vault{MemoryOnly: true}
	}
	a := &Authorizer{config: config, secrets: secret.NewSet(nil), guard: newGuard(config), flowLock: make(chan struct{}, 1)}
	a.learn(config.Client.Secret, config.Client.IDPSecret, config.Client.IDToken)
	return a
}

// Status never waits for a flow.
func (a *Authorizer) Status() Status {
	a.mu.Lock()
	defer a.mu.Unlock()
	g := a.grant
	return Status{
		SignedIn:   g.Tokens.Access != "",
		Issuer:     g.Issuer,
		ClientID:   g.Client.ID,
		Scope:      g.Tokens.Scope,
		Expires:    g.Tokens.Expires,
		CanRefresh: g.renewable(),
		InMemory:   a.inMemory && g.Tokens.Access != "",
		DPoP:       g.Tokens.Bound,
		IDPIssuer:  g.Provider.Issuer,
	}
}

// Token returns the token to send, or "". One that is about to expire is renewed first.
func (a *Authorizer) Token(ctx context.Context) string {
	if g := a.current(); g.Tokens.due() && g.renewable() {
		select {
		case a.flowLock <- struct{}{}:
			a.renewEarly(ctx)
			a.release()
		default: // a flow is under way, and may be waiting for the user
		}
	}
	return a.current().Tokens.Access
}

func (a *Authorizer) renewEarly(ctx context.Context) {
	a.load()
	if g := a.grant; g.Tokens.due() && g.renewable() && a.triedEarly != g.Tokens.Access {
		a.triedEarly = g.Tokens.Access
		_ = a.refresh(ctx) // the capture has the failure, and the old token may still be good
	}
}

// SignIn gets a new token, whether or not there is one.
func (a *Authorizer) SignIn(ctx context.Context) error {
	return a.runFlow(ctx, func() error {
		found, err := a.discover(ctx)
		if err != nil {
			return err
		}
		return a.signIn(ctx, found)
	})
}

// Refresh renews the token without the user.
func (a *Authorizer) Refresh(ctx context.Context) error {
	return a.runFlow(ctx, func() error {
		if !a.grant.renewable() {
			return needsSignIn(stepRefresh, errors.New("there is no refresh token"))
		}
		return a.refresh(ctx)
	})
}

// SignOut revokes the tokens. It removes them and the stored client even if revoking fails,
// and revokes them even if the keyring refuses to remove them.
func (a *Authorizer) SignOut(ctx context.Context) error {
	return a.runFlow(ctx, func() error {
		g := a.grant
		if g.Issuer == "" {
			g = a.decode(a.stored) // the stored grant may belong to another client
		}
		refusal := a.discard(grant{})
		a.forgetJWTs()
		if g.RevokeURL == "" || g.Tokens.Access == "" {
			return refusal
		}
		return cmp.Or(refusal, a.revoke(ctx, g))
	})
}

// runFlow waits for any other flow to end, reloads the vault's entry, and runs flow.
func (a *Authorizer) runFlow(ctx context.Context, flow func() error) error {
	select {
	case a.flowLock <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	defer a.release()
	a.load()
	return flow()
}

func (a *Authorizer) release() {
	a.guard.closeIdle()
	<-a.flowLock
}

func (a *Authorizer) current() grant {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.grant
}

func (a *Authorizer) learn(secrets ...string) {
	a.secrets.Add(secrets...)
	a.config.Secrets.Add(secrets...)
}
