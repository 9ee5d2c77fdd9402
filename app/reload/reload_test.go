package reload

import (
	"path/filepath"
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/catalog"
	"mcploupe/app/connection"
	"mcploupe/app/runs"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

func newReloader(f *apptest.Fixture) *Reloader {
	conn := f.Connection(mcptest.Stdio(mcptest.Behaviour{}))
	runner := runs.NewRunner(f.UI, conn)
	return New(f.UI, conn, runner, catalog.NewSet(f.UI, conn, runner).Tools)
}

func TestAMissingFolderIsReportedAndDropped(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	reloader := newReloader(f)
	reloader.Watch(f.Store.Home.Join("missing"))
	f.Until("the error", func() bool { return len(f.Errors) > 0 })
	mcptest.Equal(t, "the title", f.Errors[0].Title, "Could not watch the folder")
	mcptest.Equal(t, "the folder", reloader.Folder(), "")
}

func TestAChangeDoesNotStartADisconnectedServer(t *testing.T) {
	reloader := newReloader(apptest.New(t, mcptest.NewUIThread()))
	reloader.restart("server.py")
	mcptest.Equal(t, "the state", reloader.connection.State, connection.Disconnected)
}

func TestOnlyARestartThatWorkedIsCalledRestarted(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	reloader := newReloader(f)
	conn := reloader.connection
	f.Connect(conn)
	reloader.restart("server.py")
	mcptest.Equal(t, "at first", f.UI.Status, "Restarting because server.py changed")
	f.Until("the restart", func() bool { return conn.State == connection.Connected })
	mcptest.Equal(t, "after a success", f.UI.Status, "Restarted because server.py changed")

	conn.Settings.Target.Command = f.Store.Home.Join("missing")
	reloader.restart("server.py")
	f.Until("the failure", func() bool { return conn.State == connection.Failed })
	mcptest.Equal(t, "after a failure", f.UI.Status, "Did not restart after server.py changed")
}

func TestGuessFolder(t *testing.T) {
	reloader := newReloader(apptest.New(t, mcptest.NewUIThread()))
	server := &reloader.connection.Settings.Target
	mcptest.Equal(t, "without a clue", GuessFolder(reloader.connection.Settings), "")
	code := t.TempDir()
	server.Args = []string{"-u", t.TempDir(), mcptest.WriteFile(t, filepath.Join(code, "server.py"), "")}
	mcptest.Equal(t, "with a script", GuessFolder(reloader.connection.Settings), code)
	server.Dir = t.TempDir()
	mcptest.Equal(t, "with a working directory", GuessFolder(reloader.connection.Settings), server.Dir)
}
