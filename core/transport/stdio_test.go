package transport_test

import (
	"errors"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

func TestStdioPassesLinesAndClosesStdinFirst(t *testing.T) {
	peer := dial(t, mcptest.Cat())
	mcptest.Equal(t, "echoed line", peer.exchange(ping, ""), ping)
	peer.conn.Close()

	exit := peer.records(capture.KindExit)[0]
	mcptest.Equal(t, "exit status", *exit.Process.ExitStatus, 0)
	mcptest.Equal(t, "error", exit.Error, "")
	mcptest.Equal(t, "calls of Ended", len(peer.ended), 0)
}

func TestStdioReportsAnExitWithTheLastLinesOfStderr(t *testing.T) {
	peer := dial(t, mcptest.Shell(t, `i=0; while [ $i -lt 25 ]; do i=$((i+1)); echo $i >&2; done; exit 3`))
	exit, ok := errors.AsType[*wire.ExitError](<-peer.ended)
	if !ok {
		t.Fatal("the connection did not end with an ExitError")
	}
	mcptest.Equal(t, "how", exit.How(), "exited with status 3")
	mcptest.Equal(t, "tail", strings.Join(exit.Stderr, " "), "6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25")
	mcptest.Equal(t, "recorded lines", len(peer.records(capture.KindStderr)), 25)
}

func TestStdioStopsAServerThatClosesStdout(t *testing.T) {
	peer := dial(t, mcptest.Shell(t, `exec cat >/dev/null`))
	mcptest.Equal(t, "error", (<-peer.ended).Error(), "the process closed its stdout")
}

func TestStdioMasksCredentials(t *testing.T) {
	server := mcptest.Shell(t, "cat")
	server.Args = append(server.Args, "--token", "hunter2")
	server.Env = []string{"API_KEY=hunter2", "MODE=dev"}
	mcptest.Equal(t, "name", server.String(), server.Command+" -c cat --token '[masked]'")

	launch := dial(t, server).records(capture.KindProcess)[0]
	mcptest.Equal(t, "arguments", strings.Join(launch.Process.Args, " "), "-c cat --token [masked]")
	mcptest.Equal(t, "environment", strings.Join(launch.Process.Env, " "), "API_KEY=[masked] MODE=dev")
	mcptest.Equal(t, "masked", launch.Masked, true)
}
