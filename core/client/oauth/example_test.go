package oauth_test

import (
	"context"
	"fmt"
	"log"

	"mcploupe/core/client"
	"mcploupe/core/client/oauth"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
)

// Give an Authorizer to the HTTP transport. It signs in when the server first answers 401.
func Example() {
	const url = "https://example.com/mcp"
	authorizer := oauth.New(oauth.Config{
		Server: url,
		Vault:  new(oauth.Vault), // keep tokens in the system keyring
		Visit: func(_ context.Context, signInURL string) error {
			fmt.Println("Open", signInURL)
			return nil
		},
	})
	mcp, err := client.New(schema.Implementation{Name: "example", Version: "1"},
		transport.HTTP{URL: url, Authorizer: authorizer})
	if err != nil {
		log.Fatal(err)
	}
	defer mcp.Close()

	// Nothing is sent until mcp.Connect.
	fmt.Println("signed in:", authorizer.Status().SignedIn)
	// Output: signed in: false
}
