package cli

import (
	"net/http"
	"testing"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/dev/mcptest"
)

func TestARedirectIsFollowedAndShown(t *testing.T) {
	server := mcptest.HTTP(t, mcptest.Behaviour{}, func(w http.ResponseWriter, r *http.Request, message jsonrpc.Message) bool {
		return r.URL.Path == "/mcp" && mcptest.Respond("", 307, "", "Location", "/mcp/")(w, r, message)
	})
	called := execute(t.Context(), "call", "echo", server.URL)
	called.want(t, 0, "{}\n")
	mcptest.Contains(t, called.stderr, "followed a redirect to "+server.URL+"/")
	mcptest.Contains(t, execute(t.Context(), "check", "--json", server.URL).stdout, `"redirect"`)
}

func TestAnUnknownSetLevelOnlyWarns(t *testing.T) {
	server := mcptest.Behaviour{Replies: map[string]string{
		"initialize":       `"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":[],"logging":[]},"serverInfo":{"name":"s","version":"1"}}`,
		"logging/setLevel": `"error":{"code":-32601,"message":"Method not found"}`,
	}}
	called := against(t, server, "call", "echo", "--log-level", "info")
	called.want(t, 0, "{}\n")
	mcptest.Contains(t, called.stderr, "does not know logging/setLevel")
}
