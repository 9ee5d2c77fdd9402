package settings_test

import (
	"errors"
	"os"
	"testing"

	"github.com/zalando/go-keyring"

	"mcploupe/app/apptest"
	"mcploupe/app/settings"
	"mcploupe/app/target"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

func addServer(f *apptest.Fixture) *settings.Server {
	server := f.Store.FindOrAdd(apptest.Target(mcptest.Stdio(mcptest.Behaviour{})))
	server.LoadSecrets()
	server.Save()
	return server
}

func TestRemoveLeavesNoFolderEvenWithASavePending(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	server := addServer(f)
	f.Until("the first save", f.Store.Idle)
	folder := f.Store.Home.Join("workspace", server.Folder.ID)
	mcptest.Must(os.Stat(folder))

	server.SetSelected("tool", "queued")
	f.Store.Flush()
	server.SetSelected("tool", "not queued yet")
	f.Store.Remove(server)
	server.Write(func() error { return server.Folder.SaveList("tool", nil, server.Secrets) })
	f.Until("the disk", f.Store.Idle)
	if _, err := os.Stat(folder); !os.IsNotExist(err) {
		t.Errorf("the folder is still there: %v", err)
	}
}

func TestReopeningKeepsWhetherTheServerWasConnected(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	f.Connect(f.Connection(mcptest.Stdio(mcptest.Behaviour{})))
	f = f.Reopen()
	mcptest.Equal(t, "Connected after quitting", f.Store.Servers[0].Connected, true)

	f.ConnectionTo(f.Store.Servers[0]).Disconnect()
	f.Until("the disk", f.Store.Idle)
	mcptest.Equal(t, "Connected after disconnecting", f.Reopen().Store.Servers[0].Connected, false)
}

func TestAFailingDiskIsReportedOnceUntilItRecovers(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	server := addServer(f)
	full := errors.New("the disk is full")
	for _, err := range []error{full, full, nil, full} {
		server.Write(func() error { return err })
	}
	f.Until("the disk", f.Store.Idle)
	mcptest.Equal(t, "the reports", len(f.Errors), 2)
}

// blockWorkspace makes every save fail until the returned function is called.
func blockWorkspace(t *testing.T, f *apptest.Fixture) (unblock func()) {
	path := f.Store.Home.Join("workspace")
	mcptest.Equal(t, "error", os.WriteFile(path, nil, 0o600), nil)
	return func() { mcptest.Equal(t, "error", os.Remove(path), nil) }
}

func TestAFailedSaveIsRetried(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	unblock := blockWorkspace(t, f)
	server := addServer(f)
	f.Until("the report", func() bool { return len(f.Errors) == 1 })
	unblock()
	f.Until("the file", func() bool {
		_, err := os.Stat(f.Store.Home.Join("workspace", server.Folder.ID, "server.json"))
		return err == nil
	})
}

func TestAFailedSaveIsRetriedOnQuitting(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	unblock := blockWorkspace(t, f)
	addServer(f).SetSelected("tool", "echo")
	f.Until("the report", func() bool { return len(f.Errors) == 1 })
	unblock()
	mcptest.Equal(t, "the selection", f.Reopen().Store.Servers[0].Selected["tool"], "echo")
}

func TestAKeyringThatRefusesIsReported(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	f.Store.Vault.MemoryOnly = false // the keyring of a test is a mock
	server := addServer(f)
	setToken := func(value string) {
		server.SetVariable(target.Variable{Name: "token", Secret: true}, value)
		f.Until("the disk", f.Store.Idle)
	}
	setToken("one")
	keyring.MockInitWithError(errors.New("denied"))
	t.Cleanup(keyring.MockInit)
	setToken("two")
	setToken("three")
	f.Store.Remove(server)
	f.Until("the disk", f.Store.Idle)
	mcptest.Equal(t, "the reports", len(f.Errors), 2)
	mcptest.Contains(t, f.Errors[0].Detail, "refused to store")
	mcptest.Contains(t, f.Errors[1].Detail, "refused to delete")
}
