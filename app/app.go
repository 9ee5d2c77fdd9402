// Package app is the window's model, with no toolkit in it. It wires the parts in its subpackages together
// into side-bar entries, and keeps the list of them.
//
// Its types belong to the UI thread. Slow work runs in the background, and hands its results back through package ui.
package app

import (
	"slices"
	"time"

	"mcploupe/app/archive"
	"mcploupe/app/home"
	"mcploupe/app/imports"
	"mcploupe/app/problem"
	"mcploupe/app/question"
	"mcploupe/app/runs"
	"mcploupe/app/settings"
	"mcploupe/app/target"
	"mcploupe/app/ui"
	"mcploupe/app/variables"
)

// App is the state of the window.
type App struct {
	UI   *ui.Thread
	Home home.Dir
	// Saved has the saved servers, open or not, and the window's layout.
	Saved *settings.Store
	// Entries are the open servers, taps and captures.
	Entries []*Entry
	// Current is nil while a server is being added.
	Current *Entry
	// Draft has the options for the server that is being added.
	Draft     target.Target
	Questions *question.Queue
	// Archive has the automatic captures.
	Archive *archive.Archive
	// Alerts are errors that wait for their dialog, oldest first.
	Alerts []Alert
	// Variables are the values that the user has kept, for all servers.
	Variables *variables.Set

	found []imports.Found
	// temporary holds the captures if Home cannot.
	temporary home.Dir
}

// Alert is an error, with the entry and the run that it concerns, if any.
type Alert struct {
	*problem.Problem
	Entry *Entry
	Run   *runs.Run
}

// New returns an app with the saved servers of a home, none of them open. Post runs a function on the UI thread.
func New(dir home.Dir, post func(func())) *App {
	a := &App{UI: ui.New(post), Home: dir, Draft: target.Default(), Variables: new(variables.Set)}
	a.UI.OnError = func(failure *problem.Problem) { a.Alerts = append(a.Alerts, Alert{Problem: failure}) }
	a.Questions = question.NewQueue(a.UI)
	a.Saved = settings.Open(a.UI, dir)
	a.Archive = archive.New(a.UI, dir)
	a.nameCaptures()
	return a
}

// Select makes an entry the current one. With nil, a new server can be added.
func (a *App) Select(entry *Entry) {
	a.Current = entry
	if entry != nil && entry.Client != nil {
		entry.Client.Settings.Used = time.Now()
		entry.Client.Settings.Save()
	}
	a.UI.Changed()
}

// IsOpen reports whether an entry has not been closed.
func (a *App) IsOpen(entry *Entry) bool { return slices.Contains(a.Entries, entry) }

// CloseEntry disconnects and closes an entry. Its settings and its capture stay on disk.
func (a *App) CloseEntry(entry *Entry) {
	if !a.IsOpen(entry) {
		return
	}
	if entry.Client != nil {
		entry.Client.Connection.Disconnect()
	}
	entry.close()
	a.Entries = slices.DeleteFunc(a.Entries, func(other *Entry) bool { return other == entry })
	if a.Current == entry {
		var next *Entry
		if len(a.Entries) > 0 {
			next = a.Entries[0]
		}
		a.Select(next)
	}
	a.Archive.Prune()
}

// Close saves and disconnects everything, and returns when no process or goroutine is left.
func (a *App) Close() {
	a.Saved.Flush()
	for _, entry := range a.Entries {
		entry.close()
	}
	a.Entries = nil
	a.UI.Close()
}
