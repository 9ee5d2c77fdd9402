package app

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"mcploupe/app/workspace"
	"mcploupe/internal/base/rawjson"
)

// localID is the local server's place in the workspace.
const localID = "local"

// memory is what a server keeps from one start to the next.
type memory struct {
	folder *workspace.Folder
	// record has the arguments as they were typed. They lose their secrets on the way to the disk.
	record        workspace.Server
	secretAnswers map[string]string
	// edited are the items whose arguments the record does not have yet.
	edited  map[*Item]bool
	changed bool
	// inVault belongs to the work on the disk.
	inVault string
}

// restore lists a saved server. It sleeps, with no capture or connection, until it is gone to.
func (a *App) restore(saved workspace.Saved) *Server {
	server := a.newServer()
	server.Name, server.Target, server.LogLevel = saved.Name, saved.Target.Target(""), saved.LogLevel
	server.folder, server.record = saved.Folder, saved.Server
	return server
}

func (a *App) loadWorkspace() {
	saved, serversErr := workspace.LoadServers(string(a.Home))
	for _, one := range saved {
		a.Servers = append(a.Servers, a.restore(one))
	}
	var layoutErr error
	a.Layout, a.layoutFile, layoutErr = workspace.LoadLayout(string(a.Home))
	if err := errors.Join(serversErr, layoutErr); err != nil {
		a.Report("Part of the workspace could not be read", err)
	}
}

// Resume goes to the server that was last used, or on first start to the local one.
func (a *App) Resume() {
	if len(a.Servers) == 0 {
		if a.Home.isFirstStart() {
			a.ShowLocal()
		}
		return
	}
	last := slices.MaxFunc(a.Servers, func(a, b *Server) int { return a.record.Used.Compare(b.record.Used) })
	if last.record.Connected {
		a.Open(last)
	} else if last.wake() {
		a.Select(last)
	}
}

// Asleep reports a saved server that has not been gone to.
func (s *Server) Asleep() bool { return s.Store == nil }

// wake gives a saved server a capture, and loads the rest of what is kept of it.
func (s *Server) wake() bool {
	if !s.Asleep() {
		return true
	}
	store, err := s.app.Home.NewCapture()
	if err != nil {
		s.app.Report("There is nowhere to record the connection", err)
		return false
	}
	if s.follow(store, false); s.Target.Demo {
		s.startLocal()
	}
	if !s.record.Used.IsZero() {
		s.load()
	}
	s.startWatching()
	s.LoadCalls()
	return true
}

func (s *Server) load() {
	type loaded struct {
		private
		lists [][]Definition
	}
	s.loading = true
	hasSecrets, catalogs := s.record.HasSecrets, s.Catalogs()
	onDisk(s.app, func() (kept loaded) {
		if hasSecrets {
			s.inVault = s.app.vault.Get(s.vaultKey())
			_ = rawjson.Decode([]byte(s.inVault), &kept.private) // what it lacks is asked for on connecting
		}
		for _, catalog := range catalogs {
			kept.lists = append(kept.lists, catalog.loadKept())
		}
		return kept
	}, func(kept loaded) {
		if s.loading, s.secretAnswers = false, kept.Answers; kept.Target != "" && s.Local == nil {
			s.Target = s.record.Target.Target(kept.Target)
		}
		for key, arguments := range kept.Arguments {
			s.editItem(key, func(item *workspace.Item) { item.Arguments = arguments })
		}
		for i, catalog := range catalogs {
			catalog.merge(kept.lists[i])
			catalog.loaded = len(kept.lists[i]) > 0
		}
		for _, work := range s.afterLoading {
			work()
		}
		if s.afterLoading = nil; s.State == Connecting {
			s.dial()
		}
	})
}

func (s *Server) whenLoaded(work func()) {
	if s.loading {
		s.afterLoading = append(s.afterLoading, work)
	} else {
		work()
	}
}

// remember has the server's record written soon.
func (s *Server) remember() {
	if s.folder != nil {
		s.changed = true
		s.app.saveSoon()
	}
}

func (s *Server) editItem(key string, edit func(*workspace.Item)) {
	if s.record.Items == nil {
		s.record.Items = map[string]workspace.Item{}
	}
	item := s.record.Items[key]
	edit(&item)
	if s.record.Items[key] = item; item == (workspace.Item{}) {
		delete(s.record.Items, key)
	}
	s.remember()
}

func (s *Server) save() {
	if !s.changed || s.loading {
		return
	}
	for item := range s.edited {
		s.editItem(item.key(), func(kept *workspace.Item) {
			if kept.Arguments, kept.AsTask = "", item.AsTask; item.Form().Filled() {
				kept.Arguments = item.Form().JSON()
			}
		})
	}
	clear(s.edited)
	s.changed, s.record.Name, s.record.LogLevel = false, s.Name, s.LogLevel
	hidden, server := private{Answers: maps.Clone(s.secretAnswers), Arguments: map[string]string{}}, s.Target
	server.Listeners = "" // --listeners is for one start
	s.record.Target, hidden.Target = server.Store()

	record, secrets := s.record, s.Secrets
	record.Items, record.Selected, record.Answers = maps.Clone(record.Items), maps.Clone(record.Selected), maps.Clone(record.Answers)
	s.app.write(func() error {
		for key, item := range record.Items {
			if public, _ := withoutSecrets(item.Arguments, secrets); public != item.Arguments {
				hidden.Arguments[key], item.Arguments = item.Arguments, public
				record.Items[key] = item
			}
		}
		text := strings.TrimPrefix(string(rawjson.MustEncode(hidden)), "{}")
		if record.HasSecrets = text != ""; text != s.inVault {
			s.app.vault.Set(s.vaultKey(), text)
			s.inVault = text
		}
		return s.folder.Save(record)
	})
}

// Pane is the name of the pane that the server was left on.
func (s *Server) Pane() string { return s.record.Pane }

// KeepPane remembers the pane that is shown.
func (s *Server) KeepPane(name string) {
	s.record.Pane = name
	s.remember()
}

// Forget closes a server, and deletes its settings, arguments and history. Its captures and saved calls stay.
func (a *App) Forget(server *Server) {
	a.takeOff(server, nil)
	a.write(func() error {
		if server.inVault != "" || server.Asleep() && server.record.HasSecrets {
			a.vault.Set(server.vaultKey(), "")
		}
		return server.folder.Remove()
	})
}
