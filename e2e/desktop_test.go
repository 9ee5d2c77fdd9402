//go:build linux

// Package e2e drives the real binary on a virtual display.
package e2e

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcploupe/internal/core/process"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

// desktop is the real binary with a window open.
type desktop struct {
	t      *testing.T
	env    []string
	home   string
	app    *process.Child
	stderr chan string
}

// build builds the program in a folder of the module.
func build(t *testing.T, folder string) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "program")
	if output, err := exec.Command("go", "build", "-o", binary, filepath.Join(mcptest.Root(), folder)).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return binary
}

func start(t *testing.T, spec process.Spec) *process.Child {
	t.Helper()
	child, err := process.Start(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { child.Stop(2 * time.Second) })
	return child
}

func launch(t *testing.T, args ...string) *desktop {
	t.Helper()
	mcptest.Need(t, "xdotool")
	display := start(t, process.Spec{Command: mcptest.Need(t, "Xvfb"), Args: []string{"-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"}})
	number, err := bufio.NewReader(display.Stdout).ReadString('\n')
	if err != nil {
		t.Fatal("Xvfb did not start:", err)
	}
	d := &desktop{t: t, home: t.TempDir(), stderr: make(chan string, 1)}
	d.env = []string{"DISPLAY=:" + strings.TrimSpace(number), "MCPLOUPE_HOME=" + d.home, "XDG_CONFIG_HOME=" + t.TempDir(), "MCPLOUPE_THREAD_CHECKS=1", "LANG=en_US.UTF-8"}
	d.app = start(t, process.Spec{Command: build(t, "."), Args: args, Env: d.env})
	go func() {
		text, _ := io.ReadAll(d.app.Stderr)
		d.stderr <- string(text)
	}()
	d.xdotool("search", "--sync", "--onlyvisible", "--name", "^MCP Loupe", "windowfocus", "--sync")
	return d
}

func (d *desktop) xdotool(args ...string) {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(d.t.Context(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "xdotool", args...)
	command.Env = append(os.Environ(), d.env...)
	if output, err := command.CombinedOutput(); err != nil {
		d.t.Fatalf("xdotool %v: %v\n%s", args, err, output)
	}
}

func (d *desktop) keys(names ...string) { d.xdotool(append([]string{"key"}, names...)...) }
func (d *desktop) write(text string)    { d.xdotool("type", "--", text) }

func (d *desktop) jump(name string) {
	d.keys("ctrl+k")
	d.write(name)
	d.keys("Return")
}

// recorded returns the text of the window's captures, with the quotes of their messages unescaped.
func (d *desktop) recorded() string {
	var all []byte
	paths, _ := filepath.Glob(filepath.Join(d.home, "captures", "*"))
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		all = append(all, content...)
	}
	return strings.ReplaceAll(string(all), `\"`, `"`)
}

// until repeats an action until the captures hold some text. The window takes
// in a reply a frame after it is recorded, and nothing outside it can tell when.
func (d *desktop) until(text string, action func()) {
	d.t.Helper()
	mcptest.Eventually(d.t, text, func() bool {
		action()
		for range 100 {
			if strings.Contains(d.recorded(), text) {
				return true
			}
			time.Sleep(10 * time.Millisecond)
		}
		return false
	})
}

func (d *desktop) await(text string) {
	d.t.Helper()
	d.until(text, func() {})
}

// quit presses Ctrl+Q, and checks that the program ends well and Fyne had no complaint.
func (d *desktop) quit() {
	d.t.Helper()
	d.keys("ctrl+q")
	select {
	case <-d.app.Exited():
	case <-time.After(30 * time.Second):
		d.t.Fatal("the program did not quit")
	}
	stderr := <-d.stderr
	if status, signal := d.app.Status(); signal != "" || *status != 0 || strings.Contains(stderr, "Fyne error") || strings.Contains(stderr, "call thread") {
		d.t.Errorf("the program ended badly:\n%s", stderr)
	}
}
