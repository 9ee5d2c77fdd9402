package listing

import (
	"errors"
	"testing"

	"mcploupe/core/client"
	"mcploupe/core/transport"
	"mcploupe/internal/core/about"
	"mcploupe/internal/dev/mcptest"
)

func TestAListIsNotEmptyForLackOfAConnection(t *testing.T) {
	unconnected := mcptest.Must(client.New(about.Client(), transport.Stdio{Command: "server"}))
	_, err := FetchOffered(t.Context(), unconnected, Tool)
	mcptest.Equal(t, "a connection error", errors.Is(err, client.ErrConnection), true)
}
