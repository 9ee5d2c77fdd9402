//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

func (b *bench) buildCLI() error {
	return b.build(&b.cli, "./cmd/mcploupe-cli", "CGO_ENABLED=0")
}

func commandRow(b *bench) error {
	if err := b.buildCLI(); err != nil {
		return err
	}
	ours := b.echoCommand(b.cli, "call", "echo", "--arg", "message=hello", "--", b.server)
	theirs := b.echoCommand(b.node, filepath.Join(peers, "mcp-inspector"), "--cli", b.server,
		"--method", "tools/call", "--tool-name", "echo", "--tool-arg", "message=hello")
	our, their, err := b.both(func() (figures, error) { return medians(7, ours) }, theirs)
	if err == nil {
		b.report.add(timed("one command-line call", our, their).faster(30))
	}
	return err
}

// echoCommand times a command that calls echo, from its start to its exit.
func (b *bench) echoCommand(line ...string) scenario {
	env := append(os.Environ(), cleanEnv(b.newFolder())...)
	return func() (figures, error) {
		command := exec.CommandContext(b.ctx, line[0], line[1:]...)
		command.Env = env
		began := time.Now()
		output, err := command.CombinedOutput()
		spent := time.Since(began)
		if err != nil || !bytes.Contains(output, []byte("Echo: hello")) {
			return nil, fmt.Errorf("%s gave no echo (%v): %.300q", line[0], command.ProcessState, output)
		}
		used := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
		return figures{took: spent.Seconds(), processor: used.Seconds()}, nil
	}
}
