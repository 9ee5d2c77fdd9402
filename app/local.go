package app

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"mcploupe/app/target"
	"mcploupe/core/server"
	"mcploupe/core/server/demo"
	"mcploupe/internal/base/files"
)

const (
	// usualPort is tried first, so that an outside client's configuration stays right.
	usualPort = "7391"
	// localTimeout leaves time to look at a held message.
	localTimeout = time.Hour
	// releaseGrace is how long released messages get to reach an outside client on closing.
	releaseGrace = 500 * time.Millisecond
)

// Local is the local server, running in this process.
type Local struct {
	// Endpoint is nil unless the server is open on a port.
	Endpoint *demo.Endpoint

	owner *Server
	demo  *demo.Demo
}

// LocalServer returns the local server if it is running, or nil.
func (a *App) LocalServer() *Server {
	if at := slices.IndexFunc(a.Servers, func(server *Server) bool { return server.Local != nil }); at >= 0 {
		return a.Servers[at]
	}
	return nil
}

// ShowLocal goes to the local server, and starts it first if need be.
func (a *App) ShowLocal() {
	if running := a.LocalServer(); running != nil {
		a.Select(running)
		return
	}
	local := target.Default()
	local.Demo = true
	a.Add(local)
}

func (s *Server) startLocal() {
	s.Local = &Local{owner: s, demo: demo.New(server.WithCapture(s.Store))}
	if s.Target.Local = s.Local.demo.Transport(); s.Target.Timeout == target.Default().Timeout {
		s.Target.Timeout = localTimeout
	}
	listeners := s.Target.Listeners
	if listeners == "" {
		listeners = filepath.Join(string(s.app.Home), "listeners.json")
		if _, err := os.Stat(listeners); errors.Is(err, fs.ErrNotExist) {
			_ = files.WriteBytes(listeners, demo.ExampleListeners) // loading says that the file is missing
		}
	}
	s.startDebugger(s.Local.demo.Listeners, listeners)
	s.Debugger.table.Attach(s.Debugger.hold)
}

// TogglePort opens the server on a loopback port for an outside client, or closes the port.
func (l *Local) TogglePort() {
	defer l.owner.app.changed()
	if l.Endpoint != nil {
		l.Endpoint.Close(0)
		l.Endpoint = nil
		return
	}
	var err error
	if l.Endpoint, err = l.demo.Listen(usualPort); err != nil {
		l.Endpoint, err = l.demo.Listen("0")
	}
	if err != nil {
		l.owner.app.Report("No port could be opened", err)
	}
}

// release holds no more messages, and returns the work of shutting down.
func (l *Local) release() (shutDown func()) {
	l.demo.Listeners.Attach(nil)
	endpoint, grace := l.Endpoint, time.Duration(min(len(l.owner.Debugger.Holds), 1))*releaseGrace
	return func() {
		if endpoint != nil {
			endpoint.Close(grace)
		}
		l.demo.Close()
	}
}
