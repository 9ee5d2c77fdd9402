package proxy

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"mcploupe/core/client/oauth"
	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
)

func TestTheTapProvesEveryMethodWithDPoP(t *testing.T) {
	accept := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusAccepted) })
	server := mcptest.Protect(t, accept, mcptest.OAuthOptions{DPoP: true, ClientID: "loupe", ClientSecret: "the-secret"})
	client := oauth.Client{ID: "loupe", Secret: "the-secret", Machine: true, DPoP: true}
	authorizer := oauth.New(oauth.Config{Server: server.URL, Client: client})
	mcptest.Equal(t, "signing in", authorizer.SignIn(t.Context()), nil)
	tap := httptest.NewServer(newRig(t).Handler(transport.HTTP{URL: server.URL, Authorizer: authorizer}))
	defer tap.Close()
	for _, method := range []string{http.MethodPost, http.MethodGet, http.MethodDelete} {
		var body string
		if method == http.MethodPost {
			body = rpc(`"method":"notifications/initialized"`)
		}
		request := mcptest.Must(http.NewRequestWithContext(t.Context(), method, tap.URL+"/mcp", strings.NewReader(body)))
		request.Header.Set("Content-Type", "application/json")
		response := mcptest.Must(tap.Client().Do(request))
		_ = response.Body.Close()
		mcptest.Equal(t, method, response.StatusCode, http.StatusAccepted)
	}
}
