package app

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"

	"mcploupe/app/source"
	"mcploupe/core/capture"
)

// WatchTaps makes each running tap appear in the side bar.
func (a *App) WatchTaps() { source.WatchTaps(a.UI, a.Home, a.addTap) }

func (a *App) addTap(tap *source.Tap, store *capture.Store) {
	entry := a.addEntry(tap, store, nil)
	tap.Debugger().OnPause = a.pauseLocalTimeouts
	tap.OnEnd = func() {
		if entry != a.Current {
			a.CloseEntry(entry) // its capture stays among the recent ones
		}
	}
	a.UI.Announce("Now recording " + tap.Name())

	// A client that restarts its server starts a new tap, which takes the old tap's place.
	old := a.Current
	if old != nil && old.Kind() == source.KindTap && old.State() == source.Recorded && old.Line() == tap.Line() {
		a.Select(entry)
		a.CloseEntry(old)
	}
}

// CanRestartTap reports whether the entry is a running tap that can restart its server.
func (e *Entry) CanRestartTap() bool {
	tap, isTap := e.Source.(*source.Tap)
	return isTap && tap.CanRestart()
}

// RestartTap restarts the server of an entry for which CanRestartTap is true.
func (a *App) RestartTap(entry *Entry) {
	entry.Source.(*source.Tap).Restart()
	a.UI.Announce("Asked the tap to restart " + entry.Name())
}

// ownProgram prefers mcploupe-cli if it is installed beside this program, since it starts faster.
func ownProgram() string {
	self, _ := os.Executable()
	if commands, err := exec.LookPath(filepath.Join(filepath.Dir(self), "mcploupe-cli")); err == nil {
		return commands
	}
	return cmp.Or(self, "mcploupe")
}
