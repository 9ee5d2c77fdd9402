package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"mcploupe/app/target"
	"mcploupe/core/event/rule"
	"mcploupe/core/server"
	"mcploupe/core/server/demo"
	"mcploupe/internal/files"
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
	// Holds are the messages that wait at a breakpoint, oldest first.
	Holds []*Hold
	// Endpoint is nil unless the server is open on a port.
	Endpoint *demo.Endpoint
	File     *rule.File

	owner     *Server
	tourEnded bool
	demo      *demo.Demo
	// ctx ends when the server is stopped, which releases what is held.
	ctx  context.Context
	stop context.CancelFunc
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
	l := &Local{owner: s, demo: demo.New(server.WithCapture(s.Store))}
	l.ctx, l.stop = context.WithCancel(context.Background())
	s.Local, s.Target.Local = l, l.demo.Transport()
	if s.Target.Timeout == target.Default().Timeout {
		s.Target.Timeout = localTimeout
	}
	l.demo.Listeners.Attach(l.hold)

	// What a listener logs is in its record, and so in the timeline.
	l.File = &rule.File{Path: s.Target.Listeners, Table: l.demo.Listeners, Logged: func(string, string) {}}
	if l.File.Path == "" {
		l.File.Path = filepath.Join(string(s.app.Home), "listeners.json")
		if _, err := os.Stat(l.File.Path); errors.Is(err, fs.ErrNotExist) {
			_ = files.WriteBytes(l.File.Path, demo.ExampleListeners) // Load says that the file is missing
		}
	}
	_, _ = l.File.Load() // the listeners panel shows what is wrong
	s.app.running.Go(func() { l.File.Watch(l.ctx, func(error) { s.app.changed() }) })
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

// release lets every held message go on, and returns the work of shutting down.
func (l *Local) release() (shutDown func()) {
	l.demo.Listeners.Attach(nil)
	l.stop()
	endpoint, grace := l.Endpoint, time.Duration(min(len(l.Holds), 1))*releaseGrace
	return func() {
		if endpoint != nil {
			endpoint.Close(grace)
		}
		l.demo.Close()
	}
}
