package proxy

import (
	"net/http"
	"testing"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/dev/mcptest"
)

func TestARedirectDoesNotLeadAroundTheTap(t *testing.T) {
	ping := rpc(`"id":1,"method":"ping"`)
	mounted := mcptest.HTTP(t, mcptest.Behaviour{}, func(w http.ResponseWriter, r *http.Request, message jsonrpc.Message) bool {
		return r.URL.Path == "/mcp" && mcptest.Respond("", 307, "", "Location", "http://"+r.Host+"/mcp/")(w, r, message)
	})
	mcptest.Contains(t, bodyOf(postTo(t, newRig(t).overHTTP(mounted), ping, nil)), `"result":{}`)

	loop := mcptest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "http://"+r.Host+"/mcp", http.StatusPermanentRedirect)
	}))
	tap := newRig(t).overHTTP(loop)
	mcptest.Equal(t, "the Location of a loop", postTo(t, tap, ping, nil).Header.Get("Location"), tap)
}

func TestTheTapFollowsNoRedirectToAnotherOrigin(t *testing.T) {
	other := mcptest.Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another origin was reached") }))
	server := mcptest.Serve(t, http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	response := postTo(t, newRig(t).overHTTP(server), rpc(`"id":1,"method":"ping"`), nil)
	mcptest.Equal(t, "the Location", response.Header.Get("Location"), other.URL)
}
