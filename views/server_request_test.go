package views

import (
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/app/target"
	"mcploupe/core/schema"
	"mcploupe/internal/dev/mcptest"
)

func TestPausedRequestFromTheServerIsContinued(t *testing.T) {
	u := newUser(t)
	local := target.Default()
	local.Demo = true
	local.Revision = schema.Revision20251125
	u.app.Add(local)
	u.sees("tools/list ✓ 8 tools")
	mcptest.WriteFile(t, u.app.Current.Debugger().File.Path,
		`{"listeners":[{"name":"peek","on":"server-request","break":true,"set":".params.message = \"Who goes there?\""}]}`)
	u.sees("peek", "ServerRequest")

	u.runTool("ask_name")
	u.sees("Paused elicitation/create at peek, on ServerRequest")
	u.key(fyne.KeyF8)
	u.sees("Who goes there?")
	u.press("Accept")
	u.sees("Hello, World!")
}
