package app

import (
	"mcploupe/app/profile"
	"mcploupe/app/settings"
	"mcploupe/app/target"
	"mcploupe/app/ui"
)

// FindClients reads the clients of an entry's capture in the background. It reports an error if there is none.
func (a *App) FindClients(entry *Entry, done func([]*profile.Client)) {
	read := func() ([]*profile.Client, error) { return profile.Clients(a.UI.Context(), entry.Store) }
	ui.Try(a.UI, "Could not take a client profile", read, done)
}

// SavedServerFor returns the saved server that a capture's server is, or nil. It has the credentials that a capture masks.
func (a *App) SavedServerFor(recorded target.Target) *settings.Server {
	for _, server := range a.Saved.Servers {
		sameFolder := recorded.Dir == "" || recorded.Dir == server.Target.Dir
		if sameFolder && server.Target.Masked().Line() == recorded.Masked().Line() {
			return server
		}
	}
	return nil
}

// ConnectAs selects a saved server, and connects to it with a profile. It returns nil if that fails.
func (a *App) ConnectAs(server *settings.Server, as target.Profile) *Entry {
	entry := a.show(server)
	if entry != nil {
		entry.Client.Connection.SetProfile(as)
	}
	return entry
}
