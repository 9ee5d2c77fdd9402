package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcploupe/app/config"
	"mcploupe/app/suite"
	"mcploupe/app/target"
	"mcploupe/internal/base/human"
)

// Found is a server in another client's configuration.
type Found struct {
	config.Entry
	// Source names the client, or else the file.
	Source string
}

// Line is its command or URL, or what is wrong with it.
func (f Found) Line() string {
	if f.Err != nil {
		return human.Line(f.Err.Error(), 300)
	}
	return human.Line(f.Target.Masked().Line(), 300)
}

func foundIn(file config.File) (found []Found) {
	source := cmp.Or(file.Client, filepath.Base(file.Path))
	if file.Err != nil {
		found = append(found, Found{config.Entry{Name: filepath.Base(file.Path), Err: file.Err}, source})
	}
	for _, entry := range file.Entries {
		entry.Name = human.Line(entry.Name, 80)
		found = append(found, Found{entry, source})
	}
	return found
}

// FindImports looks for the configuration of other clients.
func (a *App) FindImports() {
	Background(a, config.Find, func(files []config.File) {
		a.found = nil
		for _, file := range files {
			a.found = append(a.found, foundIn(file)...)
		}
	})
}

// Importable returns the servers that were found and are not saved yet.
func (a *App) Importable() []Found {
	return slices.DeleteFunc(slices.Clone(a.found), func(found Found) bool {
		return found.Err == nil && slices.ContainsFunc(a.Servers, func(server *Server) bool { return server.is(found.Target) })
	})
}

// ReadConfig reads a configuration that the user chose, and gives then its servers if it has any.
func (a *App) ReadConfig(path string, then func([]Found)) {
	Background(a, func() config.File { return config.Load(path) }, func(file config.File) {
		if file.Err != nil || len(file.Entries) == 0 {
			a.Report("Nothing can be imported", cmp.Or(file.Err, errors.New(path+" names no server")))
			return
		}
		then(foundIn(file))
	})
}

// Import saves a server that was found. Connecting asks before it runs anything.
func (a *App) Import(found Found) {
	if found.Err != nil {
		a.Report(found.Name+" cannot be imported", found.Err)
		return
	}
	a.Add(found.Target)
}

// reread returns an imported server with the command or address that its file has now.
func reread(server target.Target, callsFile string) (target.Target, error) {
	origin := server.Origin
	var entry config.Entry
	if origin.File == callsFile {
		file, err := suite.Load(callsFile)
		entry = config.ParseEntry(origin.Name, file.Server, callsFile)
		entry.Err = cmp.Or(err, entry.Err)
	} else {
		file := config.Load(origin.File)
		entry.Err = cmp.Or(file.Err, fmt.Errorf("%s no longer has %s", origin.File, origin.Name))
		if at := slices.IndexFunc(file.Entries, func(entry config.Entry) bool { return entry.Name == origin.Name }); at >= 0 {
			entry = file.Entries[at]
		}
	}
	if now := entry.Target; entry.Err == nil {
		server.Command, server.Args, server.Env, server.Dir = now.Command, now.Args, now.Env, now.Dir
		server.URL, server.Header, server.Origin = now.URL, now.Header, now.Origin
	}
	return server, entry.Err
}

// whatRuns shows the command just as it is, since a mask could hide what it does.
func whatRuns(server target.Target) string {
	masked := server.Masked()
	lines := []string{cmp.Or(masked.URL, server.Line())}
	for _, part := range [][2]string{
		{"Folder", cmp.Or(server.Dir, server.Origin.Folder)}, {"Environment", strings.Join(masked.Env, "\n  ")}, {"Environment file", server.Origin.EnvFile},
		{"Headers", strings.Join(target.HeaderLines(masked.Header), "\n  ")},
	} {
		if part[1] != "" {
			lines = append(lines, part[0]+":\n  "+part[1])
		}
	}
	return strings.Join(lines, "\n\n")
}

// Export returns the server as a client's configuration, with a tap before it if that is wanted.
func (s *Server) Export(client string, tapped bool) string {
	server := s.Target
	if tapped {
		if server = server.BehindTap(ownProgram()); os.Getenv("MCPLOUPE_HOME") != "" {
			server.Env = append(server.Env, "MCPLOUPE_HOME="+string(s.app.Home))
		}
	}
	return config.Export(client, strings.ToLower(strings.Join(strings.Fields(s.Name), "-")), server)
}
