package mcptest

import (
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/oauth2"
)

// JWTBearer is the grant that takes an ID-JAG.
const JWTBearer = "urn:ietf:params:oauth:grant-type:jwt-bearer"

// The client that a Provider knows.
const (
	ProviderClient = "loupe-at-idp"
	ProviderSecret = "secret-at-the-idp"
)

// Provider is an enterprise identity provider, which approves every sign-in at once.
type Provider struct {
	Issuer string
	// IssuedType is the issued_token_type of an exchange, and Nonce is put before the one in an ID token.
	IssuedType, Nonce string

	protected *Protected
	asked     atomic.Pointer[url.Values]
}

// NewProvider starts an identity provider that the issuer trusts.
func (p *Protected) NewProvider(t testing.TB) *Provider {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	idp := &Provider{Issuer: server.URL, IssuedType: "urn:ietf:params:oauth:token-type:id-jag", protected: p}
	mux.HandleFunc("/.well-known/openid-configuration", func(w http.ResponseWriter, _ *http.Request) {
		answerJSON(w, http.StatusOK, `{"issuer":%q,"authorization_endpoint":%q,"token_endpoint":%q,`+
			`"code_challenge_methods_supported":["S256"]}`, idp.Issuer, idp.Issuer+"/authorize", idp.Issuer+"/token")
	})
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		idp.asked.Store(&query)
		answer := url.Values{"code": {rand.Text()}, "state": {query.Get("state")}}
		http.Redirect(w, r, query.Get("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
	})
	mux.HandleFunc("/token", idp.token)
	return idp
}

// Sign returns a JWT of the provider's, which lasts an hour unless the claims have an exp.
func (idp *Provider) Sign(claims jwt.MapClaims) string {
	claims["iss"] = idp.Issuer
	claims["jti"] = rand.Text()
	if claims["exp"] == nil {
		claims["exp"] = time.Now().Add(time.Hour).Unix()
	}
	token := Must(jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(ProviderSecret)))
	idp.protected.mu.Lock()
	defer idp.protected.mu.Unlock()
	idp.protected.secrets = append(idp.protected.secrets, token)
	return token
}

func verifyFor(token, audience string) bool {
	key := func(*jwt.Token) (any, error) { return []byte(ProviderSecret), nil }
	_, err := jwt.Parse(token, key, jwt.WithAudience(audience))
	return err == nil
}

func (idp *Provider) token(w http.ResponseWriter, r *http.Request) {
	id, secret, _ := r.BasicAuth()
	asked := idp.asked.Load()
	switch {
	case id != ProviderClient || secret != ProviderSecret:
		answerJSON(w, http.StatusUnauthorized, `{"error":"invalid_client"}`)
	case asked != nil && asked.Get("code_challenge") == oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")):
		claims := jwt.MapClaims{"sub": "ada", "aud": id, "nonce": idp.Nonce + asked.Get("nonce")}
		answerJSON(w, http.StatusOK, `{"id_token":%q}`, idp.Sign(claims))
	case verifyFor(r.FormValue("subject_token"), id):
		claims := jwt.MapClaims{"sub": "ada", "aud": r.FormValue("audience"), "resource": r.FormValue("resource")}
		answerJSON(w, http.StatusOK, `{"access_token":%q,"issued_token_type":%q,"token_type":"N_A"}`, idp.Sign(claims), idp.IssuedType)
	default:
		answerJSON(w, http.StatusBadRequest, `{"error":"invalid_grant"}`)
	}
}
