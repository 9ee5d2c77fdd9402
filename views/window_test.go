package views

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/internal/dev/mcptest"
)

func TestCallThroughTheFormAndFindItInTheLog(t *testing.T) {
	u := connected(t, mcptest.Behaviour{Stdout: []byte("Ledger ready\n")})
	u.jump("echo")
	u.write("hi")
	u.native.Canvas().FocusNext()
	u.write("250")
	u.sees("Above the maximum of 100. You can still send it.")
	u.ctrl(fyne.KeyReturn)
	u.sees("✓ OK", `"count" : 250`, "tools/call echo", "not JSON-RPC on stdout Ledger ready")

	u.press("Problems")
	u.ui.Until(t, "the filter", func() bool { return !strings.Contains(u.screen(), "tools/call echo") })
	u.sees("Ledger ready")
}

func TestArgumentsSurviveSwitchingAndRestarting(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.jump("echo")
	u.write("kept")
	u.runTool("fail")
	u.sees("✗ Tool error", "no such customer")
	u.jump("echo")
	u.ctrl(fyne.KeyR)
	u.ctrl(fyne.KeyReturn)
	u.sees("process ended", `"message" : "kept"`)
}

func TestEscapeCancelsFromATextField(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.runTool("hang")
	u.sees("Running 40 of 100")
	u.ctrl(fyne.KeyF)
	u.key(fyne.KeyEscape)
	u.sees("Cancelled", "cancelled at 40%")
}

func TestErrorDialogExplainsACrashAndRunsAgain(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.runTool("exit")
	u.sees("✗ Failed", "The server exited. fatal: ledger is locked")
	run := u.page().shownRuns().Shown
	u.showProblem(app.Alert{Problem: run.Problem, Entry: u.app.Current, Run: run})
	u.sees("The server exited during tools/call exit", "fatal: ledger is locked", "What to try")
	u.press("Copy report")
	mcptest.Contains(t, u.toolkit.Clipboard().Content(), "Kind: request", "ledger is locked")
	u.press("Restart and run again")
	u.sees("Run 2")
}

func TestFailureToConnectOpensTheDialogWithItsRemedy(t *testing.T) {
	elsewhere := mcptest.HTTP(t, mcptest.Behaviour{}, nil)
	endpoint := mcptest.Serve(t, http.RedirectHandler(elsewhere.URL, http.StatusPermanentRedirect))
	u := newUser(t)
	u.app.Draft.Retries = 0
	u.write(endpoint.URL)
	u.key(fyne.KeyReturn)
	u.sees("redirects to another URL")
	u.press("Follow redirect")
	u.sees("mcptest 1.2.3 · 2025-11-25 · HTTP")
}

func TestElicitationHasThreeAnswersAndCanBePostponed(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	for button, sent := range map[string]string{"Accept": `"name" : "Ada"`, "Decline": `"action" : "decline"`, "Cancel": `"action" : "cancel"`} {
		u.runTool("ask")
		u.sees("mcptest requests input During tools/call ask Who are you?")
		u.key(fyne.KeyEscape)
		u.press("1 request waiting for your answer")
		u.press(button)
		u.sees("✓ OK", sent)
	}
}

func TestPaneSaysThatACapabilityIsNotOffered(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.ctrl(fyne.Key4)
	u.sees("This server does not offer prompts")
	u.ctrl(fyne.Key1)
	u.press("Ping")
	u.sees("Try echo.", "✓ OK")
}

func TestSavedCaptureOpens(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.file = filepath.Join(t.TempDir(), "saved.jsonl")
	u.ctrl(fyne.KeyS)
	u.ui.Until(t, "the file", func() bool { found, _ := filepath.Glob(u.file); return found != nil })
	u.ctrl(fyne.KeyO)
	u.sees("saved.jsonl · capture", "tools/list ✓ 9 tools")
}
