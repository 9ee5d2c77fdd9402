package oauth

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/zalando/go-keyring"

	"mcploupe/core/capture"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/base/vault"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

func TestEveryStepIsRecordedWithoutItsSecrets(t *testing.T) {
	p := protect(t, mcptest.OAuthOptions{IssuerPath: "/tenant"})
	a, store := newFor(p, Client{}), mcptest.NewCapture(t)
	a.config.Capture, a.config.Secrets = store, secret.NewSet(nil)
	must(t, call(a, "ping"))
	must(t, a.Refresh(t.Context()))
	token := a.Token(t.Context())
	must(t, a.SignOut(t.Context()))

	var steps []string
	for pair := range slices.Chunk(mcptest.Records(t, store, capture.KindAuth), 2) {
		steps = append(steps, pair[0].Method)
		mcptest.Equal(t, "exchange", pair[1].Exchange, pair[0].Seq)
		mcptest.Equal(t, "outcome", pair[1].Outcome, capture.OutcomeOK)
	}
	if want := []string{stepResource, stepIssuer, stepClient, stepApprove, stepExchange, stepRefresh, stepRevoke}; !slices.Equal(steps, want) {
		t.Errorf("got the steps %q", steps)
	}
	file := string(mcptest.Must(os.ReadFile(store.Path())))
	mcptest.Contains(t, file, "code_verifier=[masked]", "client_secret=[masked]", `"masked":true`)
	for _, issued := range p.Secrets() {
		if strings.Contains(file, issued) || a.config.Secrets.Text(issued) != secret.Mask {
			t.Errorf("%s is not masked", issued)
		}
	}
	mcptest.Equal(t, "status", a.Status(), Status{})
	mcptest.Equal(t, "vault", new(vault.Vault).Get(p.URL), "")
	a.grant.Tokens.Access, a.config.Visit = token, nil
	failsAt(t, call(a, "ping"), stepApprove) // the token was revoked
}

func TestProcessesShareRotatingTokens(t *testing.T) {
	p := protect(t, mcptest.OAuthOptions{})
	first, second := newFor(p, Client{RedirectURL: "http://" + mcptest.FreeAddress(t) + "/back"}), newFor(p, Client{})
	second.config.Visit = nil
	if !failsAt(t, call(second, "ping"), stepApprove).NeedsSignIn {
		t.Error("NeedsSignIn is not set")
	}
	must(t, call(first, "ping"))
	mcptest.Equal(t, "token before a refusal", second.Token(t.Context()), "")
	must(t, call(second, "ping"))
	for _, a := range []*Authorizer{second, first} {
		p.Expire()
		must(t, call(a, "ping"))
	}
	second.grant.Tokens.RenewAt = time.Now()
	first.grant.Tokens.RenewAt = time.Now()
	mcptest.Equal(t, "token renewed early", first.Token(t.Context()), second.Token(t.Context()))
	p.Revoke()
	must(t, call(first, "ping"))
	mcptest.Equal(t, "grants", p.Grants(), "authorization_code refresh_token refresh_token refresh_token authorization_code")
	mcptest.Equal(t, "client", first.Status().ClientID, "client-1")
}

func TestConcurrentRefusalsShareOneRenewalWithNoKeyring(t *testing.T) {
	p := protect(t, mcptest.OAuthOptions{})
	keyring.MockInitWithError(errors.New("no keyring"))
	a := newFor(p, Client{})
	a.config.Visit = func(ctx context.Context, address string) error {
		mcptest.Equal(t, "signed in during the flow", a.Status().SignedIn, false)
		return mcptest.Browse(ctx, address)
	}
	for range 2 {
		var calls sync.WaitGroup
		for range 8 {
			calls.Go(func() { mcptest.Equal(t, "error", call(a, "ping"), nil) })
		}
		calls.Wait()
		p.Expire()
	}
	mcptest.Equal(t, "grants", p.Grants(), "authorization_code refresh_token")
	mcptest.Equal(t, "in memory", a.Status().InMemory, true)
}

