// Package mcptest has a server that misbehaves on request, and launchers for
// peers that we did not write. It is for tests only.
package mcptest

import (
	"os"
	"testing"
	"time"

	"github.com/zalando/go-keyring"
	"go.uber.org/goleak"

	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
)

const behaviourVariable = "MCPTEST_BEHAVIOUR"

// Behaviour is how the server acts apart from its tools, which server.go lists.
type Behaviour struct {
	// Modern makes it speak 2026-07-28 only. Otherwise it speaks the handshake era only.
	Modern bool
	// OnProbe is "silence" or "exit", for a server of the handshake era.
	OnProbe string
	// Replies has, by method, what replaces the result or error member of its reply.
	// The text "silence" means no reply.
	Replies map[string]string
	// Pages has the results of tools/list, by cursor.
	Pages map[string]string

	// The rest is for stdio.

	// SDK serves SDKServer in place of ours.
	SDK          bool
	StartDelayMS int
	Stdout       []byte
	Stderr       string
	// StderrFlood is a number of kilobytes to write there first.
	StderrFlood int
	ExitStatus  *int
	// StartsFile gets a byte for each start, and the first FailStarts of them exit.
	StartsFile string
	FailStarts int
	// Trickle writes each message in small pieces, ending in CRLF.
	Trickle bool
	// Stubborn ignores TERM and the end of stdin, and has a child that does the same.
	Stubborn bool
	// Idle is that child.
	Idle bool
}

// Main is a TestMain. It lets the test binary act as a stdio server, and
// fails the tests if they leave a goroutine behind.
func Main(m *testing.M, options ...goleak.Option) {
	playCatIfAsked()
	var behaviour Behaviour
	if err := rawjson.Decode([]byte(os.Getenv(behaviourVariable)), &behaviour); err == nil {
		os.Exit(serveStdio(behaviour))
	}
	// No test may touch the keyring of whoever runs it, nor may a program that it starts.
	keyring.MockInit()
	_ = os.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+os.DevNull)
	goleak.VerifyTestMain(m, options...)
}

// Stdio returns a transport that starts the server as a process.
func Stdio(behaviour Behaviour) transport.Stdio {
	self, err := os.Executable()
	if err != nil {
		panic(err)
	}
	// The race detector would otherwise add a second to every exit.
	env := []string{behaviourVariable + "=" + string(rawjson.MustEncode(behaviour)), "GORACE=atexit_sleep_ms=0"}
	return transport.Stdio{Command: self, Env: env}
}

// Eventually waits for a condition, with a limit that only a hang should reach.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
