package reload

import (
	"path/filepath"
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/connection"
	"mcploupe/app/runs"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

func newReloader(f *apptest.Fixture) *Reloader {
	conn := f.Connection(mcptest.Stdio(mcptest.Behaviour{}))
	return New(f.UI, conn, runs.NewRunner(f.UI, conn))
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

func TestGuessFolder(t *testing.T) {
	reloader := newReloader(apptest.New(t, mcptest.NewUIThread()))
	server := &reloader.connection.Settings.Target
	mcptest.Equal(t, "without a clue", reloader.GuessFolder(), "")
	code := t.TempDir()
	server.Args = []string{"-u", t.TempDir(), mcptest.WriteFile(t, filepath.Join(code, "server.py"), "")}
	mcptest.Equal(t, "with a script", reloader.GuessFolder(), code)
	server.Dir = t.TempDir()
	mcptest.Equal(t, "with a working directory", reloader.GuessFolder(), server.Dir)
}
