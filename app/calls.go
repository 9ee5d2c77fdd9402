package app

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
	"mcploupe/app/suite"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// SavedCall is a call of the server's file of saved calls, with how it last went.
type SavedCall struct {
	suite.Call
	Runs Runs
	// Judged says that Failures are those of the run that is shown.
	Judged   bool
	Failures []suite.Failure
}

// CallsFile is where the server's calls are saved.
func (s *Server) CallsFile() string {
	return cmp.Or(s.record.Calls, filepath.Join(string(s.app.Home), "calls", s.folder.ID+".json"))
}

// LoadCalls reads the file of saved calls again.
func (s *Server) LoadCalls() { s.loadCalls(func() {}) }

func (s *Server) loadCalls(then func()) {
	path, chosen := s.CallsFile(), s.record.Calls != ""
	var file suite.File
	onDisk(s.app, func() (err error) {
		if file, err = suite.Load(path); errors.Is(err, fs.ErrNotExist) && !chosen {
			return nil
		}
		return err
	}, func(err error) {
		known := s.Calls
		s.Calls, s.CallsErr = nil, err
		for _, call := range file.Calls {
			at := slices.IndexFunc(known, func(old *SavedCall) bool { return reflect.DeepEqual(old.Call, call) })
			if at < 0 {
				s.Calls = append(s.Calls, &SavedCall{Call: call, Runs: Runs{server: s}})
			} else {
				s.Calls = append(s.Calls, known[at])
			}
		}
		then()
	})
}

// OpenCalls opens a file of saved calls, for the server that it names or else for the current one.
func (a *App) OpenCalls(path string, then func(*Server)) {
	path, _ = filepath.Abs(path) // Load reports a path that leads nowhere
	file, err := suite.Load(path)
	server := a.Current
	at := slices.IndexFunc(a.Servers, func(saved *Server) bool { return saved.folder != nil && saved.CallsFile() == path })
	switch {
	case err != nil:
	case at >= 0:
		server = a.Servers[at]
	case file.Server != nil:
		entry := config.ParseEntry(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), file.Server, path)
		if at = slices.IndexFunc(a.Servers, func(saved *Server) bool { return saved.is(entry.Target) }); at >= 0 {
			server = a.Servers[at]
		} else if err = entry.Err; err == nil {
			server = a.create(entry.Target)
			a.Servers = append(a.Servers, server)
		}
	case server == nil || server.folder == nil:
		err = errors.New("the file names no server: connect to one first")
	}
	if err != nil {
		a.Report("The saved calls cannot be opened", err)
		return
	}
	server.record.Calls = path
	if a.Open(server); !server.Asleep() {
		server.LoadCalls()
		then(server)
	}
}

// CallOf returns a run as a call to be saved, with assertions that its result meets.
func (s *Server) CallOf(run *Run) suite.Call {
	request := run.Request
	call := suite.Call{Fails: run.Problem != nil || run.Result.IsError}
	switch {
	case request.Name == "":
		call.Method, call.Params = request.Method, request.Arguments
	case request.Method == schema.MethodReadResource:
		call.Resource = request.Name
	case request.Method == schema.MethodGetPrompt:
		call.Prompt, call.Arguments = request.Name, request.Arguments
	default:
		call.Tool, call.Arguments = request.Name, request.Arguments
	}
	if result := run.Result; result != nil && result.Raw != nil && result.Size < largeResult {
		call.Expect = suite.Suggest(result.Raw.Whole().Text)
	}
	base := human.Line(cmp.Or(request.Name, request.Method), 80)
	call.Name = base
	for number := 2; slices.ContainsFunc(s.Calls, func(saved *SavedCall) bool { return saved.Name == call.Name }); number++ {
		call.Name = fmt.Sprint(base, " ", number)
	}
	return call
}

// HasSecrets reports whether a call has what looks like a credential, which its file would then have too.
func (s *Server) HasSecrets(call suite.Call) bool {
	arguments := string(call.Arguments) + string(call.Params)
	public, _ := withoutSecrets(arguments, s.Secrets)
	return public != arguments
}

// SaveCall writes a call to a file, in place of the one of that name or as a
// new one, or with nil removes it. The file becomes the server's.
func (s *Server) SaveCall(path, oldName string, call *suite.Call) error {
	path, err := filepath.Abs(strings.TrimSpace(path))
	if err == nil && path == s.CallsFile() {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = suite.Put(path, s.entryFor(path), oldName, call)
	}
	if err == nil {
		s.record.Calls = path
		s.remember()
		s.app.announce("Saved in " + path)
		s.LoadCalls()
	}
	return err
}

// entryFor describes the server for a file at path. Where that is in a project, it names no path of this computer that it need not.
func (s *Server) entryFor(path string) rawjson.Value {
	server := s.Target
	nearby := func(other string) (string, bool) {
		relative, err := filepath.Rel(filepath.Dir(path), other)
		return filepath.ToSlash(relative), err == nil && strings.Count(relative, "..") <= 1
	}
	if origin := server.Origin; s.record.Imported && origin != nil && origin.File != path {
		file, ok := nearby(origin.File)
		if !ok {
			file = origin.File
		}
		return rawjson.Object{{Name: "config", Value: rawjson.Quote(file)}, {Name: "name", Value: rawjson.Quote(origin.Name)}}.Raw()
	}
	if folder, ok := nearby(server.Dir); ok {
		server.Dir = folder
	}
	return config.EntryJSON(server)
}
