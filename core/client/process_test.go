//go:build linux

package client_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func (s subject) process() (process mcptest.Process) {
	s.t.Helper()
	mcptest.Equal(s.t, "decoding", rawjson.Decode([]byte(s.text("process", `{}`)), &process), nil)
	return process
}

func TestNoiseIsRecordedAndTheConnectionLives(t *testing.T) {
	lines := []string{"Ledger ready", "", `{"jsonrpc":"2.0","id"`, "\xff\xfe", `{"level":"info","id":2,"method":"GET"}`, "[1,2]"}
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{Stdout: []byte(strings.Join(lines, "\n") + "\n")}))
	mcptest.Equal(t, "echo", s.text("echo", `{}`), `{}`)
	noise := mcptest.Records(t, s.store, capture.KindNoise)
	mcptest.Equal(t, "noise records", len(noise), len(lines))
	for i, record := range noise {
		mcptest.Equal(t, "noise", string(record.Raw), lines[i])
		mcptest.Contains(t, record.Fault, "log to stderr")
	}
}

func TestAwkwardFraming(t *testing.T) {
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{Trickle: true}))
	mcptest.Equal(t, "echo", s.text("echo", "{\"a\":\"x\u2028y\"}"), "{\"a\":\"x\u2028y\"}")
	records := mcptest.Records(t, s.store, capture.KindMessage)
	mcptest.Equal(t, "line ending", records[len(records)-1].EOL, "\r\n")

	mcptest.Equal(t, "length", len(connect(t, mcptest.Stdio(mcptest.Behaviour{})).text("big", `{"bytes":5000000}`)), 5000000)
}

func TestStderrFloodIsDrained(t *testing.T) {
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{StderrFlood: 600}))
	s.Close()
	mcptest.Equal(t, "stderr records", len(mcptest.Records(t, s.store, capture.KindStderr)), 600)
}

func TestDeathBySignal(t *testing.T) {
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{Stubborn: true}))
	process := s.process()
	_, outcome := s.hang()
	mcptest.Equal(t, "kill", syscall.Kill(process.PID, syscall.SIGKILL), nil)
	mcptest.Equal(t, "signal", wantKind(t, <-outcome, client.ErrRequest).Signal, "SIGKILL")
	mcptest.Eventually(t, "its child to end", func() bool { return !mcptest.Running(process.ChildPID) })
}

func TestStubbornServerAndItsChildAreEnded(t *testing.T) {
	t.Parallel()
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{Stubborn: true}))
	process := s.process()
	mcptest.Equal(t, "child runs", mcptest.Running(process.ChildPID), true)
	s.Close()
	mcptest.Equal(t, "server runs", mcptest.Running(process.PID), false)
	mcptest.Eventually(t, "its child to end", func() bool { return !mcptest.Running(process.ChildPID) })
}

