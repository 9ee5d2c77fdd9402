package views

import (
	"log"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/internal/dev/mcptest"
	"mcploupe/views/widget"
)

func (u *user) pasteInBar(text string) {
	widget.Copy(text)
	u.bar.line.TypedShortcut(&fyne.ShortcutPaste{Clipboard: u.toolkit.Clipboard()})
}

func TestPastingSeveralServersOffersThemAndAsksBeforeRunning(t *testing.T) {
	u := newUser(t)
	u.pasteInBar("\"shop\": {\"command\": \"shop-mcp\"}, // ours\n\"mail\": {\"command\": \"mail-mcp\"}")
	u.sees("shop", "mail", "Add all 2 servers")
	mcptest.Equal(t, "the bar", u.bar.line.Text, "")
	u.key(fyne.KeyReturn)
	u.sees("pasted", "shop-mcp")
}

func TestJSONPastedIntoACommandIsAnArgument(t *testing.T) {
	u := newUser(t)
	u.focus(u.bar.line)
	u.write("server ")
	u.pasteInBar(`{"url": "x"}`)
	mcptest.Equal(t, "the bar", u.bar.line.Text, `server {"url": "x"}`)
}

func TestTheBearerTokenIsMasked(t *testing.T) {
	u := newUser(t)
	u.app.Draft.Header = map[string][]string{"Authorization": {"Bearer hunter2"}}
	u.showOptionsAt(tabHTTP)
	u.sees("Bearer token", "•••••••")
	mcptest.Equal(t, "the token shows", strings.Contains(u.screen(), "hunter2"), false)
}

func TestRenamingAServer(t *testing.T) {
	u := connected(t, mcptest.Behaviour{})
	u.jump("Rename server")
	u.write("Staging")
	u.key(fyne.KeyReturn)
	u.sees("Staging")
	mcptest.Equal(t, "the name", u.app.Current.Name(), "Staging")
}

func TestThePasswordPromptLogsNoToolkitError(t *testing.T) {
	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	u := newUser(t)
	u.pasteInBar(`{"command": "shop-mcp", "env": {"TOKEN": "${UNSET_SHOP_TOKEN}"}}`)
	u.sees("Do you trust")
	u.press("Connect")
	u.sees("Secrets are stored")
	u.write("abc")
	u.sees("•••")
	mcptest.Equal(t, "the log", logged.String(), "")
}
