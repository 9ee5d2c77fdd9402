package app

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"mcploupe/app/calls"
	"mcploupe/app/settings"
	"mcploupe/app/source"
	"mcploupe/app/target"
	"mcploupe/internal/base/rawjson"
)

// EntryOf returns the entry of a saved server, or nil if it is not open.
func (a *App) EntryOf(server *settings.Server) *Entry {
	for _, entry := range a.Entries {
		if entry.Client != nil && entry.Client.Settings == server {
			return entry
		}
	}
	return nil
}

// show selects a saved server without connecting, and opens it first if needed. It returns nil if that fails.
func (a *App) show(server *settings.Server) *Entry {
	entry := a.EntryOf(server)
	if entry == nil {
		store, err := a.newCapture()
		if err != nil {
			a.UI.Report("Could not create a capture for the connection", err)
			return nil
		}
		client := a.newClient(server, store)
		var feed source.Source
		if server.Target.Demo {
			feed = source.NewLocal(a.UI, client.Connection, store)
		} else {
			feed = source.NewClient(a.UI, client.Connection)
		}
		entry = a.addEntry(feed, store, client)
	}
	a.Select(entry)
	return entry
}

// Open selects a saved server, and connects it if it was not open. It returns nil if that fails.
func (a *App) Open(server *settings.Server) *Entry {
	wasOpen := a.EntryOf(server) != nil
	entry := a.show(server)
	if entry != nil && !wasOpen {
		entry.Client.Connection.Connect()
	}
	return entry
}

// Resume opens the server that was last used, or on the first start the local server.
func (a *App) Resume() {
	last := a.Saved.LastUsed()
	switch {
	case last == nil && a.Home.IsFirstStart():
		a.ShowLocal()
	case last == nil:
	case last.Connected:
		a.Open(last)
	default:
		a.show(last)
	}
}

// Add connects to a server and selects it. A server that is already saved keeps its arguments and history.
func (a *App) Add(wanted target.Target) *Entry {
	wanted = pinDirectory(wanted)
	a.Draft = target.Default()
	server := a.Saved.FindOrAdd(wanted)
	if wanted.Demo && a.EntryOf(server) == nil {
		server.Target = wanted
	}
	entry := a.show(server)
	if entry == nil {
		return nil
	}
	if !wanted.Demo && hasOptions(wanted) {
		server.WhenLoaded(func() {
			server.Target = wanted
			server.Imported = wanted.Origin != nil
		})
	}
	entry.Client.Connection.Connect()
	return entry
}

// pinDirectory sets the working directory of a command that names a relative file, since the next start may be elsewhere.
func pinDirectory(server target.Target) target.Target {
	isRelativeFile := func(word string) bool {
		_, err := os.Stat(word)
		return err == nil && !filepath.IsAbs(word)
	}
	namesFile := isRelativeFile(server.Command) || slices.ContainsFunc(server.Args, isRelativeFile)
	hasNoFolder := server.Origin == nil || server.IsPasted()
	if namesFile && hasNoFolder && server.Dir == "" {
		server.Dir, _ = os.Getwd()
	}
	return server
}

// hasOptions reports whether a target is more than a bare command or URL, which would leave the saved options alone.
func hasOptions(wanted target.Target) bool {
	bare, _ := target.Default().WithLine(wanted.Line())
	bare.Dir = wanted.Dir
	bare.Args = wanted.Args
	storedWanted, _ := wanted.Store()
	storedBare, _ := bare.Store()
	return !bytes.Equal(rawjson.MustEncode(storedWanted), rawjson.MustEncode(storedBare))
}

// ConnectLine connects to what is in the connection bar.
// An edit of the current server's line restarts that server, and the line of another server adds it.
func (a *App) ConnectLine(line string) error {
	current := a.Current
	if current != nil && line == current.Line() {
		if current.Client != nil {
			current.Client.Connection.Connect()
		}
		return nil
	}
	if current != nil && current.Kind() == source.KindClient {
		old := current.Client.Settings.Target
		edited, err := old.WithEditedLine(line)
		if err != nil {
			return err
		}
		// A server that has never answered has nothing to lose, and may have been mistyped.
		neverAnswered := !current.Client.Catalogs.Tools.Loaded
		if edited.Name() == old.Name() || neverAnswered {
			current.Client.Connection.Retarget(pinDirectory(edited))
			return nil
		}
	}
	added, err := a.Draft.WithLine(line)
	if err != nil {
		return err
	}
	a.Add(added)
	return nil
}

// RemoveServer closes a server, and deletes its settings, arguments and history. Its captures and saved calls stay.
func (a *App) RemoveServer(server *settings.Server) {
	a.CloseEntry(a.EntryOf(server))
	a.Saved.Remove(server)
}

// Local returns the local server and its entry, or nil if it is not running.
func (a *App) Local() (*source.Local, *Entry) {
	for _, entry := range a.Entries {
		if local, ok := entry.Source.(*source.Local); ok {
			return local, entry
		}
	}
	return nil, nil
}

// ShowLocal selects the local server, and starts it first if needed.
func (a *App) ShowLocal() {
	if _, entry := a.Local(); entry != nil {
		a.Select(entry)
		return
	}
	local := target.Default()
	local.Demo = true
	a.Add(local)
}

// OpenCalls opens a file of saved calls for the server that it names, or else for the current server.
// It returns that server's entry, or nil after reporting an error.
func (a *App) OpenCalls(path string) *Entry {
	path, _ = filepath.Abs(path) // reading reports a bad path
	server, err := calls.ServerFor(a.Saved, path)
	if err == nil && server == nil {
		server, err = a.currentServer()
	}
	if err != nil {
		a.UI.Report("Could not open the saved calls", err)
		return nil
	}
	server.Calls = path
	entry := a.Open(server)
	if entry != nil {
		entry.Client.Calls.Reload()
	}
	return entry
}

func (a *App) currentServer() (*settings.Server, error) {
	if a.Current == nil || a.Current.Client == nil {
		return nil, errors.New("the file names no server: connect to a server first")
	}
	return a.Current.Client.Settings, nil
}
