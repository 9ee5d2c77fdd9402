//go:build linux

package e2e

import (
	"path/filepath"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestPauseEditAndContinueByKeyboard(t *testing.T) {
	listeners := filepath.Join(t.TempDir(), "listeners.json")
	mcptest.WriteFile(t, listeners, `{"listeners":[{"name":"look","on":"request","when":".params.name == \"echo\"","break":true}]}`)
	d := launch(t, "--demo", "--listeners", listeners)
	d.await(`"name":"process_data"`)
	d.until(`"kind":"hold"`, func() {
		d.keys("Escape")
		d.jump("echo")
		d.keys("ctrl+a")
		d.write("as typed")
		d.keys("ctrl+Return")
	})
	d.until(`"text":"as edited"`, func() {
		d.jump("Edit paused message")
		d.keys("ctrl+a")
		d.write(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","arguments":{"message":"as edited"}}}`)
		d.keys("ctrl+Return")
	})
	mcptest.Contains(t, d.recorded(), `"outcome":"held"`, `"message":"as typed"`)
	d.quit()
}
