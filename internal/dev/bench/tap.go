//go:build linux

package main

import (
	"errors"
	"io"
	"path/filepath"
	"time"
)

// tapTurns are long enough to include the tap's recording, and the pause lets that finish.
var tapTurns = turns{count: 21, trips: 500, pause: 50 * time.Millisecond}

func tapRow(b *bench) error {
	if err := b.buildCLI(); err != nil {
		return err
	}
	everything := filepath.Join(peers, "mcp-server-everything")
	return errors.Join(b.tap("the bench server", b.server), b.tap("server-everything", everything))
}

func (b *bench) tap(name, server string) error {
	home := b.newFolder()
	relay, err := b.start(io.Discard, nil, b.server, "-relay", server)
	if err != nil {
		return err
	}
	defer relay.stop()
	tap, err := b.start(io.Discard, cleanEnv(home), b.cli, "tap", "--", server)
	if err != nil {
		return err
	}
	relayed, tapped, err := tapTurns.interleave(newCaller(relay.Stdin, relay.Stdout), newCaller(tap.Stdin, tap.Stdout))
	tap.stop()
	if err == nil {
		err = checkRecorded(home, "Echo: hello", tapTurns.count*tapTurns.trips)
	}
	if err == nil {
		b.report.add(line{
			work: "a tap against a relay, to " + name, unit: times, ours: tapped / relayed, limit: 1.1,
			note: seconds(tapped) + " against " + seconds(relayed),
		})
	}
	return err
}
