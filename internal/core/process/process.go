// Package process starts a server without a shell, and ends it with all its descendants.
package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Spec is a command to start.
type Spec struct {
	Command string
	Args    []string
	Env     []string
	Dir     string
}

// Child is a running process. Its owner closes the three pipes.
type Child struct {
	Stdin, Stdout, Stderr *os.File

	path    string
	command *exec.Cmd
	group   group
	exited  chan struct{}
}

// Start finds and starts a command in a process group of its own.
func Start(ctx context.Context, spec Spec) (*Child, error) {
	if spec.Dir != "" {
		if info, err := os.Stat(spec.Dir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("the working folder %s does not exist", spec.Dir)
		}
	}
	path, env, err := locate(ctx, spec)
	if err != nil {
		return nil, err
	}
	command, err := Command(path, spec.Args...)
	if err != nil {
		return nil, err
	}
	command.Dir = spec.Dir
	command.Env = append(command.Environ(), env...)

	// The pipes of exec.Cmd will not do: Wait closes them before they are read to the end.
	stdin, ourStdin, errIn := os.Pipe()
	ourStdout, stdout, errOut := os.Pipe()
	ourStderr, stderr, errErr := os.Pipe()
	defer closeAll(stdin, stdout, stderr)
	command.Stdin = stdin
	command.Stdout = stdout
	command.Stderr = stderr
	child := &Child{
		Stdin: ourStdin, Stdout: ourStdout, Stderr: ourStderr,
		path: path, command: command, exited: make(chan struct{}),
	}
	err = errors.Join(errIn, errOut, errErr)
	if err == nil {
		child.group, err = startGroup(command)
	}
	if err != nil {
		closeAll(ourStdin, ourStdout, ourStderr)
		return nil, err
	}
	go func() {
		_ = command.Wait() // Status has the outcome
		close(child.exited)
	}()
	return child, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// PID returns the id of the process.
func (c *Child) PID() int { return c.command.Process.Pid }

// Path returns the full path of the program.
func (c *Child) Path() string { return c.path }

// Exited is closed when the process itself has ended.
func (c *Child) Exited() <-chan struct{} { return c.exited }

// Stop sends SIGTERM to the process group, and SIGKILL after grace. Call it once.
func (c *Child) Stop(grace time.Duration) {
	c.group.terminate()
	deadline := time.Now().Add(grace)
	for c.group.alive() && time.Now().Before(deadline) {
		time.Sleep(5 * time.Millisecond)
	}
	c.group.kill()
	<-c.exited
}

// Signal sends a signal to the group. On Windows, which has none, it ends the group.
func (c *Child) Signal(signal syscall.Signal) { c.group.signal(signal) }

// ShellStatus returns the exit status as a shell reports it: for a signal, 128 plus its number.
func (c *Child) ShellStatus() int {
	if status, ok := c.command.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return c.command.ProcessState.ExitCode()
}

// Status returns the exit status or else the signal, once the process has exited.
func (c *Child) Status() (status *int, signal string) {
	if signal := signalOf(c.command.ProcessState); signal != "" {
		return nil, signal
	}
	return new(c.command.ProcessState.ExitCode()), ""
}
