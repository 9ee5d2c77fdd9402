// Package imports offers the servers in other clients' configuration files, and keeps an imported one up to date.
package imports

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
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

// Line is the server's command or URL, or what is wrong with its entry.
func (f Found) Line() string {
	if f.Err != nil {
		return human.Line(f.Err.Error(), 300)
	}
	return human.Line(f.Target.Masked().Line(), 300)
}

// Search looks in the usual places of other clients.
func Search() []Found {
	var found []Found
	for _, file := range config.Find() {
		found = append(found, foundIn(file)...)
	}
	return found
}

// Read returns the servers of one configuration file. It fails if there are none.
func Read(path string) ([]Found, error) {
	file := config.Load(path)
	if file.Err != nil {
		return nil, file.Err
	}
	if len(file.Entries) == 0 {
		return nil, errors.New(path + " lists no server")
	}
	return foundIn(file), nil
}

// FromSnippet returns the servers of pasted JSON configuration. It fails if there are none.
func FromSnippet(text string) ([]Found, error) {
	entries, err := config.ParseSnippet(text)
	return foundIn(config.File{Client: "pasted JSON", Entries: entries}), err
}

func foundIn(file config.File) []Found {
	fileName := filepath.Base(file.Path)
	source := cmp.Or(file.Client, fileName)
	var found []Found
	if file.Err != nil {
		found = append(found, Found{config.Entry{Name: fileName, Err: file.Err}, source})
	}
	for _, entry := range file.Entries {
		entry.Name = human.Line(entry.Name, 80)
		found = append(found, Found{entry, source})
	}
	return found
}

// Reread returns an imported server with the command or URL that its file has now.
// With an error it returns the server unchanged.
func Reread(server target.Target, callsFile string) (target.Target, error) {
	if server.IsPasted() {
		return server, nil
	}
	current, err := readOrigin(server.Origin, callsFile)
	if err != nil {
		return server, err
	}
	server.Command = current.Command
	server.Args = current.Args
	server.Env = current.Env
	server.Dir = current.Dir
	server.URL = current.URL
	server.Header = current.Header
	server.Origin = current.Origin
	return server, nil
}

func readOrigin(origin *target.Origin, callsFile string) (target.Target, error) {
	if origin.File == callsFile {
		file, err := suite.Load(callsFile)
		entry := config.ParseEntry(origin.Name, file.Server, callsFile)
		return entry.Target, cmp.Or(err, entry.Err)
	}
	file := config.Load(origin.File)
	for _, entry := range file.Entries {
		if entry.Name == origin.Name {
			return entry.Target, entry.Err
		}
	}
	return target.Target{}, cmp.Or(file.Err, fmt.Errorf("%s no longer has %s", origin.File, origin.Name))
}

// Describe shows what connecting to an imported server would run.
// The command is not masked, since a mask could hide what it does.
func Describe(server target.Target) string {
	masked := server.Masked()
	sections := []string{cmp.Or(masked.URL, server.Line())}
	add := func(title string, lines ...string) {
		if text := strings.Join(lines, "\n  "); text != "" {
			sections = append(sections, title+":\n  "+text)
		}
	}
	add("Working directory", cmp.Or(server.Dir, server.Origin.Folder))
	add("Environment", masked.Env...)
	add("Environment file", server.Origin.EnvFile)
	add("Headers", target.HeaderLines(masked.Header)...)
	add("Warnings", server.Origin.Warnings...)
	return strings.Join(sections, "\n\n")
}
