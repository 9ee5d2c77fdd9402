package views

import (
	"os"
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/internal/dev/mcptest"
)

func onLocalServer(t *testing.T) *user {
	u := newUser(t)
	u.app.ShowLocal()
	u.sees("tools/list ✓ 8 tools")
	return u
}

func TestTourShowsAChangeAndThenABreakpoint(t *testing.T) {
	u := onLocalServer(t)
	u.press("Run the listener demo")
	u.sees("shout 10 changed", `-       "message": "hello"`, `+       "message": "HELLO"`, "1 change")
	u.press("Try a breakpoint")
	u.sees("Paused tools/call echo at look, on Request")
	u.key(fyne.KeyF10)
	u.sees("at audit, on Response")
	u.press("Fail…")
	u.ctrl(fyne.KeyReturn)
	u.sees("-32603 Failed at a breakpoint")
}

func TestEditorTriesAnExpressionAsItIsTyped(t *testing.T) {
	u := onLocalServer(t)
	u.press("Run the listener demo")
	u.sees("shout 10 changed")
	u.press("+ Add listener")
	u.write(".params.name ==")
	u.sees("is not valid jq")
	u.write(` "add"`)
	u.sees("the condition is false, so the listener is skipped.")
	u.press("Apply")
	mcptest.Contains(t, string(mcptest.Must(os.ReadFile(u.app.Current.Debugger().File.Path))), `"name": "listener-1"`)
}

func TestBrokenListenersFileIsNamedAndTheLastGoodSetStays(t *testing.T) {
	u := onLocalServer(t)
	mcptest.WriteFile(t, u.app.Current.Debugger().File.Path, `{"listeners":[{"name":"a","on":"reqest"}]}`)
	u.sees("reqest", "shout")
}
