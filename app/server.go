package app

import (
	"context"

	"mcploupe/app/eventlog"
	"mcploupe/app/problem"
	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/secret"
)

// State is how a server stands.
type State string

// The states. A Recorded server is a capture that was opened.
const (
	Disconnected State = "disconnected"
	Connecting   State = "connecting"
	Connected    State = "connected"
	Failed       State = "failed"
	Recorded     State = "capture"
)

// Server is an entry of the side bar. Its log, selection and arguments outlast its connections.
type Server struct {
	Name   string
	Target target.Target
	State  State
	// Attempt counts the attempts while it is connecting.
	Attempt int
	// Problem says why it has failed.
	Problem *problem.Problem
	Info    client.Server
	Secrets secret.Set

	// Local is set for the local server.
	Local *Local
	// Tap is set for the capture of a tap, and Debugger for either.
	Tap      *Tap
	Debugger *Debugger
	Problems Problems
	// SignIn is set for a URL, once connecting has been tried.
	SignIn *SignIn

	Store *capture.Store
	Log   *eventlog.Log

	Tools, Resources, Prompts *Catalog
	// Sent has the requests that were sent by hand.
	Sent     Runs
	LogLevel schema.LogLevel
	// Calls are its saved calls, and CallsErr says why their file cannot be read.
	Calls    []*SavedCall
	CallsErr error

	memory
	// loading is set while what is kept of it is being read, and afterLoading is due then.
	loading      bool
	afterLoading []func()
	closed       bool

	app  *App
	link *link
	// ended is closed once every earlier connection is over.
	ended     chan struct{}
	stopLog   context.CancelFunc
	logEnded  chan struct{}
	onConnect func()
	running   []*Run
	// completions counts the requests for suggestions.
	completions int
	// lastCall is run again after a change in the watched folder. Quiet says that a failure to connect opens no dialog.
	lastCall, stopWatching func()
	quiet                  bool
}

func (a *App) newServer() *Server {
	server := &Server{app: a, State: Disconnected, Secrets: secret.NewSet(nil), ended: make(chan struct{}), stopWatching: func() {}}
	close(server.ended)
	server.edited, server.Sent = map[*Item]bool{}, Runs{server: server, key: sentKey}
	server.Tools, server.Resources, server.Prompts = newCatalog(server, Tool), newCatalog(server, Resource, Template), newCatalog(server, Prompt)
	return server
}

// follow gives the server its capture, and keeps its log up to date.
func (s *Server) follow(store *capture.Store, poll bool) {
	s.Store, s.Log, s.logEnded = store, eventlog.New(store), make(chan struct{})
	s.Log.SetSecrets(s.Secrets)
	var following context.Context
	following, s.stopLog = context.WithCancel(s.app.ctx)
	s.app.running.Go(func() {
		defer close(s.logEnded)
		s.Log.Follow(following, poll, s.app.changed)
	})
}

// CapturePath is "" for a server that is asleep.
func (s *Server) CapturePath() string {
	if s.Asleep() {
		return ""
	}
	return s.Store.Path()
}

// Catalogs returns the tools, the resources and the prompts.
func (s *Server) Catalogs() []*Catalog { return []*Catalog{s.Tools, s.Resources, s.Prompts} }

func (s *Server) close() {
	if s.closed = true; s.Asleep() {
		return
	}
	s.stopWatching()
	shutDownLocal := func() {}
	if s.Local != nil {
		shutDownLocal = s.Local.release()
	}
	if s.Debugger != nil {
		s.Debugger.stop()
	}
	s.Disconnect()
	s.stopLog()
	ended := s.ended
	s.app.running.Go(func() {
		<-ended
		shutDownLocal()
		<-s.logEnded
		_ = s.Store.Close() // the status bar has shown any loss
	})
}

// ShownLine is the server's command line or URL with its credentials masked, or a capture's path.
// The local server has none.
func (s *Server) ShownLine() string {
	if s.Local != nil {
		return ""
	}
	if s.Tap != nil {
		return s.Tap.Line
	}
	if s.State == Recorded {
		return s.Store.Path()
	}
	return s.Target.Masked().Line()
}

// Retarget connects to another command or URL, keeping the log and the arguments.
func (s *Server) Retarget(next target.Target) {
	if next.Line() != s.Target.Line() && next.Origin == nil {
		s.Name = next.Name()
	}
	s.Configure(next)
	s.Connect()
}

// Configure takes new settings for the next connection. What the user has edited is no longer its file's to change.
func (s *Server) Configure(next target.Target) {
	s.Target, s.record.Imported = next, s.record.Imported && next.Fingerprint() == s.Target.Fingerprint()
}

// FollowRedirect connects to the address that the server named. The headers
// stay behind if that is another origin, since they may be credentials.
func (s *Server) FollowRedirect(address string) {
	if next, err := s.Target.WithEditedLine(address); err != nil {
		s.app.Report("The redirect cannot be followed", err)
	} else {
		s.Retarget(next)
	}
}

// whenConnected does work now, or connects first.
func (s *Server) whenConnected(work func()) {
	if s.closed {
		return
	}
	switch s.State {
	case Connected:
		work()
		return
	case Disconnected, Failed:
		s.Connect()
	}
	s.onConnect = work
}

// SetLogLevel asks the server for log messages of that level and above, now and after a restart.
func (s *Server) SetLogLevel(level schema.LogLevel) {
	s.remember()
	if s.LogLevel = level; s.State == Connected {
		s.attempt(func(current *link) error { return current.client.SetLogLevel(current.ctx, level) }, func() { s.LogLevel = "" })
	}
}

// attempt makes a request whose only news is its failure, which is undone and shown.
func (s *Server) attempt(request func(*link) error, undo func()) {
	current, explain := s.link, s.explainer()
	s.app.running.Go(func() {
		if failure := explain(request(current)); failure != nil {
			s.onLink(current, func() {
				undo()
				s.app.Alerts = append(s.app.Alerts, Alert{Problem: failure, Server: s})
			})
		}
	})
	s.app.changed()
}
