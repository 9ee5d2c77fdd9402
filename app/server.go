package app

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"

	"mcploupe/app/eventlog"
	"mcploupe/app/problem"
	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/client/oauth"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/about"
	"mcploupe/internal/human"
	"mcploupe/internal/rawjson"
	"mcploupe/internal/secret"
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
	// SignIn is set for a URL, once connecting has been tried.
	SignIn *SignIn

	Store *capture.Store
	Log   *eventlog.Log

	Tools, Resources, Prompts *Catalog
	// Sent has the requests that were sent by hand.
	Sent     Runs
	LogLevel schema.LogLevel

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
}

// link is one connection. What arrives for a link that is no longer the server's is dropped.
type link struct {
	client *client.Client
	ctx    context.Context
	cancel context.CancelFunc
	dialed chan struct{}
	// updates has a *latest for each subscribed URI.
	updates sync.Map
	roots   atomic.Pointer[[]schema.Root]
}

func (a *App) addServer(store *capture.Store, poll bool) *Server {
	server := &Server{app: a, State: Disconnected, Secrets: secret.NewSet(nil), Store: store, Log: eventlog.New(store), ended: make(chan struct{}), logEnded: make(chan struct{})}
	close(server.ended)
	server.Log.SetSecrets(server.Secrets)
	server.Tools, server.Resources, server.Prompts = newCatalog(server, Tool), newCatalog(server, Resource, Template), newCatalog(server, Prompt)
	var following context.Context
	following, server.stopLog = context.WithCancel(a.ctx)
	a.running.Go(func() {
		defer close(server.logEnded)
		server.Log.Follow(following, poll, a.changed)
	})
	a.Servers = append(a.Servers, server)
	a.Select(server)
	return server
}

// Catalogs returns the tools, the resources and the prompts.
func (s *Server) Catalogs() []*Catalog { return []*Catalog{s.Tools, s.Resources, s.Prompts} }

// Connect connects, or restarts: an earlier connection is over before the new one begins.
func (s *Server) Connect() {
	s.Disconnect()
	current := &link{dialed: make(chan struct{})}
	current.ctx, current.cancel = context.WithCancel(s.app.ctx)
	s.link, s.State, s.Attempt = current, Connecting, 1
	s.Secrets.Add(s.Target.Credentials()...)
	current.roots.Store(new(s.Target.ListRoots()))
	way, err := s.open()
	if err == nil {
		current.client, err = client.New(about.Client(), way, s.clientOptions(current)...)
	}
	earlier, explain := s.ended, s.explainer()
	s.app.running.Go(func() {
		defer close(current.dialed)
		if <-earlier; err == nil {
			err = current.client.Connect(current.ctx)
		}
		failure := explain(err)
		s.onLink(current, func() { s.connected(failure) })
	})
}

func (s *Server) open() (transport.Transport, error) {
	way, authorizer, err := s.Target.Open(oauth.Config{Vault: &s.app.vault, Capture: s.Store, Secrets: s.Secrets, Visit: s.visit})
	if s.SignIn = nil; authorizer == nil {
		return way, err
	}
	s.SignIn = &SignIn{Authorizer: authorizer, server: s}
	overHTTP := way.(transport.HTTP)
	overHTTP.Authorizer = s.SignIn
	return overHTTP, nil
}

// explainer returns a function that can explain this server's errors off the UI thread.
func (s *Server) explainer() func(error) *problem.Problem {
	server, secrets, store := s.Target, s.Secrets, s.Store
	return func(err error) *problem.Problem {
		if err == nil {
			return nil
		}
		return problem.From(err, server, secrets, store)
	}
}

// onLink does work on the UI thread, if the link is still the server's by then.
func (s *Server) onLink(current *link, work func()) {
	s.app.mail.put(func() {
		if s.link == current {
			work()
		}
	})
}

func (s *Server) clientOptions(current *link) []client.Option {
	explain := s.explainer()
	return append(s.Target.ClientOptions(),
		client.WithCapture(s.Store),
		client.WithElicitation(s.ask), client.WithSampling(s.sample), client.WithRoots(current.listRoots),
		client.OnAttempt(func(number int) { s.onLink(current, func() { s.Attempt = number }) }),
		client.OnDisconnect(func(reason *client.Error) {
			failure := explain(reason)
			s.onLink(current, func() { s.fail(failure) })
		}),
		client.OnNotification(func(method string, params json.RawMessage) { s.hear(current, method, params) }),
		client.OnSubscriptionEnd(func(uri string, _ error) { s.onLink(current, func() { s.Resources.subscriptionEnded(uri) }) }),
	)
}

func (s *Server) connected(failure *problem.Problem) {
	then := s.onConnect
	if s.onConnect = nil; failure != nil {
		s.fail(failure)
		s.app.Alerts = append(s.app.Alerts, Alert{Problem: failure, Server: s})
		return
	}
	another := s.Info.Info.Name != s.link.client.Server().Info.Name
	s.State, s.Info = Connected, s.link.client.Server()
	s.Name = human.Line(cmp.Or(s.Info.Info.Title, s.Info.Info.Name, s.Name), 80)
	current := s.link
	// The log shows a refusal, and the lists can still be refreshed by hand.
	s.app.running.Go(func() { _ = current.client.WatchLists(current.ctx) })
	for _, catalog := range s.Catalogs() {
		catalog.connected(another)
	}
	if s.LogLevel != "" && s.Info.Capabilities.Logging != nil {
		s.SetLogLevel(s.LogLevel)
	}
	if then != nil {
		then()
	}
}

func (s *Server) fail(failure *problem.Problem) {
	s.release()
	s.State, s.Problem = Failed, failure
}

// hear runs on the read loop, so a flood of notifications must cost the window nothing.
func (s *Server) hear(current *link, method string, params json.RawMessage) {
	switch method {
	case schema.NotifyToolsChanged:
		s.app.mail.putLatest(&s.Tools.changes, s.Tools.Refresh)
	case schema.NotifyResourcesChanged:
		s.app.mail.putLatest(&s.Resources.changes, s.Resources.Refresh)
	case schema.NotifyPromptsChanged:
		s.app.mail.putLatest(&s.Prompts.changes, s.Prompts.Refresh)
	case schema.NotifyResourceUpdated:
		uri := rawjson.Text(rawjson.Get(params, "uri"))
		if place, subscribed := current.updates.Load(uri); subscribed {
			s.app.mail.putLatest(place.(*latest), func() { s.Resources.updated(uri) })
		}
	}
}

// Disconnect ends the connection, or the attempt to make one.
func (s *Server) Disconnect() {
	if s.State == Recorded {
		return
	}
	if s.link != nil {
		s.link.cancel()
	}
	s.release()
	s.State, s.Problem, s.onConnect = Disconnected, nil, nil
	s.app.changed()
}

// release closes the link in the background.
func (s *Server) release() {
	old := s.link
	if old == nil {
		return
	}
	ended := make(chan struct{})
	s.link, s.ended = nil, ended
	s.app.running.Go(func() {
		defer close(ended)
		if <-old.dialed; old.client != nil {
			old.client.Close()
		}
		old.cancel()
	})
}

func (s *Server) close() {
	shutDownLocal := func() {}
	if s.Local != nil {
		shutDownLocal = s.Local.release()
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
	if s.State == Recorded {
		return s.Store.Path()
	}
	return s.Target.Transport().String()
}

// Retarget connects to another command or URL, keeping the log and the arguments.
func (s *Server) Retarget(next target.Target) {
	if next.Line() != s.Target.Line() {
		s.Name = next.Name()
	}
	s.Target = next
	s.Connect()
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