func TestScopes(t *testing.T) {
	p := protect(t, mcptest.OAuthOptions{CallScope: "write", Metadata: metadata("scopes_supported", `["offline_access"]`)})
	a := newFor(p, Client{})
	must(t, call(a, "tools/call"))
	mcptest.Equal(t, "after a step-up", a.Status().Scope, "write read offline_access")
	a = newFor(p, Client{Scope: "admin"})
	must(t, call(a, "ping"))
	mcptest.Equal(t, "given", a.Status().Scope, "admin offline_access")
}

func TestFailuresNameTheirStep(t *testing.T) {
	type options = mcptest.OAuthOptions
	var rounds atomic.Int32
	for name, c := range map[string]struct {
		options    options
		client     Client
		step, text string
	}{
		"other resource":  {options{Intercept: answering("protected-resource", 200, `{"resource":"http://HOST/m"}`)}, Client{}, stepResource, "is for the resource"},
		"no issuer":       {options{Intercept: answering("protected-resource", 200, `{"resource":"http://HOST"}`)}, Client{}, stepResource, "names no issuer"},
		"huge":            {options{Intercept: answering("protected-resource", 200, strings.Repeat(" ", maxBody+1))}, Client{}, stepResource, "larger than"},
		"other issuer":    {options{Metadata: metadata("issuer", `"https://other.example"`)}, Client{}, stepIssuer, "names another"},
		"no PKCE":         {options{Metadata: metadata("code_challenge_methods_supported", `["plain"]`)}, Client{}, stepIssuer, "S256"},
		"no web address":  {options{Metadata: metadata("authorization_endpoint", `"file:///x"`)}, Client{}, stepIssuer, "not an http"},
		"no registration": {options{NoRegistration: true}, Client{}, stepClient, "by hand"},
		"far redirect":    {options{}, Client{RedirectURL: "https://app.example/"}, stepClient, "loopback"},
		"no secret":       {options{}, Client{ID: "me", Machine: true}, stepClient, "a secret or a key"},
		"no key":          {options{}, Client{ID: "me", KeyFile: "testdata/grant-v1.json", Machine: true}, stepMachine, "private key in PEM"},
		"wrong secret":    {options{ClientID: "me", ClientSecret: "right"}, Client{ID: "me", Secret: "wrong"}, stepExchange, "invalid_client"},
		"redirected":      {options{Intercept: answering("/token", 307, "", "Location", "/elsewhere")}, Client{}, stepExchange, "307"},
		"always refused":  {options{Intercept: answering("^/mcp", 401, "", "WWW-Authenticate", "Bearer")}, Client{}, stepUse, "just given"},
		"same scope":      {options{Intercept: answering("^/mcp", 403, "", "WWW-Authenticate", `Bearer error="insufficient_scope", scope="x"`)}, Client{}, stepUse, "still wants"},
		"ever more scope": {options{Intercept: func(w http.ResponseWriter, r *http.Request) bool {
			return answering("^/mcp", 403, "", "WWW-Authenticate", fmt.Sprintf(`Bearer error="insufficient_scope", scope="s%d"`, rounds.Add(1)))(w, r)
		}}, Client{}, stepUse, "after 4 tokens"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newFor(protect(t, c.options), c.client)
			a.config.Capture = mcptest.NewCapture(t)
			failure := failsAt(t, call(a, "ping"), c.step, c.text)
			records := mcptest.Records(t, a.config.Capture, capture.KindAuth)
			mcptest.Equal(t, "exchange", failure.Exchange, records[len(records)-1].Exchange)
			mcptest.Equal(t, "outcome", records[len(records)-1].Outcome, capture.OutcomeFailed)
		})
	}
}

