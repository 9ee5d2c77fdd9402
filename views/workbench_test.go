package views

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/app/target"
	"mcploupe/internal/dev/mcptest"
)

func TestCompareSaveAndRunACall(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	echo := u.app.Current.Client.Catalogs.Tools.Selected
	for _, arguments := range []string{`{"count":1}`, `{"count":2}`} {
		echo.Form().SetJSON(arguments)
		u.runTool("echo")
		u.ui.Until(t, "the result", func() bool { return echo.Runs.Running() == nil })
	}
	u.sees("differs from run 1", "tokens")
	u.page().panes[paneTools].(*catalogPane).result.tabs.Choose(tabCompare)
	u.sees("Compared with echo, run 1", "1 difference")

	u.ctrl(fyne.KeyD)
	u.sees("All assertions pass for this result.")
	u.write(" twice")
	u.key(fyne.KeyReturn)
	u.sees("SAVED CALLS", "echo twice")
	u.jump("Run saved calls")
	u.sees("1 passed, 0 failed")
}

func TestImportAsksFirst(t *testing.T) {
	u := newUser(t)
	u.file = mcptest.WriteFile(t, filepath.Join(t.TempDir(), "mcp.json"), `{"servers":{"mine":{"command":"no-such-program","args":["--all"]}}}`)
	u.ctrl(fyne.KeyI)
	u.sees("import from")
	u.key(fyne.KeyReturn)
	u.sees("Do you trust mine?", "no-such-program --all")
	u.press("Connect")
	u.sees("no-such-program was not found")
}

// Each fault has a sentence and a next step that no other has, and a button.
func TestFaultsExplainThemselves(t *testing.T) {
	command := func(behaviour mcptest.Behaviour) target.Target {
		process := mcptest.Stdio(behaviour)
		return target.Target{Command: process.Command, Env: process.Env}
	}
	answering := func(status int, header ...string) target.Target {
		return target.Target{URL: mcptest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			for pair := range slices.Chunk(header, 2) {
				w.Header().Set(pair[0], pair[1])
			}
			w.WriteHeader(status)
		})).URL}
	}
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	ownCredential := answering(http.StatusUnauthorized)
	ownCredential.Header = http.Header{"Authorization": {"Bearer stale"}}

	seen := map[string]bool{}
	for _, c := range []struct {
		server       target.Target
		says, button string
	}{
		{target.Target{Command: "no-such-program"}, "was not found", "Reconnect"},
		{command(mcptest.Behaviour{ExitStatus: new(1), Stderr: "Error: Cannot find module 'x'\n"}), "Cannot find module", "Connection options…"},
		{target.Target{URL: "http://" + mcptest.FreeAddress(t)}, "was refused", "Reconnect"},
		{target.Target{URL: untrusted.URL}, "is not trusted", "Connection options…"},
		{answering(http.StatusNotFound), "404", "Reconnect"},
		{answering(http.StatusBadGateway), "502", "Reconnect"},
		{answering(http.StatusTemporaryRedirect, "Location", untrusted.URL), "redirects", "Follow redirect"},
		{ownCredential, "refused the credential", "Connection options…"},
	} {
		u, server := newUser(t), target.Default()
		server.Command, server.Env, server.URL, server.Header, server.Retries = c.server.Command, c.server.Env, c.server.URL, c.server.Header, 0
		u.app.Add(server)
		u.sees("What to try", c.says, c.button)
		failure := u.app.Current.Client.Connection.Problem
		if seen[failure.Sentence()] || seen[failure.Hint] {
			t.Errorf("%q with the step %q is another fault's too", failure.Sentence(), failure.Hint)
		}
		seen[failure.Sentence()], seen[failure.Hint] = true, true
	}
}

func TestProblemsLeadToTheLog(t *testing.T) {
	u := connected(t, mcptest.Behaviour{Stdout: []byte("Server ready!\n")})
	u.ctrl(fyne.Key6)
	u.sees("How to fix", "Server ready!", "in the server's catalog")
	u.press("Show in log")
	u.sees("Stdout is for JSON-RPC")
}
