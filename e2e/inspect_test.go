//go:build linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestInspectAServerByKeyboard(t *testing.T) {
	server := mcptest.NPM(t, "mcp-server-everything")
	d := launch(t)
	d.keys("ctrl+n")
	d.write(server.Command)
	d.keys("Return")
	d.await(`"name":"trigger-elicitation-request"`)

	d.until(`"params":{"name":"get-env"`, func() {
		d.keys("Escape")
		d.jump("get-env")
		d.keys("ctrl+Return")
	})
	d.await("MCPLOUPE_HOME")
	if strings.Contains(d.recorded(), "FYNE_CACHE") {
		t.Error("the toolkit's setting reached the server")
	}

	d.jump("get-sum")
	d.write("1.10\t2")
	d.keys("ctrl+Return")
	d.await(`"arguments":{"a":1.10,"b":2}`)
	d.await("is 3.1.")

	d.jump("trigger-long-running-operation")
	d.write("60\t600")
	d.keys("ctrl+Return")
	d.await("notifications/progress")
	d.keys("Escape")
	d.await("notifications/cancelled")

	pid, _ := strconv.Atoi(regexp.MustCompile(`"pid":(\d+)`).FindStringSubmatch(d.recorded())[1])
	d.jump("Light theme")
	d.quit()
	if mcptest.Running(pid) {
		t.Error("the server outlived the window")
	}
	if _, err := os.Stat(filepath.Join(d.home, "window.json")); err != nil {
		t.Error("the layout was not saved:", err)
	}
}

func TestWithoutADisplay(t *testing.T) {
	command := exec.Command(build(t, "."))
	command.Env = []string{"MCPLOUPE_HOME=" + t.TempDir()}
	output, _ := command.CombinedOutput()
	mcptest.Contains(t, string(output), "no display", "--help")
	if command.ProcessState.ExitCode() != 2 {
		t.Errorf("exit status %d", command.ProcessState.ExitCode())
	}
}
