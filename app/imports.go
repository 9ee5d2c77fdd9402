package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcploupe/app/config"
	"mcploupe/app/home"
	"mcploupe/app/imports"
	"mcploupe/app/settings"
	"mcploupe/app/ui"
	"mcploupe/internal/base/human"
)

// FindImports looks for the configuration of other clients, in the background.
func (a *App) FindImports() {
	ui.Background(a.UI, imports.Search, func(found []imports.Found) { a.found = found })
}

// Importable returns the servers that were found and are not saved yet.
func (a *App) Importable() []imports.Found {
	var importable []imports.Found
	for _, found := range a.found {
		if found.Err != nil || a.Saved.Find(found.Target) == nil {
			importable = append(importable, found)
		}
	}
	return importable
}

// ReadConfig reads the servers of a configuration file that the user chose.
func (a *App) ReadConfig(path string, done func([]imports.Found)) {
	read := func() ([]imports.Found, error) { return imports.Read(path) }
	ui.Try(a.UI, "Could not import from the file", read, done)
}

// Import saves a server that was found. Connecting asks for approval before it runs anything.
func (a *App) Import(found imports.Found) {
	if found.Err != nil {
		a.UI.Report("Could not import "+found.Name, found.Err)
		return
	}
	a.Add(found.Target)
}

// ImportAll saves servers without connecting. Each asks for approval when it is first opened.
func (a *App) ImportAll(servers []imports.Found) {
	var failures []error
	for _, found := range servers {
		if found.Err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", found.Name, found.Err))
			continue
		}
		a.Saved.FindOrAdd(pinDirectory(found.Target)).Save()
	}
	if len(failures) > 0 {
		a.UI.Report("Could not import "+human.Count(len(failures), "server"), errors.Join(failures...))
	}
	a.UI.Changed()
}

// Route is how another client reaches a server. Its value is its label.
type Route string

// The routes.
const (
	Direct          Route = "Connect directly"
	ThroughTap      Route = "Add a tap, to inspect that client's traffic here"
	ThroughDebugger Route = "Give a coding agent the debugger, and watch it here"
)

// ConfigFor returns a server as another client's configuration. A tap watches watchFolder, unless that is empty.
func (a *App) ConfigFor(server *settings.Server, client string, route Route, watchFolder string) string {
	exported := server.Target
	name := strings.ToLower(strings.Join(strings.Fields(server.Name), "-"))
	switch route {
	case ThroughTap:
		exported = exported.BehindTap(ownProgram())
		if watchFolder != "" {
			// The client starts the tap in a working folder of its own.
			folder, _ := filepath.Abs(watchFolder) // which fails only with no working folder
			exported.Args = slices.Insert(exported.Args, 1, "--watch", folder)
		}
	case ThroughDebugger:
		exported = exported.BehindDebugger(ownProgram())
		name += "-debugger"
	}
	if route != Direct && os.Getenv(home.Variable) != "" {
		exported.Env = append(exported.Env, home.Variable+"="+string(a.Home))
	}
	return config.Export(client, name, exported)
}
