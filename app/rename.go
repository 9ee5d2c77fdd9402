package app

import (
	"mcploupe/app/archive"
	"mcploupe/app/settings"
)

// RenameServer names a saved server. Its files and secrets go by its ID, so they stay with it.
func (a *App) RenameServer(server *settings.Server, name string) error {
	if err := server.Rename(name); err != nil {
		return err
	}
	a.nameCaptures()
	a.UI.Changed()
	return nil
}

// nameCaptures lists the past captures of renamed servers under their new names.
func (a *App) nameCaptures() {
	names := map[string]string{}
	for _, server := range a.Saved.Servers {
		if server.Renamed {
			started, _ := server.Target.Resolve(server.Variables()) // with a value missing, it is as written
			names[archive.LineOf(started)] = server.Name
		}
	}
	a.Archive.SetServerNames(names)
}
