package oauth

import (
	"testing"

	"github.com/golang-jwt/jwt/v5"

	"mcploupe/internal/dev/mcptest"
)

func protectWithProvider(t *testing.T) (*mcptest.Protected, *mcptest.Provider, Client) {
	p := protect(t, mcptest.OAuthOptions{ClientID: "loupe", ClientSecret: "the-client-secret"})
	idp := p.NewProvider(t)
	return p, idp, Client{
		ID: "loupe", Secret: "the-client-secret",
		IDPIssuer: idp.Issuer, IDPClientID: mcptest.ProviderClient, IDPSecret: mcptest.ProviderSecret,
	}
}

func TestEnterpriseSignInRenewsWithoutTheUser(t *testing.T) {
	p, _, client := protectWithProvider(t)
	must(t, call(newFor(p, client), "ping"))
	p.Expire()
	restarted := newFor(p, client)
	restarted.config.Visit = nil
	must(t, call(restarted, "ping"))
	mcptest.Equal(t, "grants", p.Grants(), mcptest.JWTBearer+" "+mcptest.JWTBearer)
	mcptest.Equal(t, "JWTs", len(restarted.JWTs()), 2)
	must(t, restarted.SignOut(t.Context()))
	mcptest.Equal(t, "JWTs after signing out", len(restarted.JWTs()), 0)
}

func TestEnterpriseFailuresNameTheirStep(t *testing.T) {
	for _, test := range []struct {
		step, says string
		change     func(*Client, *mcptest.Provider)
	}{
		{stepProvider, "issuer and client ID", func(c *Client, _ *mcptest.Provider) { c.IDPClientID = "" }},
		{stepClient, "needs a client ID", func(c *Client, _ *mcptest.Provider) { c.ID, c.Secret = "", "" }},
		{stepIDToken, "provider answered invalid_client", func(c *Client, _ *mcptest.Provider) { c.IDPSecret = "wrong" }},
		{stepIDToken, "nonce", func(_ *Client, idp *mcptest.Provider) { idp.Nonce = "other" }},
		{stepIDJAG, "not an ID-JAG", func(_ *Client, idp *mcptest.Provider) { idp.IssuedType = "access_token" }},
		{stepIDJAG, "has expired", func(c *Client, idp *mcptest.Provider) {
			c.IDToken = idp.Sign(jwt.MapClaims{"aud": c.IDPClientID, "exp": 1})
		}},
		{stepIDJAG, "so it is not sent", func(c *Client, _ *mcptest.Provider) {
			c.IDToken = unsigned(jwt.MapClaims{"iss": "https://other.test"})
		}},
		{stepAssertion, "invalid_client", func(c *Client, _ *mcptest.Provider) { c.Secret = "wrong" }},
	} {
		p, idp, client := protectWithProvider(t)
		test.change(&client, idp)
		failsAt(t, call(newFor(p, client), "ping"), test.step, test.says)
		mcptest.Equal(t, "grants", p.Grants(), "")
	}
}

func unsigned(claims jwt.MapClaims) string {
	return mcptest.Must(jwt.NewWithClaims(jwt.SigningMethodNone, claims).SignedString(jwt.UnsafeAllowNoneSignatureType))
}

func TestAnAccessTokenForAnotherAudienceIsPointedOut(t *testing.T) {
	a := New(Config{Server: "https://server.test/mcp"})
	for audience, want := range map[string]string{
		"https://server.test/mcp": "",
		"https://server.test":     "",
		"https://other.test":      "Its aud is https://other.test, not this server.",
	} {
		a.grant.Tokens.Access = unsigned(jwt.MapClaims{"aud": []string{audience}})
		mcptest.Equal(t, "warning", a.JWTs()[0].Warning, want)
	}
	a.grant.Tokens.Access = "not.a.jwt"
	mcptest.Equal(t, "JWTs", len(a.JWTs()), 0)
}
