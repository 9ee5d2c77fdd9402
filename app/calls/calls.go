// Package calls is a server's file of saved calls, with the outcome of each call's last run.
// Package suite reads the file and checks assertions.
package calls

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"mcploupe/app/config"
	"mcploupe/app/runs"
	"mcploupe/app/settings"
	"mcploupe/app/suite"
	"mcploupe/app/ui"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// List is the saved calls of one server.
type List struct {
	Calls []*Call
	// Err says why the file cannot be read.
	Err error

	ui       *ui.Thread
	settings *settings.Server
	runner   *runs.Runner
}

// New returns a server's saved calls, and starts reading them.
func New(thread *ui.Thread, server *settings.Server, runner *runs.Runner) *List {
	l := &List{ui: thread, settings: server, runner: runner}
	l.Reload()
	return l
}

// FileOf is where a server's calls are saved.
func FileOf(server *settings.Server) string {
	return cmp.Or(server.Calls, server.Home().Join("calls", server.Folder.ID+".json"))
}

// File is where the calls are saved.
func (l *List) File() string { return FileOf(l.settings) }

// Reload reads the file again.
func (l *List) Reload() { l.reload(func() {}) }

func (l *List) reload(done func()) {
	path := l.File()
	isDefaultFile := l.settings.Calls == ""
	read := func() (suite.File, error) { return suite.Load(path) }
	settings.Read(l.settings, read, func(file suite.File, err error) {
		if isDefaultFile && errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		l.Err = err
		l.setCalls(file.Calls)
		done()
	})
}

// setCalls keeps the outcome of each call that is unchanged.
func (l *List) setCalls(saved []suite.Call) {
	before := l.Calls
	l.Calls = nil
	for _, call := range saved {
		unchanged := slices.IndexFunc(before, func(old *Call) bool { return reflect.DeepEqual(old.Call, call) })
		if unchanged >= 0 {
			l.Calls = append(l.Calls, before[unchanged])
		} else {
			l.Calls = append(l.Calls, &Call{Call: call, Runs: l.runner.NewHistory("")})
		}
	}
}

// FromRun returns a run as a call to be saved, with an unused name and assertions that its result meets.
// It binds the variables that were kept from its result.
func (l *List) FromRun(run *runs.Run) suite.Call {
	call := requestOf(run)
	call.Name = l.unusedName(human.Line(cmp.Or(run.Use.URI, run.Request.Name, run.Request.Method), 80))
	call.Fails = run.Problem != nil || run.Result.IsError
	call.Bind = l.keptFrom(call)
	if result := run.Result; result != nil && result.Raw != nil && result.Size < runs.LargeResult {
		call.Expect = suite.Suggest(result.Raw.Whole().Text, l.valuesIn(run, call)...)
	}
	return call
}

// valuesIn returns as text the variables that a run used or gave. Assertions must not pin them, or reveal a secret one.
func (l *List) valuesIn(run *runs.Run, call suite.Call) (texts []string) {
	for _, name := range slices.Concat(run.Use.Names, call.Bind.Names()) {
		if variable, ok := l.runner.Variables.Get(name); ok {
			texts = append(texts, rawjson.Plain(variable.Value))
		}
	}
	return texts
}

// requestOf returns what a run asked for, with its variables in With in place of their values.
func requestOf(run *runs.Run) suite.Call {
	asked := run.Request
	call := suite.Call{With: run.Use.With}
	if call.With != "" {
		asked.Name = cmp.Or(run.Use.URI, asked.Name)
		asked.Arguments = run.Use.Arguments
	}
	switch {
	case asked.Name == "":
		call.Method = asked.Method
		call.Params = asked.Arguments
	case asked.Method == schema.MethodReadResource:
		call.Resource = asked.Name
	case asked.Method == schema.MethodGetPrompt:
		call.Prompt = asked.Name
		call.Arguments = asked.Arguments
	default:
		call.Tool = asked.Name
		call.Arguments = asked.Arguments
	}
	return call
}

func (l *List) unusedName(base string) string {
	name := base
	for number := 2; slices.ContainsFunc(l.Calls, func(call *Call) bool { return call.Name == name }); number++ {
		name = fmt.Sprint(base, " ", number)
	}
	return name
}

// HasSecrets reports whether a call has what looks like a credential, which its file would then hold in clear.
func (l *List) HasSecrets(call suite.Call) bool {
	arguments := string(call.Arguments) + string(call.Params)
	public, _ := settings.WithoutSecrets(arguments, l.settings.Secrets)
	return public != arguments
}

// Save writes a call to a file, which becomes the server's file of saved calls.
// The call replaces the one named oldName, or with "" is added. A nil call removes the old one.
func (l *List) Save(path, oldName string, call *suite.Call) error {
	path, err := filepath.Abs(strings.TrimSpace(path))
	if err != nil {
		return err
	}
	if path == l.File() {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
	}
	if err := suite.Put(path, l.serverEntry(path), oldName, call); err != nil {
		return err
	}
	if call != nil {
		if err := l.bindInEarlierCalls(path, *call); err != nil {
			return err
		}
	}
	l.settings.Calls = path
	l.settings.Save()
	l.ui.Announce("Saved in " + path)
	l.Reload()
	return nil
}

// serverEntry describes the server for the file at path. Nearby paths are relative, so that the file can be committed.
func (l *List) serverEntry(path string) rawjson.Value {
	server := l.settings.Target
	if origin := server.Origin; l.settings.Imported && origin != nil && !server.IsPasted() && origin.File != path {
		return rawjson.Object{
			{Name: "config", Value: rawjson.Quote(relativeIfNear(path, origin.File))},
			{Name: "name", Value: rawjson.Quote(origin.Name)},
		}.Raw()
	}
	server.Dir = relativeIfNear(path, server.Dir)
	return config.EntryJSON(server)
}

// relativeIfNear returns path relative to the folder of file, unless that leads more than one folder up.
func relativeIfNear(file, path string) string {
	relative, err := filepath.Rel(filepath.Dir(file), path)
	if err != nil || strings.Count(relative, "..") > 1 {
		return path
	}
	return filepath.ToSlash(relative)
}

// ServerFor returns the saved server that a file of saved calls belongs to, and adds it if the file describes a new one.
// It returns nil for a file that names no server.
func ServerFor(store *settings.Store, path string) (*settings.Server, error) {
	file, err := suite.Load(path)
	if err != nil {
		return nil, err
	}
	for _, server := range store.Servers {
		if FileOf(server) == path {
			return server, nil
		}
	}
	if file.Server == nil {
		return nil, nil
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	entry := config.ParseEntry(name, file.Server, path)
	if server := store.Find(entry.Target); server != nil {
		return server, nil
	}
	if entry.Err != nil {
		return nil, entry.Err
	}
	return store.FindOrAdd(entry.Target), nil
}
