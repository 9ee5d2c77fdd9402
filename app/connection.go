package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"mcploupe/app/problem"
	"mcploupe/app/target"
	"mcploupe/core/client"
	"mcploupe/core/client/oauth"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/about"
)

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

// Connect connects, or restarts: an earlier connection is over before the new one begins.
func (s *Server) Connect() {
	s.Disconnect()
	s.State, s.Attempt, s.record.Connected = Connecting, 1, true
	if !s.loading {
		s.dial()
	}
}

func (s *Server) dial() {
	current := &link{dialed: make(chan struct{})}
	current.ctx, current.cancel = context.WithCancel(s.app.ctx)
	s.link = current
	earlier, explain, preparation := s.ended, s.explainer(), s.newPreparation(current)
	s.app.running.Go(func() {
		defer close(current.dialed)
		<-earlier
		ready, err := preparation.run()
		if errors.Is(err, errNotAgreed) {
			s.onLink(current, s.Disconnect)
			return
		}
		if err == nil {
			err = s.connectTo(current, ready, explain)
		}
		failure := explain(err)
		s.onLink(current, func() { s.connected(failure) })
	})
}

// connectTo runs off the UI thread.
func (s *Server) connectTo(current *link, server target.Target, explain explainer) error {
	s.Secrets.Add(server.Credentials()...)
	current.roots.Store(new(server.ListRoots()))
	way, authorizer, err := server.Open(oauth.Config{Vault: &s.app.vault, Capture: s.Store, Secrets: s.Secrets, Visit: s.visit})
	var signIn *SignIn
	if overHTTP, ok := way.(transport.HTTP); ok {
		signIn = &SignIn{Authorizer: authorizer, server: s}
		overHTTP.Authorizer = signIn
		way = overHTTP
	}
	s.onLink(current, func() { s.SignIn = signIn })
	if err == nil {
		current.client, err = client.New(about.Client(), way, append(server.ClientOptions(), s.handlers(current, explain)...)...)
	}
	if err != nil {
		return err
	}
	return current.client.Connect(current.ctx)
}

// explainer lays an error out for people, off the UI thread. For nil it returns nil.
type explainer func(error) *problem.Problem

func (s *Server) explainer() explainer {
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

func (s *Server) handlers(current *link, explain explainer) []client.Option {
	return []client.Option{
		client.WithCapture(s.Store),
		client.WithElicitation(s.ask), client.WithSampling(s.sample), client.WithRoots(current.listRoots),
		client.OnAttempt(func(number int) { s.onLink(current, func() { s.Attempt = number }) }),
		client.OnDisconnect(func(reason *client.Error) {
			failure := explain(reason)
			s.onLink(current, func() { s.fail(failure) })
		}),
		client.OnNotification(func(method string, params json.RawMessage) { s.hear(current, method, params) }),
		client.OnSubscriptionEnd(func(uri string, _ error) { s.onLink(current, func() { s.Resources.subscriptionEnded(uri) }) }),
	}
}

func (s *Server) connected(failure *problem.Problem) {
	then := s.onConnect
	if s.onConnect = nil; failure != nil {
		if s.fail(failure); !s.quiet {
			s.app.Alerts = append(s.app.Alerts, Alert{Problem: failure, Server: s})
		}
		return
	}
	another := s.Info.Raw != nil && s.Info.Info.Name != s.link.client.Server().Info.Name
	s.State, s.Info = Connected, s.link.client.Server()
	if s.Target.Origin == nil {
		s.Name = human.Line(cmp.Or(s.Info.Info.Title, s.Info.Info.Name, s.Name), 80)
		s.remember()
	}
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
	s.State, s.Problem, s.onConnect, s.quiet, s.record.Connected = Disconnected, nil, nil, false, false
	s.remember()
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
