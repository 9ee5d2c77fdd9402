package oauth

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/zalando/go-keyring"

	"mcploupe/core/capture"
	"mcploupe/core/check"
	"mcploupe/internal/dev/mcptest"
)

// deviations returns what check reports of a sign-in.
func deviations(t *testing.T, store *capture.Store) (messages string) {
	var checker check.Checker
	checker.Read(t.Context(), store)
	for _, finding := range checker.Findings() {
		mcptest.Equal(t, "rule", finding.Rule, "oauth-deviation")
		messages += finding.Message
	}
	return messages
}

func TestResourceMetadataThatDeviates(t *testing.T) {
	for _, c := range []struct{ resource, issuer, warning, step, refusal string }{
		{resource: `"http://HOST/mcp"`},
		{resource: `"http://HOST/mcp"`, issuer: "/", warning: "differ by a trailing slash"},
		{resource: `["https://other.example","http://HOST/mcp"]`, warning: "resource is an array"},
		{resource: `["https://other.example"]`, step: stepResource, refusal: "is for the resource"},
		{resource: `7`, step: stepResource, refusal: "is for the resource"},
		{resource: `"http://HOST/mcp"`, issuer: "/?tenant=a", step: stepIssuer, refusal: "names another"},
	} {
		var p *mcptest.Protected
		p = protect(t, mcptest.OAuthOptions{Intercept: func(w http.ResponseWriter, r *http.Request) bool {
			document := `{"resource":` + c.resource + `,"authorization_servers":["` + p.Issuer + c.issuer + `"]}`
			return answering("protected-resource", 200, document)(w, r)
		}})
		a := newFor(p, Client{})
		a.config.Capture = mcptest.NewCapture(t)
		if c.refusal != "" {
			failsAt(t, call(a, "ping"), c.step, c.refusal)
			continue
		}
		must(t, call(a, "ping"))
		p.Expire()
		must(t, call(a, "ping"))
		mcptest.Equal(t, "grants", p.Grants(), "authorization_code refresh_token")
		found := deviations(t, a.config.Capture)
		mcptest.Contains(t, found, c.warning)
		mcptest.Equal(t, "silent", found == "", c.warning == "")
	}
}

func TestAnIssuerThatDoesNotListPKCE(t *testing.T) {
	const methods = "code_challenge_methods_supported"
	a := newFor(protect(t, mcptest.OAuthOptions{Metadata: metadata(methods, "null")}), Client{})
	a.config.Capture = mcptest.NewCapture(t)
	must(t, call(a, "ping")) // the issuer insists on S256
	mcptest.Contains(t, deviations(t, a.config.Capture), methods)

	a = newFor(protect(t, mcptest.OAuthOptions{Metadata: metadata(methods, "[]")}), Client{})
	failsAt(t, call(a, "ping"), stepIssuer, "S256")
}

func TestTokenResponsesThatDeviate(t *testing.T) {
	for _, c := range []struct{ mediaType, body, warning string }{
		{"application/json", `{"access_token":"the-token","expires_in":3600.0}`, "not written as an integer"},
		{"application/json", `{"access_token":"the-token","expires_in":"3600","token_type":"bearer"}`, "not written as an integer"},
		{"text/plain", `{"access_token":"the-token","expires_in":3600}`, "application/json"},
		{"application/x-www-form-urlencoded", `access_token=the-token&expires_in=3600`, "application/json"},
	} {
		p := protect(t, mcptest.OAuthOptions{Intercept: answering("/token", 200, c.body, "Content-Type", c.mediaType)})
		a := newFor(p, Client{})
		a.config.Capture = mcptest.NewCapture(t)
		must(t, a.SignIn(t.Context()))
		mcptest.Equal(t, "token", a.Token(t.Context()), "the-token")
		mcptest.Equal(t, "lifetime", time.Until(a.Status().Expires).Round(10*time.Minute), time.Hour)
		mcptest.Contains(t, deviations(t, a.config.Capture), c.warning)
	}
	for body, want := range map[string]string{
		`<html>`: "has no access_token", `{"error":"bad_code"}`: "bad_code", `{"access_token":"the-token","token_type":"DPoP"}`: "not Bearer",
	} {
		p := protect(t, mcptest.OAuthOptions{Intercept: answering("/token", 200, body)})
		failsAt(t, newFor(p, Client{}).SignIn(t.Context()), stepExchange, want)
	}
}

func TestTheClientIDIsAlwaysInTheBody(t *testing.T) {
	for _, client := range []Client{{}, {ID: "me", Secret: "my-secret"}} {
		p := protect(t, mcptest.OAuthOptions{ClientID: client.ID, ClientSecret: client.Secret, Intercept: func(_ http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == "/token" {
				mcptest.Equal(t, "has a client_id", r.FormValue("client_id") != "", true)
				mcptest.Equal(t, "has a client_secret", r.FormValue("client_secret") != "", client.ID == "")
			}
			return false
		}})
		must(t, call(newFor(p, client), "ping"))
	}
}

func TestOfflineAccessAsksForConsent(t *testing.T) {
	for scopes, want := range map[string]string{`["openid","offline_access"]`: "consent", `["openid"]`: ""} {
		a := newFor(protect(t, mcptest.OAuthOptions{Metadata: metadata("scopes_supported", scopes)}), Client{})
		a.config.Visit = func(ctx context.Context, address string) error {
			mcptest.Equal(t, "prompt", mcptest.Must(url.Parse(address)).Query().Get("prompt"), want)
			return mcptest.Browse(ctx, address)
		}
		must(t, call(a, "ping"))
	}
}

func TestAKeyringThatRefusesIsReported(t *testing.T) {
	p := protect(t, mcptest.OAuthOptions{})
	a := newFor(p, Client{})
	a.config.Capture = mcptest.NewCapture(t)
	must(t, call(a, "ping"))
	keyring.MockInitWithError(errors.New("denied"))
	must(t, a.SignIn(t.Context()))
	steps := mcptest.Records(t, a.config.Capture, capture.KindAuth)
	mcptest.Contains(t, steps[len(steps)-1].Note, "refused to store")
	failsAt(t, a.SignOut(t.Context()), stepRemove, "refused to delete", "denied")
	steps = mcptest.Records(t, a.config.Capture, capture.KindAuth)
	mcptest.Equal(t, "the last step", steps[len(steps)-1].Method, stepRevoke)
	must(t, newFor(p, Client{}).SignOut(t.Context())) // as with no keyring
}
