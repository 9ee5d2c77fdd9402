// Package settings holds the saved servers and the window's layout, and writes them to the workspace in the background.
package settings

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"mcploupe/app/home"
	"mcploupe/app/target"
	"mcploupe/app/ui"
	"mcploupe/app/workspace"
	"mcploupe/internal/base/vault"
)

const (
	// saveDelay is how long after a change the workspace is written, and so the most that a crash can lose.
	saveDelay = 250 * time.Millisecond
	// localID is the local server's folder in the workspace.
	localID = "local"
)

// Store is the workspace in memory.
type Store struct {
	Home    home.Dir
	Servers []*Server
	// Layout is changed by the window, which then calls SaveLayout.
	Layout workspace.Layout
	Vault  vault.Vault

	ui            *ui.Thread
	disk          diskQueue
	layoutFile    *workspace.Document[workspace.Layout]
	layoutChanged bool
	saveScheduled bool
}

// Open reads the workspace. A part that cannot be read is reported, and the rest is used.
func Open(thread *ui.Thread, dir home.Dir) *Store {
	s := &Store{Home: dir, ui: thread, disk: diskQueue{ui: thread}}
	saved, serversErr := workspace.LoadServers(string(dir))
	for _, one := range saved {
		server := newServer(s, one.Folder, one.Server, one.Target.Target(""))
		s.Servers = append(s.Servers, server)
	}
	var layoutErr error
	s.Layout, s.layoutFile, layoutErr = workspace.LoadLayout(string(dir))
	if err := errors.Join(serversErr, layoutErr); err != nil {
		thread.Report("Could not read part of the workspace", err)
	}
	return s
}

// Find returns the saved server that a target names, or nil.
func (s *Store) Find(wanted target.Target) *Server {
	for _, server := range s.Servers {
		if server.matches(wanted) {
			return server
		}
	}
	return nil
}

// FindOrAdd returns the saved server that a target names, and adds it first if there is none.
func (s *Store) FindOrAdd(wanted target.Target) *Server {
	if server := s.Find(wanted); server != nil {
		return server
	}
	id := uuid.NewString()[:8]
	record := workspace.Server{Version: workspace.Version, Name: defaultName(wanted), Added: time.Now()}
	if wanted.Demo {
		id = localID
	}
	record.Imported = wanted.Origin != nil
	server := newServer(s, workspace.FolderOf(string(s.Home), id), record, wanted)
	s.Servers = append(s.Servers, server)
	return server
}

// LastUsed returns the server that was selected last, or nil if there is none.
func (s *Store) LastUsed() *Server {
	if len(s.Servers) == 0 {
		return nil
	}
	return slices.MaxFunc(s.Servers, func(a, b *Server) int { return a.Used.Compare(b.Used) })
}

// Remove deletes a server's settings, secrets, arguments and history.
func (s *Store) Remove(server *Server) {
	s.Servers = slices.DeleteFunc(s.Servers, func(other *Server) bool { return other == server })
	server.removed = true
	hadSecrets := server.HasSecrets
	s.disk.write(func() error {
		if hadSecrets || server.savedSecrets != "" {
			server.storeSecrets("")
		}
		return server.Folder.Remove()
	}, func() {})
}

// SaveLayout writes Layout soon.
func (s *Store) SaveLayout() {
	s.layoutChanged = true
	s.saveSoon()
}

// saveSoon gathers the changes of a moment into one write.
func (s *Store) saveSoon() {
	if s.saveScheduled {
		return
	}
	s.saveScheduled = true
	s.ui.After(saveDelay, s.Flush)
}

// Flush starts writing all unsaved changes now.
func (s *Store) Flush() {
	s.saveScheduled = false
	for _, server := range s.Servers {
		server.flush()
	}
	if !s.layoutChanged {
		return
	}
	layout := s.Layout
	layout.Splits = maps.Clone(layout.Splits)
	s.save(&s.layoutChanged, func() error { return s.layoutFile.Save(layout) })
}

// Idle reports whether every change has reached the disk.
func (s *Store) Idle() bool { return !s.saveScheduled && s.disk.pending == 0 }
