// Package apptest has the fixture that the parts of the window's model share. It is for tests only.
package apptest

import (
	"testing"

	"mcploupe/app/connection"
	"mcploupe/app/home"
	"mcploupe/app/problem"
	"mcploupe/app/question"
	"mcploupe/app/settings"
	"mcploupe/app/target"
	"mcploupe/app/ui"
	"mcploupe/core/transport"
)

// Loop is an mcptest.UIThread. Only test files may import mcptest, so they pass one in.
type Loop interface {
	Post(work func())
	Until(t testing.TB, what string, condition func() bool)
}

// Fixture is a workspace in a temporary folder, with the test's goroutine as the UI thread.
type Fixture struct {
	UI        *ui.Thread
	Store     *settings.Store
	Questions *question.Queue
	// Errors are what a window would have shown in dialogs.
	Errors []*problem.Problem

	t           *testing.T
	loop        Loop
	connections []*connection.Connection
}

// New returns a fixture that lasts as long as the test. It never uses the system keyring.
func New(t *testing.T, loop Loop) *Fixture { return open(t, loop, home.Dir(t.TempDir())) }

func open(t *testing.T, loop Loop, dir home.Dir) *Fixture {
	f := &Fixture{t: t, loop: loop}
	f.UI = ui.New(f.loop.Post)
	f.UI.OnError = func(failure *problem.Problem) { f.Errors = append(f.Errors, failure) }
	f.Store = settings.Open(f.UI, dir)
	f.Store.Vault.MemoryOnly = true
	f.Questions = question.NewQueue(f.UI)
	t.Cleanup(f.close)
	return f
}

func (f *Fixture) close() {
	for _, conn := range f.connections {
		conn.Close()
	}
	f.Store.Flush()
	f.UI.Close()
}

// Reopen closes the fixture as quitting does, and returns another on the same workspace.
func (f *Fixture) Reopen() *Fixture {
	f.close()
	return open(f.t, f.loop, f.Store.Home)
}

// Until runs the UI thread until a condition holds.
func (f *Fixture) Until(what string, condition func() bool) {
	f.t.Helper()
	f.loop.Until(f.t, what, condition)
}

// Target returns a target that starts a process, without retries.
func Target(process transport.Stdio) target.Target {
	server := target.Default()
	server.Command = process.Command
	server.Env = process.Env
	server.Retries = 0
	return server
}

// Connection returns a connection to a process, which is not started yet.
func (f *Fixture) Connection(process transport.Stdio) *connection.Connection {
	return f.ConnectionTo(f.Store.FindOrAdd(Target(process)))
}

// ConnectionTo is Connection for a saved server.
func (f *Fixture) ConnectionTo(server *settings.Server) *connection.Connection {
	server.LoadSecrets()
	store, err := f.Store.Home.NewCapture()
	if err != nil {
		f.t.Fatal(err)
	}
	conn := connection.New(f.UI, server, store, f.Questions)
	f.connections = append(f.connections, conn)
	f.t.Cleanup(func() {
		f.close()
		if err := store.Close(); err != nil {
			f.t.Error(err)
		}
	})
	return conn
}

// Connect connects, and waits for the handshake.
func (f *Fixture) Connect(conn *connection.Connection) {
	f.t.Helper()
	conn.Connect()
	f.Until("the connection", func() bool { return conn.State != connection.Connecting })
	if conn.State != connection.Connected {
		f.t.Fatalf("the connection is %s: %+v", conn.State, conn.Problem)
	}
}
