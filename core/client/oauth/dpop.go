package oauth

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"mcploupe/internal/core/wire"
)

const (
	errorUseNonce = "use_dpop_nonce"
	errorBadProof = "invalid_dpop_proof"
	// maxNonces is the number of origins whose nonce is kept.
	maxNonces = 16
)

var _ wire.Prover = (*Authorizer)(nil)

// proofKey is a private P-256 key in base64url. It signs DPoP proofs.
type proofKey string

// publicKey is a JWK, with its members in the order that RFC 7638 hashes them.
type publicKey struct {
	Curve string `json:"crv"`
	Type  string `json:"kty"`
	X     string `json:"x"`
	Y     string `json:"y"`
}

type proofClaims struct {
	jwt.RegisteredClaims
	Method    string `json:"htm"`
	URL       string `json:"htu"`
	TokenHash string `json:"ath,omitzero"`
	Nonce     string `json:"nonce,omitzero"`
}

// nonceOwner keeps the nonces of an issuer and a server apart, even where they share an origin.
type nonceOwner struct {
	origin   string
	isIssuer bool
}

func newProofKey() (proofKey, error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return "", err
	}
	raw, err := private.Bytes()
	return proofKey(base64.RawURLEncoding.EncodeToString(raw)), err
}

func (k proofKey) parse() (*ecdsa.PrivateKey, publicKey, error) {
	raw, err := base64.RawURLEncoding.DecodeString(string(k))
	if err != nil {
		return nil, publicKey{}, err
	}
	private, err := ecdsa.ParseRawPrivateKey(elliptic.P256(), raw)
	if err != nil {
		return nil, publicKey{}, err
	}
	point, err := private.PublicKey.Bytes() // a marker byte, then X and Y
	if err != nil {
		return nil, publicKey{}, err
	}
	encode := base64.RawURLEncoding.EncodeToString
	return private, publicKey{Curve: "P-256", Type: "EC", X: encode(point[1:33]), Y: encode(point[33:])}, nil
}

func (k proofKey) thumbprint() string {
	_, public, _ := k.parse()       // a key is checked when it is loaded
	text, _ := json.Marshal(public) // cannot fail: it holds only strings
	return hash(string(text))
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// chooseKey returns the key to bind new tokens to. It keeps the current one for requests that are under way.
func (a *Authorizer) chooseKey(found discovery) (key proofKey, err error) {
	err = a.step(stepKey, func(s *step) (summary string, err error) {
		s.hint = "Sign in again."
		key = a.grant.Key
		if key == "" || a.grant.Issuer != found.issuer.Issuer {
			key, err = newProofKey()
		}
		a.learn(string(key))
		reason := "The server requires DPoP"
		if a.config.Client.DPoP {
			reason = "DPoP is turned on"
		}
		return reason + ". The ES256 key has the thumbprint " + key.thumbprint(), err
	})
	return key, err
}

// sign returns a proof for one request. An issuer's proof has no token.
func (a *Authorizer) sign(key proofKey, method string, address *url.URL, token string, owner nonceOwner) (string, error) {
	private, public, err := key.parse()
	if err != nil {
		return "", fmt.Errorf("cannot read the DPoP key: %w", err)
	}
	claims := proofClaims{
		RegisteredClaims: jwt.RegisteredClaims{ID: rand.Text(), IssuedAt: jwt.NewNumericDate(time.Now())},
		Method:           method,
		URL:              originOf(address) + cmp.Or(address.EscapedPath(), "/"),
	}
	if token != "" {
		claims.TokenHash = hash(token)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	claims.Nonce = a.nonces[owner]
	proof := jwt.NewWithClaims(jwt.SigningMethodES256, claims)
	proof.Header["typ"] = "dpop+jwt"
	proof.Header["jwk"] = public
	a.lastProof, err = proof.SignedString(private)
	return a.lastProof, err
}

// Prove returns a fresh DPoP proof for a request that carries the token, or "" for a Bearer token.
func (a *Authorizer) Prove(request *http.Request, token string) string {
	g := a.current()
	if !g.Tokens.Bound {
		return ""
	}
	address := *request.URL
	address.Host = cmp.Or(request.Host, address.Host)
	owner := nonceOwner{origin: originOf(request.URL)}
	proof, _ := a.sign(g.Key, request.Method, &address, token, owner) // a key is checked when it is loaded
	return proof
}

// KeepNonce notes the nonce in the server's response to a DPoP proof, and reports whether to retry with it.
func (a *Authorizer) KeepNonce(response *http.Response) (retry bool) {
	hasNonce := a.keepNonce(nonceOwner{origin: originOf(response.Request.URL)}, response.Header)
	if !hasNonce || response.StatusCode != http.StatusUnauthorized {
		return false
	}
	return challengesOf(response.Header)[schemeDPoP]["error"] == errorUseNonce
}

func (a *Authorizer) keepNonce(owner nonceOwner, header http.Header) (hasNonce bool) {
	nonce := header.Get("DPoP-Nonce")
	if nonce == "" {
		return false
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.nonces == nil || a.nonces[owner] == "" && len(a.nonces) >= maxNonces {
		a.nonces = map[nonceOwner]string{}
	}
	a.nonces[owner] = nonce
	return true
}

// requestToken posts to the token endpoint. With a key it adds a proof, and retries once if a nonce is asked for.
func (g grant) requestToken(ctx context.Context, s *step, form url.Values) (int, []byte, error) {
	if g.Key == "" {
		return g.post(ctx, s, g.TokenURL, form, "")
	}
	address, err := url.Parse(g.TokenURL)
	if err != nil {
		return 0, nil, fmt.Errorf("the token_endpoint %q is not a URL", g.TokenURL)
	}
	owner := nonceOwner{origin: originOf(address), isIssuer: true}
	for retried := false; ; retried = true {
		proof, err := s.sign(g.Key, http.MethodPost, address, "", owner)
		if err != nil {
			return 0, nil, err
		}
		s.learn(proof)
		status, body, err := g.post(ctx, s, g.TokenURL, form, proof)
		if err != nil {
			return 0, nil, err
		}
		hasNonce := s.keepNonce(owner, s.header)
		if retried || !hasNonce || refusedBy(status, body).Code != errorUseNonce {
			return status, body, nil
		}
	}
}

// checkBinding compares the type of a new token with what was asked for.
func (s *step) checkBinding(g grant, token issuedToken) error {
	switch {
	case token.bound && g.Key == "":
		s.hint = hintTurnOnDPoP
		return fmt.Errorf("the token is of the type %q, not Bearer", "DPoP")
	case !token.bound && g.Key != "":
		s.warn("A DPoP token was requested, but the issuer gave a Bearer token, which is not bound to the key.")
	}
	return nil
}

const (
	hintTurnOnDPoP = "Turn on DPoP in the OAuth options. On the command line, add --dpop."
	hintBadProof   = "Check this computer's clock, and that ES256 proofs are accepted for the URL that you connect to."
)

// proofRefused explains a refusal that a new token would not cure.
func (a *Authorizer) proofRefused() error {
	return a.step(stepUse, func(s *step) (string, error) {
		s.hint = hintBadProof
		if a.challenge["error"] == errorUseNonce {
			s.hint = "The server must send its nonce in a DPoP-Nonce header, and accept a proof that has it."
		}
		reason := cmp.Or(a.challenge["error_description"], a.challenge["error"])
		return "", fmt.Errorf("the server refuses the DPoP proof: %s", reason)
	})
}
