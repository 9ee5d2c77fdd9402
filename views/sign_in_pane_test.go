package views

import (
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"
	"github.com/golang-jwt/jwt/v5"

	"mcploupe/app/target"
	"mcploupe/core/client/oauth"
	"mcploupe/core/server/demo"
	"mcploupe/internal/dev/mcptest"
)

func TestTheAuthorizationPaneShowsClaimsAndSavesNoToken(t *testing.T) {
	local := demo.New()
	t.Cleanup(local.Close)
	options := mcptest.OAuthOptions{ClientID: "loupe", ClientSecret: "the-client-secret", DPoP: true}
	protected := mcptest.Protect(t, local.Handler(), options)
	idp := protected.NewProvider(t)
	remote := target.Default()
	remote.URL = protected.URL
	remote.OAuth = oauth.Client{
		ID: "loupe", Secret: "the-client-secret",
		IDPIssuer: idp.Issuer, IDPClientID: mcptest.ProviderClient, IDPSecret: mcptest.ProviderSecret,
		IDToken: idp.Sign(jwt.MapClaims{"aud": "another-client", "exp": 1}),
	}
	u := newUser(t)
	server := u.app.Add(remote)
	showJWT := func(name string) { u.page().pane().(*signInPane).tabs.Choose(name) }
	u.sees("Exchange the ID token for an ID-JAG")
	u.press("Show sign-in steps")
	showJWT("ID token")
	u.sees("Expired at", "Its aud is another-client", "signature is not verified")

	remote.OAuth.IDToken = idp.Sign(jwt.MapClaims{"aud": mcptest.ProviderClient})
	server.Client.Settings.SetTarget(remote)
	server.Client.Connection.Connect()
	u.sees("bound to a key with DPoP", "Tools 8")
	showJWT("DPoP proof")
	u.sees("dpop+jwt")
	showJWT("ID-JAG")
	u.sees("Expires at", "ada")
	u.file = filepath.Join(string(u.app.Home), "saved.jsonl")
	u.ctrl(fyne.KeyS)
	u.sees("Saved to")
	mcptest.NoSecretsUnder(t, string(u.app.Home), append(protected.Secrets(), mcptest.ProviderSecret))
}