func TestTheRedirectIsChecked(t *testing.T) {
	p := protect(t, mcptest.OAuthOptions{})
	for query, want := range map[string]string{
		"state=STATE&code=c": "has no iss", "state=STATE&code=c&iss=ISSUER/": "names the issuer", "state=STATE&iss=ISSUER": "no code",
		"state=STATE&iss=ISSUER&error=access_denied": "access_denied", "state=old&iss=ISSUER&code=c": "state differs",
	} {
		a := newFor(p, Client{})
		a.config.Visit = func(ctx context.Context, address string) error {
			asked := mcptest.Must(url.Parse(address)).Query()
			return mcptest.Browse(ctx, asked.Get("redirect_uri")+"?"+strings.NewReplacer("STATE", asked.Get("state"), "ISSUER", p.Issuer).Replace(query))
		}
		failsAt(t, a.SignIn(t.Context()), stepApprove, want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	a := newFor(p, Client{})
	a.config.Visit = func(context.Context, string) error { cancel(); return nil }
	mcptest.Equal(t, "cancelled", errors.Is(a.SignIn(ctx), context.Canceled), true)
	mcptest.Equal(t, "grants", p.Grants(), "")
}

func TestATakenPort(t *testing.T) {
	if taken, err := net.Listen("tcp", "127.0.0.1:7392"); err == nil {
		defer func() { _ = taken.Close() }()
	} else {
		t.Skip("another program has the port, and may let go of it")
	}
	p := protect(t, mcptest.OAuthOptions{ClientID: "me"})
	failsAt(t, New(Config{Server: p.URL, Client: Client{ID: "me"}, Visit: mcptest.Browse}).SignIn(t.Context()), stepClient, "7392")
	must(t, New(Config{Server: p.URL, Visit: mcptest.Browse}).SignIn(t.Context()))
}

func TestKindsOfClient(t *testing.T) {
	const document = "https://app.example/client.json"
	for name, c := range map[string]struct {
		client   Client
		metadata map[string]json.RawMessage
		basic    bool
		grants   string
	}{
		"public":   {Client{ID: "me"}, nil, false, "authorization_code refresh_token"},
		"basic":    {Client{ID: "me", Secret: "a b:+"}, nil, true, "authorization_code refresh_token"},
		"post":     {Client{ID: "me", Secret: "a b:+"}, metadata("token_endpoint_auth_methods_supported", `["client_secret_post"]`), false, "authorization_code refresh_token"},
		"document": {Client{MetadataURL: document}, metadata("client_id_metadata_document_supported", `true`), false, "authorization_code refresh_token"},
		"machine":  {Client{ID: "me", Secret: "a b:+", Machine: true}, nil, true, "client_credentials client_credentials"},
	} {
		t.Run(name, func(t *testing.T) {
			p := protect(t, mcptest.OAuthOptions{
				ClientID: cmp.Or(c.client.ID, document), ClientSecret: c.client.Secret, NoRegistration: true, Metadata: c.metadata,
				Intercept: func(_ http.ResponseWriter, r *http.Request) bool {
					if _, _, basic := r.BasicAuth(); r.URL.Path == "/token" {
						mcptest.Equal(t, "basic", basic, c.basic)
					}
					return false
				},
			})
			must(t, call(newFor(p, c.client), "ping"))
			p.Expire()
			must(t, call(newFor(p, c.client), "ping"))
			mcptest.Equal(t, "grants", p.Grants(), c.grants)
		})
	}
}

func TestPrivateKeyJWT(t *testing.T) {
	key := mcptest.Must(ecdsa.GenerateKey(elliptic.P384(), rand.Reader))
	block := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: mcptest.Must(x509.MarshalPKCS8PrivateKey(key))})
	file := mcptest.WriteFile(t, filepath.Join(t.TempDir(), "key.pem"), "\ufeff"+strings.ReplaceAll(string(block), "\n", "\r\n"))
	p := protect(t, mcptest.OAuthOptions{ClientID: "me", Intercept: func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/token" {
			_, err := jwt.Parse(r.FormValue("client_assertion"), func(*jwt.Token) (any, error) { return key.Public(), nil },
				jwt.WithAudience("http://"+r.Host), jwt.WithIssuer("me"), jwt.WithSubject("me"), jwt.WithExpirationRequired())
			mcptest.Equal(t, "assertion's fault", err, nil)
		}
		return false
	}})
	must(t, call(newFor(p, Client{ID: "me", KeyFile: file, Machine: true}), "ping"))
}

func TestAKeyFilePastTheLimitIsRefused(t *testing.T) {
	file := mcptest.WriteFile(t, filepath.Join(t.TempDir(), "key.pem"), strings.Repeat(" ", maxBody+1))
	p := protect(t, mcptest.OAuthOptions{ClientID: "me"})
	failsAt(t, call(newFor(p, Client{ID: "me", KeyFile: file, Machine: true}), "ping"), stepMachine, "limit of 1 MiB")
}

