package mcptest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/oauth2"
)

// OAuthOptions configure the issuer that Protect starts. The zero value registers any client.
type OAuthOptions struct {
	// CallScope is a scope that tools/call needs besides "read".
	CallScope string
	// Lifetime is that of an access token: an hour, unless set.
	Lifetime time.Duration
	// ClientID and ClientSecret are those of a client that is registered beforehand.
	ClientID, ClientSecret string
	NoRegistration         bool
	// DPoP makes both servers require proofs with a nonce.
	DPoP bool
	// IssuerPath, such as "/tenant", ends the issuer's URL.
	IssuerPath string
	// Metadata overrides parts of the issuer's metadata.
	Metadata map[string]json.RawMessage
	// Intercept sees each request to either server first, and reports whether it answered.
	Intercept func(w http.ResponseWriter, r *http.Request) bool
}

// Protected is an MCP endpoint and its issuer, which approves every sign-in at once.
type Protected struct {
	// URL is that of the MCP endpoint.
	URL, Issuer string

	options OAuthOptions
	mu      sync.Mutex
	clients map[string]string
	codes   map[string]url.Values
	access  map[string]accessToken
	// refresh has the scope of each refresh token that is still valid.
	refresh map[string]string
	secrets []string
	grants  []string
	// boundKey is the public key of the first DPoP proof.
	boundKey []byte
}

type accessToken struct {
	scope   string
	expires time.Time
}

// Protect serves handler on loopback, to those who have a token from an issuer on another port.
func Protect(t testing.TB, handler http.Handler, options OAuthOptions) *Protected {
	p := &Protected{
		options: options,
		clients: map[string]string{},
		codes:   map[string]url.Values{},
		access:  map[string]accessToken{},
		refresh: map[string]string{},
	}
	if options.ClientID != "" {
		p.clients[options.ClientID] = options.ClientSecret
	}
	if options.ClientSecret != "" {
		p.secrets = append(p.secrets, options.ClientSecret)
	}
	serve := func(mux *http.ServeMux) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if options.Intercept == nil || !options.Intercept(w, r) {
				mux.ServeHTTP(w, r)
			}
		}))
		t.Cleanup(func() {
			server.CloseClientConnections()
			server.Close()
		})
		return server.URL
	}
	resource := http.NewServeMux()
	issuer := http.NewServeMux()
	origin := serve(resource)
	p.URL = origin + "/mcp"
	p.Issuer = serve(issuer) + options.IssuerPath
	const metadataPath = "/.well-known/oauth-protected-resource/mcp"
	guarded := p.guard(handler, origin+metadataPath)
	if options.DPoP {
		guarded = p.requireDPoP(guarded)
	}
	resource.Handle("/mcp", guarded)
	resource.HandleFunc(metadataPath, func(w http.ResponseWriter, _ *http.Request) {
		answerJSON(w, http.StatusOK, `{"resource":%q,"authorization_servers":[%q],"scopes_supported":["read"]}`, p.URL, p.Issuer)
	})
	issuer.HandleFunc("/.well-known/oauth-authorization-server"+options.IssuerPath, p.ServeMetadata)
	endpoints := map[string]http.HandlerFunc{
		"/register": p.register, "/authorize": p.authorize, "/token": p.token, "/revoke": p.revoke,
	}
	for path, endpoint := range endpoints {
		issuer.HandleFunc(options.IssuerPath+path, func(w http.ResponseWriter, r *http.Request) {
			p.mu.Lock()
			defer p.mu.Unlock()
			endpoint(w, r)
		})
	}
	return p
}

// Browse does what a browser would with a sign-in URL.
func Browse(ctx context.Context, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if page, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
		return fmt.Errorf("the browser shows %s: %s", response.Status, page)
	}
	return nil
}

// Expire ends every access token.
func (p *Protected) Expire() {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.access)
}

// Revoke ends every access token and refresh token.
func (p *Protected) Revoke() {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.access)
	clear(p.refresh)
}

// Secrets lists every token, code, verifier and client secret so far.
func (p *Protected) Secrets() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.secrets)
}

// Grants names the grant of each token that was issued, as in "authorization_code refresh_token".
func (p *Protected) Grants() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return strings.Join(p.grants, " ")
}

// ServeMetadata answers with the issuer's metadata.
func (p *Protected) ServeMetadata(w http.ResponseWriter, _ *http.Request) {
	metadata := map[string]json.RawMessage{
		"issuer":                                json.RawMessage(strconv.Quote(p.Issuer)),
		"response_types_supported":              json.RawMessage(`["code"]`),
		"code_challenge_methods_supported":      json.RawMessage(`["S256"]`),
		"token_endpoint_auth_methods_supported": json.RawMessage(`["client_secret_basic","client_secret_post"]`),

		"authorization_response_iss_parameter_supported": json.RawMessage(`true`),
	}
	endpoints := map[string]string{
		"authorization": "/authorize", "token": "/token", "registration": "/register", "revocation": "/revoke",
	}
	for name, path := range endpoints {
		metadata[name+"_endpoint"] = json.RawMessage(strconv.Quote(p.Issuer + path))
	}
	if p.options.NoRegistration {
		delete(metadata, "registration_endpoint")
	}
	maps.Copy(metadata, p.options.Metadata)
	answerJSON(w, http.StatusOK, "%s", Must(json.Marshal(metadata)))
}

