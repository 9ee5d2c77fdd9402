package oauth

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/zalando/go-keyring"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/vault"
	"mcploupe/internal/dev/mcptest"
)

// protectMCP protects a real server that keeps sessions.
func protectMCP(t *testing.T, options mcptest.OAuthOptions) *mcptest.Protected {
	keyring.MockInit()
	server := mcp.NewServer(&mcp.Implementation{Name: "protected", Version: "1"}, nil)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	return mcptest.Protect(t, handler, options)
}

func connectOnce(t *testing.T, a *Authorizer) error {
	remote := transport.HTTP{URL: a.config.Server + "?query=1", Authorizer: a}
	c := mcptest.Must(client.New(schema.Implementation{Name: "test", Version: "1"}, remote))
	defer c.Close()
	return c.Connect(t.Context())
}

func TestDPoPIsUsedWhenRequiredAndSurvivesARestart(t *testing.T) {
	p := protectMCP(t, mcptest.OAuthOptions{DPoP: true})
	first := newFor(p, Client{})
	must(t, connectOnce(t, first))
	mcptest.Equal(t, "bound", first.Status().DPoP, true)

	second := newFor(p, Client{})
	must(t, second.Refresh(t.Context()))
	must(t, connectOnce(t, second))
	mcptest.Equal(t, "grants", p.Grants(), "authorization_code refresh_token")
}

func TestABearerServerGetsNoProofUnlessAsked(t *testing.T) {
	var proofs sync.Map
	p := protect(t, mcptest.OAuthOptions{Intercept: func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("DPoP") != "" {
			proofs.Store(r.URL.Path, true)
		}
		if r.URL.Path != "/mcp" || len(r.Header.Get("Authorization")) > len("Bearer ") {
			return false
		}
		return answering("/mcp", http.StatusUnauthorized, "", "WWW-Authenticate", `DPoP algs="ES256", Bearer`)(w, r)
	}})
	must(t, call(newFor(p, Client{}), "ping"))
	_, proved := proofs.Load("/token")
	mcptest.Equal(t, "a proof unasked", proved, false)

	asked := newFor(p, Client{DPoP: true})
	must(t, call(asked, "ping"))
	_, proved = proofs.Load("/token")
	mcptest.Equal(t, "a proof when asked", proved, true)
	mcptest.Equal(t, "bound, though the issuer gave a Bearer token", asked.Status().DPoP, false)
}

func TestANonceIsRetriedOnce(t *testing.T) {
	for path, status := range map[string]int{"/token": http.StatusBadRequest, "/mcp": http.StatusUnauthorized} {
		var proofs []string
		refuse := answering(path, status, `{"error":"use_dpop_nonce"}`,
			"DPoP-Nonce", "never-good", "WWW-Authenticate", `DPoP error="use_dpop_nonce"`)
		p := protectMCP(t, mcptest.OAuthOptions{DPoP: true, Intercept: func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path != path || r.Header.Get("DPoP") == "" {
				return false
			}
			proofs = append(proofs, r.Header.Get("DPoP"))
			return refuse(w, r)
		}})
		err := connectOnce(t, newFor(p, Client{}))
		failsAt(t, err, map[string]string{"/token": stepExchange, "/mcp": stepUse}[path], "use_dpop_nonce")
		mcptest.Equal(t, "proofs sent to "+path, len(proofs), 2)
	}
}

func TestNoncesAreBounded(t *testing.T) {
	a := New(Config{})
	for port := range maxNonces + 1 {
		request := httptest.NewRequest(http.MethodGet, "http://127.0.0.1:"+strconv.Itoa(port), nil)
		a.KeepNonce(&http.Response{Request: request, Header: http.Header{"Dpop-Nonce": {"n"}}})
	}
	mcptest.Equal(t, "nonces", len(a.nonces), 1)
}

func TestStoredGrantsOpenUnlessTheirKeyIsDamaged(t *testing.T) {
	const released = `{"version":1,"issuer":"https://issuer.test","resource":"https://server.test",` +
		`"tokenUrl":"https://issuer.test/token","client":{"id":"c","method":"none"},"tokens":{"access":"the-token"}}`
	damaged := strings.Replace(released, `"version":1,`, `"version":1,"dpopKey":"AAAA",`, 1)
	for entry, want := range map[string]string{released: "the-token", damaged: "none"} {
		keyring.MockInit()
		must(t, new(vault.Vault).Store("https://server.test", entry))
		a := New(Config{Server: "https://server.test", Vault: new(vault.Vault)})
		a.load()
		mcptest.Equal(t, "token", cmp.Or(a.Token(t.Context()), "none"), want)
	}
}

func TestAGrantWithAKeyAndAProviderKeepsEveryKey(t *testing.T) {
	stored := strings.TrimSpace(string(mcptest.Must(os.ReadFile("testdata/grant-v1-dpop.json"))))
	a := New(Config{Server: "https://server.example/mcp"})
	a.config.Vault.Set(a.config.Server, stored)
	a.load()
	mcptest.Equal(t, "the grant", string(mcptest.Must(json.Marshal(a.grant))), stored)
}