func TestCredentialsStayWithTheirIssuer(t *testing.T) {
	for _, client := range []Client{{}, {ID: "me", Secret: "my-secret"}} {
		var moved atomic.Bool
		var p *mcptest.Protected
		other := protect(t, mcptest.OAuthOptions{NoRegistration: true, Intercept: func(_ http.ResponseWriter, r *http.Request) bool {
			mcptest.Contains(t, r.URL.Path, "/.well-known/")
			return false
		}})
		p = protect(t, mcptest.OAuthOptions{ClientID: client.ID, ClientSecret: client.Secret, Intercept: func(w http.ResponseWriter, r *http.Request) bool {
			return moved.Load() && answering("protected-resource", 200, `{"resource":"http://HOST/mcp","authorization_servers":["`+other.Issuer+`"]}`)(w, r)
		}})
		must(t, call(newFor(p, client), "ping"))
		moved.Store(true)
		p.Expire()
		failsAt(t, call(newFor(p, client), "ping"), stepClient, other.Issuer)
	}
}

func TestWellKnownPlacesAreTriedInOrder(t *testing.T) {
	const resource, oauth, openID = "/.well-known/oauth-protected-resource", "/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"
	for _, c := range []struct {
		documents map[string]string
		want      []string
	}{
		{nil, []string{resource + "/mcp", resource, oauth, openID, "/register"}},
		{map[string]string{
			resource:      `{"resource":"http://HOST","authorization_servers":["http://HOST/t"]}`,
			oauth + "/t":  "<html>",
			"/t" + openID: `{"issuer":"http://HOST/t","token_endpoint":"x","authorization_endpoint":"http://HOST/a","registration_endpoint":"http://HOST/r","code_challenge_methods_supported":["S256"]}`,
		}, []string{resource + "/mcp", resource, oauth + "/t", openID + "/t", "/t" + openID, "/r"}},
	} {
		paths := make(chan string, 16)
		p := protect(t, mcptest.OAuthOptions{Intercept: func(w http.ResponseWriter, r *http.Request) bool {
			paths <- r.URL.Path
			if c.documents[r.URL.Path] != "" {
				return answering("/", 200, c.documents[r.URL.Path])(w, r)
			}
			return answering("/", 404, "")(w, r)
		}})
		failsAt(t, newFor(p, Client{}).SignIn(t.Context()), stepClient, "404")
		mcptest.Equal(t, "requests", len(paths), len(c.want))
		for _, want := range c.want[:min(len(paths), len(c.want))] {
			mcptest.Equal(t, "path", <-paths, want)
		}
	}
}

func TestOtherRefusalsStartNothing(t *testing.T) {
	a := New(Config{})
	for challenge, status := range map[string]int{`Basic realm="Bearer"`: 401, `Bearer error="invalid_token"`: 403} {
		again, err := a.Renew(t.Context(), &wire.StatusError{Status: status, Token: "t", Header: http.Header{"Www-Authenticate": {challenge}}}, 1)
		if again || err != nil {
			t.Errorf("%s: got %t, %v", challenge, again, err)
		}
	}
}

func TestVersion1IsRead(t *testing.T) {
	a := New(Config{Server: "https://server.example/mcp"})
	a.config.Vault.Set(a.config.Server, string(mcptest.Must(os.ReadFile("testdata/grant-v1.json"))))
	a.load()
	mcptest.Equal(t, "token", a.Token(t.Context()), "sample-access")
	mcptest.Equal(t, "status", a.Status(), Status{
		SignedIn: true, Issuer: "https://issuer.example", ClientID: "client-1", Scope: "read",
		Expires: time.Date(2999, 1, 1, 1, 0, 0, 0, time.UTC), CanRefresh: true, InMemory: true,
	})
}

func TestMask(t *testing.T) {
	for text, want := range map[string]string{
		`{"id_token" : "a\"b", "token_type":"Bearer"}`: `{"id_token" : "[masked]", "token_type":"Bearer"}`,
		"access_token=a&scope=x&client_assertion=b":    "access_token=[masked]&scope=x&client_assertion=[masked]",
		"/callback?code=c&code_challenge=d":            "/callback?code=[masked]&code_challenge=d",
	} {
		mcptest.Equal(t, "masked", New(Config{}).mask(text), want)
	}
}
