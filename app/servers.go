package app

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"

	"mcploupe/app/target"
	"mcploupe/app/workspace"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// Add connects to a server, and makes it the current one. One that is saved keeps its arguments and history.
func (a *App) Add(wanted target.Target) *Server {
	wanted, a.Draft = anchored(wanted), target.Default()
	at := slices.IndexFunc(a.Servers, func(saved *Server) bool { return saved.is(wanted) })
	if at < 0 {
		at, a.Servers = len(a.Servers), append(a.Servers, a.create(wanted))
	}
	server := a.Servers[at]
	if server.Asleep() && wanted.Demo {
		server.Target = wanted
	}
	if !server.wake() {
		return nil
	}
	// A bare line says nothing against the saved options.
	if bare, _ := target.Default().WithLine(wanted.Line()); !wanted.Demo && !sameOptions(bare, wanted) {
		server.whenLoaded(func() { server.Target, server.record.Imported = wanted, wanted.Origin != nil })
	}
	a.Select(server)
	server.Connect()
	return server
}

func (a *App) create(wanted target.Target) *Server {
	server, id := a.newServer(), uuid.NewString()[:8]
	if server.Target, server.Name = wanted, wanted.Name(); wanted.Demo {
		id = localID
	} else if wanted.Origin != nil {
		server.Name = human.Line(cmp.Or(wanted.Origin.Name, server.Name), 80)
	}
	server.folder = workspace.FolderOf(string(a.Home), id)
	server.record = workspace.Server{Version: workspace.Version, Added: time.Now(), Imported: wanted.Origin != nil}
	return server
}

// anchored fixes the folder of a command that names a file in it, since the next start may be elsewhere.
func anchored(server target.Target) target.Target {
	isNearby := func(word string) bool {
		_, err := os.Stat(word)
		return err == nil && !filepath.IsAbs(word)
	}
	if server.Origin == nil && server.Dir == "" && (slices.ContainsFunc(server.Args, isNearby) || isNearby(server.Command)) {
		server.Dir, _ = os.Getwd()
	}
	return server
}

func sameOptions(bare, wanted target.Target) bool {
	bare.Dir, bare.Args = wanted.Dir, wanted.Args
	masked, _ := wanted.Store()
	other, _ := bare.Store()
	return bytes.Equal(rawjson.MustEncode(masked), rawjson.MustEncode(other))
}

// is reports whether a target names this saved server.
func (s *Server) is(other target.Target) bool {
	own := s.Target
	switch {
	case s.folder == nil || own.Demo || other.Demo:
		return own.Demo && other.Demo
	case other.Origin != nil:
		return own.Origin != nil && own.Origin.File == other.Origin.File && own.Origin.Name == other.Origin.Name
	}
	return own.Origin == nil && own.Transport().String() == other.Transport().String() && (other.Dir == "" || other.Dir == own.Dir)
}

// ConnectLine acts on the connection bar. An edit of the current server's line
// restarts it with that, and the line of another server adds one.
func (a *App) ConnectLine(line string) error {
	current := a.Current
	if current != nil && line == current.ShownLine() {
		if current.State != Recorded {
			current.Connect()
		}
		return nil
	}
	if current != nil && current.State != Recorded && current.Local == nil {
		edited, err := current.Target.WithEditedLine(line)
		if err != nil {
			return err
		}
		// One that has never answered has nothing to lose, and may have been mistyped.
		if edited.Name() == current.Target.Name() || !current.Tools.loaded {
			current.Retarget(anchored(edited))
			return nil
		}
	}
	added, err := a.Draft.WithLine(line)
	if err == nil {
		a.Add(added)
	}
	return err
}

// Open goes to a server. One that was asleep is connected.
func (a *App) Open(server *Server) {
	if asleep := server.Asleep(); server.wake() {
		if a.Select(server); asleep {
			server.Connect()
		}
	}
}

// Select makes a server that is awake the current one. With nil, a new one can be added.
func (a *App) Select(server *Server) {
	if a.Current = server; server != nil {
		server.record.Used = time.Now()
		server.remember()
	}
	a.changed()
}

// Remove closes a capture, or puts a server to sleep. Its capture stays on disk.
func (a *App) Remove(server *Server) {
	if server.folder == nil || server.Asleep() {
		a.takeOff(server, nil)
		return
	}
	server.Disconnect()
	server.save()
	asleep := a.restore(workspace.Saved{Server: server.record, Folder: server.folder})
	asleep.record.HasSecrets = true // only the work on the disk knows
	a.takeOff(server, asleep)
}

func (a *App) takeOff(server, replacement *Server) {
	server.close()
	if at := slices.Index(a.Servers, server); at >= 0 && replacement != nil {
		a.Servers[at] = replacement
	} else if at >= 0 {
		a.Servers = slices.Delete(a.Servers, at, at+1)
	}
	if a.Current == server {
		if a.Current = nil; slices.ContainsFunc(a.Servers, isAwake) {
			a.Select(a.Servers[slices.IndexFunc(a.Servers, isAwake)])
		}
	}
	a.findPastCaptures()
}

func isAwake(server *Server) bool { return !server.Asleep() }
