package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/golang-jwt/jwt/v5"

	"mcploupe/core/server/demo"
	"mcploupe/internal/dev/mcptest"
)

func TestAnIDTokenSignsInWithDPoPAndStaysOutOfTheCapture(t *testing.T) {
	local := demo.New()
	defer local.Close()
	options := mcptest.OAuthOptions{ClientID: "loupe", ClientSecret: "the-client-secret", DPoP: true}
	server := mcptest.Protect(t, local.Handler(), options)
	idp := server.NewProvider(t)
	t.Setenv(providerSecretVariable, mcptest.ProviderSecret)
	t.Setenv(idTokenVariable, idp.Sign(jwt.MapClaims{"aud": mcptest.ProviderClient}))
	path := filepath.Join(t.TempDir(), "capture.jsonl")
	execute(t.Context(), "call", "echo", "--arg", "message=hi", "--capture", path, "--dpop", "--protocol", "2025-11-25",
		"--client-id", "loupe", "--client-secret", "the-client-secret",
		"--idp-issuer", idp.Issuer, "--idp-client-id", mcptest.ProviderClient, server.URL).want(t, 0, "hi\n")
	mcptest.Contains(t, string(mcptest.Must(os.ReadFile(path))), "DPoP [masked]", "subject_token=[masked]", `"DELETE"`)
	mcptest.NoSecretsUnder(t, filepath.Dir(path), append(server.Secrets(), mcptest.ProviderSecret))
}