func TestArgumentsEnvironmentAndFolderArePassedExactly(t *testing.T) {
	target := mcptest.Stdio(mcptest.Behaviour{})
	target.Args = []string{"a b", "", `"q"`, `C:\x\`, "$HOME;`id`", "--api-key", "hunter2-arg"}
	target.Env = append(target.Env, "GITHUB_TOKEN=hunter2-env")
	target.Dir = t.TempDir()
	s := connect(t, target)
	launch := string(mcptest.Must(os.ReadFile(s.store.Path())))
	mcptest.Equal(t, "a secret is in the capture", strings.Contains(launch, "hunter2"), false)

	process := s.process()
	mcptest.Equal(t, "arguments", slices.Equal(process.Args, target.Args), true)
	mcptest.Equal(t, "variable", slices.Contains(process.Env, "GITHUB_TOKEN=hunter2-env"), true)
	mcptest.Equal(t, "folder", process.Dir, target.Dir)
}

func TestLoginShellPathIsSearched(t *testing.T) {
	folder, target := t.TempDir(), mcptest.Stdio(mcptest.Behaviour{})
	shell := filepath.Join(folder, "shell")
	mcptest.Equal(t, "writing", os.WriteFile(shell, []byte("#!/bin/sh\necho Welcome\nPATH=$PATH:"+folder+" exec /bin/sh -c \"$4\"\n"), 0o700), nil)
	mcptest.Equal(t, "linking", os.Symlink(target.Command, filepath.Join(folder, "only-in-shell")), nil)
	t.Setenv("SHELL", shell)

	target.Command = "only-in-shell"
	mcptest.Contains(t, strings.Join(connect(t, target).process().Env, "\n"), ":"+folder)

	failure := wantKind(t, build(t, transport.Stdio{Command: "nowhere"}).Connect(t.Context()), client.ErrConnection)
	mcptest.Contains(t, failure.Error(), "nowhere was not found", "/usr/bin", folder)
}

func TestEraDetection(t *testing.T) {
	discover := func(member string) map[string]string { return map[string]string{schema.MethodDiscover: member} }
	cases := map[string]struct {
		behaviour mcptest.Behaviour
		want      schema.Revision
	}{
		"method not found":     {mcptest.Behaviour{}, "2025-11-25"},
		"another error":        {mcptest.Behaviour{Replies: discover(`"error":{"code":1,"message":"first initialize"}`)}, "2025-11-25"},
		"an empty result":      {mcptest.Behaviour{Replies: discover(`"result":{}`)}, "2025-11-25"},
		"silence":              {mcptest.Behaviour{OnProbe: "silence"}, "2025-11-25"},
		"exit":                 {mcptest.Behaviour{OnProbe: "exit"}, "2025-11-25"},
		"modern":               {mcptest.Behaviour{Modern: true}, "2026-07-28"},
		"slow and old":         {mcptest.Behaviour{StartDelayMS: 3300}, "2025-11-25"},
		"slow and modern":      {mcptest.Behaviour{StartDelayMS: 3300, Modern: true}, "2026-07-28"},
		"-32022 lists an old ": {mcptest.Behaviour{Replies: discover(`"error":{"code":-32022,"message":"no","data":{"supported":["2099-01-01","2025-06-18"]}}`)}, "2025-06-18"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := connect(t, mcptest.Stdio(c.behaviour), client.WithConnectTimeout(20*time.Second))
			mcptest.Equal(t, "revision", s.Server().Revision, c.want)
			mcptest.Equal(t, "name", s.Server().Info.Name, "mcptest")
			mcptest.Equal(t, "echo", s.text("echo", `{}`), `{}`)
		})
	}
}

func TestModernErrorNeverFallsBack(t *testing.T) {
	for _, answer := range []string{`{"code":-32022,"message":"no","data":{"supported":["2099-01-01"]}}`, `{"code":-32021,"message":"needs more"}`} {
		s := build(t, mcptest.Stdio(mcptest.Behaviour{Replies: map[string]string{schema.MethodDiscover: `"error":` + answer}}))
		wantKind(t, s.Connect(t.Context()), client.ErrConnection)
		mcptest.Equal(t, "sent", strings.Join(s.sentMethods(), " "), schema.MethodDiscover)
	}
}

func TestPinnedAndFallbackRevisions(t *testing.T) {
	old := mcptest.Stdio(mcptest.Behaviour{})
	s := connect(t, old, client.WithRevision(schema.Revision20241105))
	mcptest.Equal(t, "revision", s.Server().Revision, schema.Revision20241105)
	mcptest.Equal(t, "first message", s.sentMethods()[0], schema.MethodInitialize)
	mcptest.Equal(t, "fallback", connect(t, old, client.WithFallbackRevision(schema.Revision20250326)).Server().Revision, schema.Revision20250326)
	wantKind(t, build(t, old, client.WithRevision(schema.Revision20260728)).Connect(t.Context()), client.ErrConnection)
}
