package oauth

import (
	"encoding/json"
	"errors"
	"time"

	"mcploupe/internal/base/vault"
)

const grantVersion = 1

// grant is what the vault keeps for a server. All of it belongs to one issuer.
type grant struct {
	Version   int      `json:"version"`
	Issuer    string   `json:"issuer"`
	Resource  string   `json:"resource"`
	TokenURL  string   `json:"tokenUrl"`
	RevokeURL string   `json:"revokeUrl,omitzero"`
	Client    identity `json:"client"`
	Tokens    tokens   `json:"tokens,omitzero"`
	// Key is set if tokens are requested with DPoP. A refresh needs the same key.
	Key      proofKey `json:"dpopKey,omitzero"`
	Provider provider `json:"provider,omitzero"`
}

// identity is a client as one issuer knows it.
type identity struct {
	ID      string `json:"id"`
	Secret  string `json:"secret,omitzero"`
	KeyFile string `json:"keyFile,omitzero"`
	// Method is how the client authenticates at the token endpoint.
	Method  string `json:"method"`
	Machine bool   `json:"machine,omitzero"`
	// Redirect and Scope are what a dynamic client was registered with.
	Redirect string `json:"redirect,omitzero"`
	Scope    string `json:"scope,omitzero"`
}

func (i identity) dynamic() bool { return i.Redirect != "" }

type tokens struct {
	Access  string `json:"access,omitzero"`
	Refresh string `json:"refresh,omitzero"`
	// Bound is set if Access needs a DPoP proof.
	Bound bool `json:"bound,omitzero"`
	// ID is the identity provider's ID token.
	ID string `json:"id,omitzero"`
	// Asked is the scope that was asked for, and Scope the one that was granted.
	Asked   string    `json:"asked,omitzero"`
	Scope   string    `json:"scope,omitzero"`
	Expires time.Time `json:"expires,omitzero"`
	// RenewAt is a little before Expires.
	RenewAt time.Time `json:"renewAt,omitzero"`
}

func (t tokens) due() bool { return !t.RenewAt.IsZero() && !time.Now().Before(t.RenewAt) }

func (g grant) renewable() bool {
	return g.Tokens.Refresh != "" || g.Tokens.ID != "" || g.Client.Machine && g.Tokens.Access != ""
}

// load reads the vault's entry again, since another process may have rotated the token.
func (a *Authorizer) load() {
	entry := a.config.Vault.Get(a.guard.server.String())
	if entry == a.stored {
		return
	}
	a.stored = entry
	a.origin = fromVault
	g := a.decode(entry)
	a.mu.Lock()
	defer a.mu.Unlock()
	if g, fits := a.config.Client.adopt(g); fits || entry == "" {
		a.grant = g
		a.inMemory = a.config.Vault.InMemory(a.guard.server.String())
	}
}

// decode treats an unreadable entry as empty. The next sign-in replaces it.
func (a *Authorizer) decode(entry string) grant {
	var g grant
	if err := json.Unmarshal([]byte(entry), &g); err != nil || g.Version != grantVersion {
		return grant{}
	}
	a.learn(g.Client.Secret, g.Tokens.Access, g.Tokens.Refresh, g.Tokens.ID, g.Provider.Client.Secret, string(g.Key))
	if _, _, err := g.Key.parse(); err != nil && (g.Key != "" || g.Tokens.Bound) {
		return grant{}
	}
	return g
}

// adopt returns the part of a stored grant that agrees with what the user asks for now.
func (c Client) adopt(g grant) (_ grant, fits bool) {
	if g.Issuer == "" || c.ID != "" && (c.ID != g.Client.ID || c.Machine != g.Client.Machine) {
		return grant{}, false
	}
	if c.ID != "" && c.Secret != "" {
		g.Client.Secret = c.Secret
	}
	sameProvider := sameIssuer(c.IDPIssuer, g.Provider.Issuer) && c.IDPClientID == g.Provider.Client.ID
	if sameProvider && c.IDPSecret != "" {
		g.Provider.Client.Secret = c.IDPSecret
	}
	otherUser := c.enterprise() && !sameProvider || c.IDToken != "" && c.IDToken != g.Tokens.ID
	if !covers(g.Tokens.Asked, c.Scope) || otherUser || c.DPoP && g.Key == "" {
		g.Tokens = tokens{}
	}
	return g, true
}

// discard saves a grant from which something was removed. A keyring that refuses is a failed step.
func (a *Authorizer) discard(g grant) error {
	refusal := a.save(g)
	if refusal == nil {
		return nil
	}
	return a.step(stepRemove, func(s *step) (string, error) {
		s.hint = "Unlock the keyring, and delete this server's mcploupe entry there."
		return "", refusal
	})
}

// save returns the keyring's refusal. The grant is used either way, and having no keyring is no error.
func (a *Authorizer) save(g grant) error {
	a.stored = ""
	if g.Issuer != "" {
		g.Version = grantVersion
		entry, _ := json.Marshal(g) // cannot fail: it holds only strings and valid times
		a.stored = string(entry)
	}
	err := a.config.Vault.Store(a.guard.server.String(), a.stored)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.grant = g
	a.inMemory = err != nil
	if errors.Is(err, vault.ErrNoKeyring) {
		return nil
	}
	return err
}
