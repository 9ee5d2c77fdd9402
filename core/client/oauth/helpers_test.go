package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"mcploupe/internal/base/vault"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) {
	keyring.MockInit()
	mcptest.Main(m)
}

func protect(t *testing.T, options mcptest.OAuthOptions) *mcptest.Protected {
	keyring.MockInit()
	return mcptest.Protect(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}), options)
}

// newFor returns an authorizer as a new process would have it.
func newFor(p *mcptest.Protected, client Client) *Authorizer {
	if !client.Machine {
		client.RedirectURL = cmp.Or(client.RedirectURL, "http://127.0.0.1:0/callback")
	}
	return New(Config{Server: p.URL, Client: client, Vault: new(vault.Vault), Visit: mcptest.Browse})
}

// call sends a request until it is accepted, as package client does.
func call(a *Authorizer, method string) error {
	ctx := context.Background()
	for round := 1; ; round++ {
		token := a.Token(ctx)
		request := mcptest.Must(http.NewRequestWithContext(ctx, http.MethodPost, a.config.Server, strings.NewReader(`{"method":"`+method+`"}`)))
		request.Header.Set("Authorization", "Bearer "+token)
		request.Close = true
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		_ = response.Body.Close()
		if response.StatusCode == http.StatusOK {
			return nil
		}
		refusal := &wire.StatusError{Status: response.StatusCode, Header: response.Header, Token: token}
		if again, err := a.Renew(ctx, refusal, round); !again {
			return cmp.Or(err, error(refusal))
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func failsAt(t *testing.T, err error, step string, parts ...string) wire.AuthError {
	t.Helper()
	failure, ok := errors.AsType[*wire.AuthError](err)
	if !ok || failure.Step != step {
		t.Fatalf("got %#v (%v), want a failure of %q", err, err, step)
	}
	mcptest.Contains(t, failure.Error()+" "+failure.Hint, parts...)
	return *failure
}

// answering intercepts the paths that contain part.
func answering(part string, status int, body string, header ...string) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.Contains("^"+r.URL.Path, part) {
			return false
		}
		w.Header().Set("Content-Type", "application/json")
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, strings.ReplaceAll(body, "HOST", r.Host))
		return true
	}
}

func metadata(name, value string) map[string]json.RawMessage {
	return map[string]json.RawMessage{name: json.RawMessage(value)}
}
