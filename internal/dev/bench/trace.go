//go:build linux

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// tracedListeners is how many listeners each server has. None of them does anything.
const tracedListeners = 20

// traceTurns have a pause in which the tracer finishes recording, so that this does not slow the untraced side.
var traceTurns = turns{count: 21, trips: 20, pause: 50 * time.Millisecond}

// tracedServer is a server that takes the number of its listeners as its last argument.
type tracedServer struct {
	name    string
	command []string
	// turns is how often each listener runs for one call. A middleware runs on the way in and on the way out.
	turns int
}

func traceRow(b *bench) error {
	var goServer string
	if err := errors.Join(b.buildCLI(), b.build(&goServer, "./internal/dev/bench/traced", "CGO_ENABLED=0")); err != nil {
		return err
	}
	cache, _ := os.UserCacheDir() // without one, Python is not found
	tools := cmp.Or(os.Getenv("MCPLOUPE_TOOLS"), filepath.Join(cache, "mcploupe-tools"))
	const scripts = "internal/dev/bench/traced/"
	for _, server := range []tracedServer{
		{"a PHP listener", []string{"php", scripts + "server.php"}, 1},
		{"a Python middleware", []string{filepath.Join(tools, "fastmcp3/bin/python"), scripts + "server.py"}, 2},
		{"a Node middleware", []string{b.node, scripts + "server.cjs"}, 2},
		{"a Go listener", []string{goServer}, 1},
	} {
		work := "tracing a turn of " + server.name
		if err := b.trace(work, server); err != nil {
			b.report.fail(work, err)
		}
	}
	return nil
}

// trace measures one server behind two taps, of which one traces it.
func (b *bench) trace(work string, server tracedServer) error {
	startTap := func(home string, flags ...string) (child, error) {
		command := append([]string{b.cli, "tap"}, flags...)
		command = append(append(command, "--"), server.command...)
		return b.start(io.Discard, cleanEnv(home), append(command, strconv.Itoa(tracedListeners))...)
	}
	plain, err := startTap(b.newFolder())
	if err != nil {
		return err
	}
	defer plain.stop()
	home := b.newFolder()
	traced, err := startTap(home, "--trace")
	if err != nil {
		return err
	}
	without, with, err := traceTurns.interleave(newCaller(plain.Stdin, plain.Stdout), newCaller(traced.Stdin, traced.Stdout))
	traced.stop()
	if err != nil {
		return err
	}

	turnsPerCall := tracedListeners * server.turns
	want := turnsPerCall * traceTurns.count * traceTurns.trips
	recorded, err := countRecorded(home, `"kind":"listener"`)
	if err != nil {
		return err
	}
	if recorded < want {
		return fmt.Errorf("the capture has only %d of %d turns", recorded, want)
	}
	b.report.add(line{
		work: work, unit: seconds, ours: (with - without) / float64(turnsPerCall), limit: 200e-6,
		note: fmt.Sprintf("%s against %s for %d turns", seconds(with), seconds(without), turnsPerCall),
	})
	return nil
}
