//go:build linux

package main

import (
	"io"
	"os"
	"time"

	"mcploupe/internal/core/process"
)

// child is a program that the bench has started.
type child struct{ *process.Child }

// start starts a program, and copies its stderr to a writer.
func (b *bench) start(stderr io.Writer, env []string, command ...string) (child, error) {
	started, err := process.Start(b.ctx, process.Spec{Command: command[0], Args: command[1:], Env: env})
	if err == nil {
		go func() { _, _ = io.Copy(stderr, started.Stderr) }()
	}
	return child{started}, err
}

// stop ends the program and its children.
func (c child) stop() {
	c.Stop(time.Second)
	for _, pipe := range []*os.File{c.Stdin, c.Stdout, c.Stderr} {
		_ = pipe.Close()
	}
}