func (p *Protected) guard(handler http.Handler, metadata string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		var message struct{ Method string }
		_ = json.Unmarshal(body, &message)
		p.mu.Lock()
		token := p.access[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
		p.mu.Unlock()
		switch needed := p.options.CallScope; {
		case time.Now().After(token.expires):
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer resource_metadata=%q`, metadata))
			w.WriteHeader(http.StatusUnauthorized)
		case message.Method == "tools/call" && needed != "" && !slices.Contains(strings.Fields(token.scope), needed):
			challenge := fmt.Sprintf(`Bearer error="insufficient_scope", scope=%q, resource_metadata=%q`, needed, metadata)
			w.Header().Set("WWW-Authenticate", challenge)
			w.WriteHeader(http.StatusForbidden)
		default:
			handler.ServeHTTP(w, r)
		}
	}
}

func (p *Protected) newSecret(kind string) string {
	secret := kind + "-" + rand.Text()
	p.secrets = append(p.secrets, secret)
	return secret
}

func (p *Protected) register(w http.ResponseWriter, _ *http.Request) {
	id := "client-" + strconv.Itoa(len(p.clients)+1)
	p.clients[id] = p.newSecret("secret")
	answerJSON(w, http.StatusCreated, `{"client_id":%q,"client_secret":%q}`, id, p.clients[id])
}

func (p *Protected) authorize(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	_, known := p.clients[query.Get("client_id")]
	if !known || query.Get("resource") != p.URL || query.Get("code_challenge_method") != "S256" {
		http.Error(w, "wrong client_id, resource or code_challenge_method", http.StatusBadRequest)
		return
	}
	code := p.newSecret("code")
	p.codes[code] = query
	answer := url.Values{"code": {code}, "state": {query.Get("state")}, "iss": {p.Issuer}}
	http.Redirect(w, r, query.Get("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
}

func (p *Protected) knowsClient(w http.ResponseWriter, r *http.Request) bool {
	id := r.FormValue("client_id")
	secret := r.FormValue("client_secret")
	if user, password, ok := r.BasicAuth(); ok {
		id = Must(url.QueryUnescape(user))
		secret = Must(url.QueryUnescape(password))
	}
	if want, known := p.clients[id]; !known || secret != want {
		answerJSON(w, http.StatusUnauthorized, `{"error":"invalid_client"}`)
		return false
	}
	return true
}

func (p *Protected) token(w http.ResponseWriter, r *http.Request) {
	if !p.knowsClient(w, r) {
		return
	}
	tokenType := "Bearer"
	if p.options.DPoP {
		tokenType = "DPoP"
		if err := p.checkProof(w, r, ""); err != nil {
			answerJSON(w, http.StatusBadRequest, `{"error":%q}`, err)
			return
		}
	}
	grant := r.FormValue("grant_type")
	scope := r.FormValue("scope")
	good := false
	switch grant {
	case "authorization_code":
		asked := p.codes[r.FormValue("code")]
		verifier := r.FormValue("code_verifier")
		delete(p.codes, r.FormValue("code"))
		p.secrets = append(p.secrets, verifier)
		scope = asked.Get("scope")
		good = asked.Get("code_challenge") == oauth2.S256ChallengeFromVerifier(verifier) &&
			asked.Get("redirect_uri") == r.FormValue("redirect_uri")
	case "refresh_token":
		scope, good = p.refresh[r.FormValue("refresh_token")]
		delete(p.refresh, r.FormValue("refresh_token"))
	case "client_credentials":
		good = true
	case JWTBearer:
		good = verifyFor(r.FormValue("assertion"), p.Issuer)
	}
	if !good || r.FormValue("resource") != p.URL {
		answerJSON(w, http.StatusBadRequest, `{"error":"invalid_grant"}`)
		return
	}
	lifetime := cmp.Or(p.options.Lifetime, time.Hour)
	access := p.newSecret("access")
	refresh := ""
	p.access[access] = accessToken{scope, time.Now().Add(lifetime)}
	if grant != "client_credentials" && grant != JWTBearer {
		refresh = p.newSecret("refresh")
		p.refresh[refresh] = scope
	}
	p.grants = append(p.grants, grant)
	answerJSON(w, http.StatusOK, `{"token_type":%q,"access_token":%q,"refresh_token":%q,"expires_in":%d,"scope":%q}`,
		tokenType, access, refresh, lifetime/time.Second, scope)
}

func (p *Protected) revoke(w http.ResponseWriter, r *http.Request) {
	if p.knowsClient(w, r) {
		delete(p.access, r.FormValue("token"))
		delete(p.refresh, r.FormValue("token"))
	}
}

func answerJSON(w http.ResponseWriter, status int, format string, values ...any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, format, values...)
}
