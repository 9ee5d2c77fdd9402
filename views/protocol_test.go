package views

import (
	"path/filepath"
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/app/listing"
	"mcploupe/app/target"
	"mcploupe/core/client/oauth"
	"mcploupe/core/server/demo"
	"mcploupe/internal/dev/mcptest"
)

func TestEverythingOfTheReferenceServerWorksFromTheWindow(t *testing.T) {
	u, everything := newUser(t), target.Default()
	everything.Command = mcptest.NPM(t, "mcp-server-everything").Command
	server := u.app.Add(everything)
	u.sees("trigger-sampling-request-async", "get-roots-list")
	lists := server.Client.Catalogs
	u.ui.Until(t, "the lists", func() bool { return len(lists.Resources.Items) > 0 && len(lists.Prompts.Items) > 0 })
	// What a schema cannot tell. The default of the first is an address on the internet.
	typed := map[string]string{
		"gzip-file-as-resource": `{"data":"data:text/plain,hello"}`, "trigger-long-running-operation": `{"duration":0.1}`,
		"resource-prompt": `{"resourceType":"Text","resourceId":"1"}`, "completable-prompt": `{"department":"Sales","name":"Eve"}`,
		"trigger-url-elicitation": `{"url":"http://localhost/"}`,
	}
	for _, item := range slices.Concat(lists.Tools.Items, lists.Resources.Items, lists.Prompts.Items) {
		u.showItem(server, item)
		item.Form().FillExample()
		if item.Kind == listing.Template {
			typed[item.Key] = `{"resourceId":"1"}`
		}
		if arguments := typed[item.Key]; arguments != "" {
			item.Form().SetJSON(arguments)
		}
		u.ctrl(fyne.KeyReturn)
		u.ui.Until(t, item.Key, func() bool {
			if u.question != nil {
				if fields := u.question.question.Form; fields != nil {
					fields.FillExample()
				}
				u.press("Accept")
			}
			return item.Runs.Shown != nil && !item.Runs.Shown.Running()
		})
		if run := item.Runs.Shown; run.Problem != nil || run.Result.IsError {
			t.Errorf("%s failed: %s", item.Key, u.screen())
		}
	}
}

func TestSuggestionsFillAField(t *testing.T) {
	u := newUser(t)
	u.app.ShowLocal()
	u.sees("Prompts 1")
	u.jump("greet")
	u.write("gr")
	u.press("Grace")
	u.ctrl(fyne.KeyReturn)
	u.sees("greeting for Grace")
}

func TestSigningInLeavesNoCredentialInAnyFile(t *testing.T) {
	local := demo.New()
	t.Cleanup(local.Close)
	protected := mcptest.Protect(t, local.Handler(), mcptest.OAuthOptions{ClientID: "loupe", ClientSecret: "the-client-secret"})
	u, remote := newUser(t), target.Default()
	remote.URL = protected.URL
	// The default redirect port is one that the tests of other packages may hold.
	remote.OAuth = oauth.Client{ID: "loupe", Secret: "the-client-secret", RedirectURL: "http://" + mcptest.FreeAddress(t) + "/callback"}
	server := u.app.Add(remote)
	u.sees("Sign in to")
	u.press("Cancel")
	u.sees("requires authorization")
	u.press("Show sign-in steps")
	u.press("Sign in")
	u.sees("Sign in to")
	go func(address string) { _ = mcptest.Browse(t.Context(), address) }(u.question.question.URL)
	u.sees("Signed in at", "Tools 8")
	u.press("Refresh token")
	u.sees("Token refreshed")
	u.runTool("ask_name")
	u.press("Accept")
	u.sees("Hello, World!")
	u.file = filepath.Join(string(u.app.Home), "saved.jsonl")
	u.ctrl(fyne.KeyS)
	u.sees("Saved to")
	mcptest.NoSecretsUnder(t, string(u.app.Home), protected.Secrets())

	server.Client.Connection.SignIn.End()
	u.sees("Disconnected")
	mcptest.Equal(t, "signed in", server.Client.Connection.SignIn.Status().SignedIn, false)
}

func TestAnErrorWithoutAnIDShowsBesideTheRunningCall(t *testing.T) {
	// The call's own id goes into a ping, so that it gets no response.
	const reply = `"method":"ping"}` + "\n" + `{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"Bad shape"}`
	u := connected(t, mcptest.Behaviour{Replies: map[string]string{"tools/call": reply}})
	u.runTool("echo")
	u.sees("Running", "Error -32600: Bad shape")
}
