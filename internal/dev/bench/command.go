//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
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
	if err != nil {
		return err
	}
	b.report.add(timed("one command-line call", our, their))
	everything := filepath.Join(peers, "mcp-server-everything")
	return errors.Join(b.callBesideServer("server-everything", everything), b.callBesideServer("the bench server", b.server))
}

// callBesideServer compares a call with the least that it needs: the server's start, handshake, answer and exit.
func (b *bench) callBesideServer(name, server string) error {
	call := b.echoCommand(b.cli, "call", "echo", "--arg", "message=hello", "--", server)
	both, err := medians(7*b.runs, func() (figures, error) {
		ours, err := call()
		alone, aloneErr := b.serverAlone(server)
		return figures{took: ours[took], baseline: alone.Seconds()}, errors.Join(err, aloneErr)
	})
	if err == nil {
		b.report.add(compared("· to "+name, both[took], theServerAlone, both[baseline]).atMostTimes(1.3))
	}
	return err
}

func (b *bench) serverAlone(server string) (time.Duration, error) {
	began := time.Now()
	started, err := b.start(io.Discard, nil, server)
	if err != nil {
		return 0, err
	}
	client := newCaller(started.Stdin, started.Stdout)
	client.echo()
	defer started.stop()
	// Like the command, this closes the server's stdin and lets it exit by itself.
	err = errors.Join(client.err, started.Stdin.Close())
	<-started.Exited()
	return time.Since(began), err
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
