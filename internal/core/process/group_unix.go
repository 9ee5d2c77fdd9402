//go:build unix

package process

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// group is the id of a process group.
type group int

func startGroup(command *exec.Cmd) (group, error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return 0, err
	}
	return group(command.Process.Pid), nil
}

func (g group) alive() bool { return syscall.Kill(-int(g), 0) == nil }
func (g group) terminate()  { _ = syscall.Kill(-int(g), syscall.SIGTERM) }
func (g group) kill()       { _ = syscall.Kill(-int(g), syscall.SIGKILL) }

func (g group) signal(signal syscall.Signal) { _ = syscall.Kill(-int(g), signal) }

func signalOf(state *os.ProcessState) string {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return cmp.Or(unix.SignalName(status.Signal()), status.Signal().String())
	}
	return ""
}

// loginPath asks the user's shell for its PATH. The shell is interactive because
// version managers such as nvm are set up in the files of interactive shells.
func loginPath(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	const marker = "mcploupe-path:"
	const script = `printf '\n` + marker + `%s\n' "$PATH"`
	shell := exec.CommandContext(ctx, cmp.Or(os.Getenv("SHELL"), "/bin/sh"), "-i", "-l", "-c", script)
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // so that the shell cannot take over our terminal
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }
	shell.WaitDelay = 100 * time.Millisecond
	output, _ := shell.Output() // a failing profile may still have printed it
	_, rest, _ := strings.Cut(string(output), "\n"+marker)
	path, _, _ := strings.Cut(rest, "\n")
	return path
}
