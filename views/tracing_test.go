package views

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"mcploupe/app/debugger"
	"mcploupe/app/target"
	"mcploupe/internal/dev/mcptest"
)

// onPythonExample connects to the example FastMCP server, and accepts the timeline's offer to trace it.
func onPythonExample(t *testing.T, timeout time.Duration) *user {
	server := target.Default()
	server.Command = mcptest.Tool(t, "fastmcp3/bin/python")
	server.Args = []string{filepath.Join(mcptest.Root(), "examples/tracing/python/server.py")}
	server.Timeout = timeout
	u := newUser(t)
	u.app.Add(server)
	u.ctrl(fyne.Key5)
	u.sees("Restarts this Python server")
	u.page().timeline().tourButton.OnTapped()
	u.sees("Python, fastmcp 3", "Shout", "Guard", "Tools 2")
	return u
}

func (u *user) selectListener(name string) {
	panel := u.page().timeline().listeners
	u.ui.Until(u.t, name, func() bool { return debugger.Index(panel.listeners, name) >= 0 })
	panel.list.Select(debugger.Index(panel.listeners, name))
	u.refresh()
}

func (u *user) callEcho(message string) {
	u.app.Current.Client.Custom.Send("tools/call", `{"name":"echo","arguments":{"message":"`+message+`"}}`)
}

func (u *user) continueWithEdit(old, replacement string) {
	u.changePaused(old, replacement)
	u.press("Continue")
}

func TestPauseAtAPythonMiddlewareAndEditTheArguments(t *testing.T) {
	const timeout = 2 * time.Second
	u := onPythonExample(t, timeout)
	u.selectListener("ShoutMiddleware")
	u.focus(u.page().timeline().editor.breakpoint.condition)
	u.write(`.params.arguments.message == "stop"`)

	u.callEcho("go on")
	u.sees("GO ON")
	u.callEcho("stop")
	u.sees("Paused tools/call echo at ShoutMiddleware, on Request", "server.py:")
	outlasted := false
	u.app.UI.After(timeout+timeout/4, func() { outlasted = true })
	u.ui.Until(t, "the timeout to be due", func() bool { return outlasted })

	u.continueWithEdit(`"name": "echo"`, `"name": 5`)
	u.sees("The server refused the edit")
	u.continueWithEdit(`"name": 5`, `"name": "echo"`)
	u.sees("STOP")
	u.callEcho("stop")
	u.continueWithEdit(`"stop"`, `"as edited"`)
	u.sees("AS EDITED", "paused, changed")
}

func TestHandlersStackIsShownAndRestartingResumes(t *testing.T) {
	u := onPythonExample(t, time.Minute)
	u.sees("resources/templates/list") // a later request would take the selection
	u.app.Current.Client.Custom.Send("tools/call", `{"name":"crash","arguments":{}}`)
	u.sees("handler failed", "the ledger is locked", "Traceback")

	u.selectListener("GuardMiddleware")
	u.press("Breakpoint")
	u.callEcho("hello")
	u.sees("Paused tools/call echo at Guard")
	u.press("Trace listeners")
	u.ui.Until(t, "the pause to end", func() bool { return !strings.Contains(u.screen(), "at Guard") })
	u.sees("Restarts this Python server")
}

func TestTimelineSaysThatNoAdapterAttached(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.press("Trace listeners")
	u.sees("Nothing is traced: no adapter attached")
}
