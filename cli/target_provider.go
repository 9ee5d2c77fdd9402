package cli

import (
	"cmp"
	"os"

	"github.com/spf13/pflag"

	"mcploupe/core/client/oauth"
)

const (
	providerSecretVariable = "MCPLOUPE_IDP_CLIENT_SECRET"
	idTokenVariable        = "MCPLOUPE_ID_TOKEN"
)

// registerProvider adds the flags of enterprise-managed authorization.
func registerProvider(flags *pflag.FlagSet, client *oauth.Client) {
	flags.StringVar(&client.IDPIssuer, "idp-issuer", "", "issuer `URL` of an enterprise identity provider to sign in through")
	flags.StringVar(&client.IDPClientID, "idp-client-id", "", "`ID` of the client at the identity provider")
	flags.StringVar(&client.IDPSecret, "idp-client-secret", "",
		"client `secret` at the identity provider; safer to set in "+providerSecretVariable)
	flags.StringVar(&client.IDToken, "id-token", "",
		"ID `token` from the identity provider, instead of the browser; safer to set in "+idTokenVariable)
}

// overrideProvider applies those flags to a server's client.
func overrideProvider(client *oauth.Client, own oauth.Client) {
	if own.IDPIssuer != "" && client.IDPIssuer != "" && own.IDPIssuer != client.IDPIssuer {
		// They belong to the other provider.
		client.IDPSecret = ""
		client.IDToken = ""
	}
	client.IDPIssuer = cmp.Or(own.IDPIssuer, client.IDPIssuer)
	client.IDPClientID = cmp.Or(own.IDPClientID, client.IDPClientID)
	client.IDPSecret = cmp.Or(own.IDPSecret, client.IDPSecret)
	client.IDToken = cmp.Or(own.IDToken, client.IDToken)
	if client.IDPIssuer != "" {
		client.IDPSecret = cmp.Or(client.IDPSecret, os.Getenv(providerSecretVariable))
		client.IDToken = cmp.Or(client.IDToken, os.Getenv(idTokenVariable))
	}
}
