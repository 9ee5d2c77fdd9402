package oauth

import (
	"context"
	"errors"
	"testing"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
)

func TestARefusalHasTheAddressThatAnswered(t *testing.T) {
	p := protect(t, mcptest.OAuthOptions{})
	via := transport.HTTP{URL: p.URL, Authorizer: &refusalSpy{Authorizer: newFor(p, Client{}), t: t}}
	server := mcptest.Must(client.New(schema.Implementation{Name: "test", Version: "1"}, via))
	defer server.Close()
	mcptest.Equal(t, "the spy was asked", errors.Is(server.Connect(t.Context()), errSpied), true)
}

var errSpied = errors.New("spied")

type refusalSpy struct {
	*Authorizer
	t *testing.T
}

func (s *refusalSpy) Renew(_ context.Context, refusal *transport.StatusError, _ int) (bool, error) {
	mcptest.Equal(s.t, "the peer", refusal.Peer.String(), "127.0.0.1")
	return false, errSpied
}
