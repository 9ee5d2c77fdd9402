// Package server is an MCP server for every revision of the protocol, which
// dispatches an event for each message and traces it into a capture.
package server

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/event"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/wire"
)

// DefaultSessionTimeout is how long an HTTP session may be idle unless another time is chosen.
const DefaultSessionTimeout = 30 * time.Minute

// Server serves tools, resources and prompts to any number of clients at once.
// It is safe for concurrent use.
type Server struct {
	info           schema.Implementation
	instructions   string
	listeners      *dispatch.Table
	capture        *capture.Store
	maxMessage     int
	sessionTimeout time.Duration
	allowedHosts   []string
	cache          cacheHints
	maxTasks       int
	taskLifetime   time.Duration
	// stateKey signs each requestState.
	stateKey []byte

	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu          sync.Mutex
	started     bool
	tools       registry[tool]
	resources   registry[resource]
	templates   registry[template]
	prompts     registry[prompt]
	subscribers map[*subscriber]bool
	sessions    map[string]*httpSession
	tasks       map[string]*task
	tasksMade   int
}

// Option is a setting of a server.
type Option func(*Server)

// WithDispatcher gives the server its listeners.
func WithDispatcher(dispatcher *event.Dispatcher) Option {
	return func(s *Server) { s.listeners = (*dispatch.Table)(dispatcher) }
}

// WithCapture records every message, event and listener in store.
func WithCapture(store *capture.Store) Option { return func(s *Server) { s.capture = store } }

// WithInstructions tells clients how the server is meant to be used.
func WithInstructions(text string) Option { return func(s *Server) { s.instructions = text } }

// WithMaxMessage limits the size in bytes of a message from a client. The default is 64 MiB.
func WithMaxMessage(bytes int) Option { return func(s *Server) { s.maxMessage = bytes } }

// WithSessionTimeout sets how long an HTTP session lasts with no request or stream open.
func WithSessionTimeout(idle time.Duration) Option {
	return func(s *Server) { s.sessionTimeout = idle }
}

// WithAllowedHosts accepts these host names in the Host and Origin headers,
// besides loopback and the address on which a request arrived.
func WithAllowedHosts(names ...string) Option { return func(s *Server) { s.allowedHosts = names } }

// New returns a server that offers nothing yet.
func New(info schema.Implementation, options ...Option) *Server {
	s := &Server{
		info: info, listeners: new(dispatch.Table), maxMessage: wire.DefaultMaxMessage, sessionTimeout: DefaultSessionTimeout,
		subscribers: map[*subscriber]bool{}, sessions: map[string]*httpSession{}, tasks: map[string]*task{},
		maxTasks: defaultMaxTasks, taskLifetime: defaultTaskLifetime, stateKey: []byte(rand.Text()),
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	for _, option := range options {
		option(s)
	}
	return s
}

// start ends start-up: from here on, a change of a list is an event.
func (s *Server) start() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.started = true
}

// Close cancels every request and task, ends every session and waits for the handlers.
func (s *Server) Close() {
	s.mu.Lock()
	s.stop()
	sessions := slices.Collect(maps.Values(s.sessions))
	s.mu.Unlock()
	for _, session := range sessions {
		session.end("The server was closed.")
	}
	s.running.Wait()
}

// spawn runs work that Close waits for. It refuses once the server is closed.
func (s *Server) spawn(work func()) (started bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() == nil {
		s.running.Go(work)
	}
	return s.ctx.Err() == nil
}

// subscriber is a session of the handshake era, or one subscriptions/listen request.
type subscriber struct {
	// filter is guarded by the server's lock.
	filter schema.SubscriptionFilter
	// id is that of the listen request, if there is one.
	id   jsonrpc.ID
	send outlet
	// tasks are those that a listen request follows.
	tasks []*task
}

func (s *Server) subscribe(added *subscriber) (remove func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.subscribers[added] = true
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.subscribers, added)
	}
}

// notify does not wait for any client.
func (s *Server) notify(method string, params rawjson.Value, wanted func(*subscriber) bool) {
	s.mu.Lock()
	var audience []*subscriber
	for subscriber := range s.subscribers {
		if wanted(subscriber) {
			audience = append(audience, subscriber)
		}
	}
	s.mu.Unlock()
	for _, subscriber := range audience {
		subscriber.send(jsonrpc.NewRequest("", method, subscriber.tagged(params)))
	}
}

func (s *subscriber) tagged(params rawjson.Value) rawjson.Value {
	if s.id == "" {
		return params
	}
	return rawjson.Set(params, rawjson.Value(s.id), "_meta", schema.MetaSubscriptionID)
}

// ResourceUpdated tells the clients that have subscribed to a resource that it has changed.
func (s *Server) ResourceUpdated(uri string) {
	s.notify(schema.NotifyResourceUpdated, rawjson.Set(nil, rawjson.Quote(uri), "uri"), func(to *subscriber) bool {
		return slices.Contains(to.filter.Resources, uri)
	})
}

// change makes an edit to a list, and announces it if there was one and start-up is over.
func (s *Server) change(name capture.Event, edit func() (changed bool)) bool {
	s.mu.Lock()
	changed, started := edit(), s.started
	s.mu.Unlock()
	if !changed || !started {
		return changed
	}
	flow := dispatch.Flow{Table: s.listeners, Record: s.capture.Append, Exchange: capture.NewExchange, StepAside: func() {}}
	flow.Announce(s.ctx, name)
	switch name {
	case capture.EventToolsChanged:
		s.notify(schema.NotifyToolsChanged, nil, func(to *subscriber) bool { return to.filter.ToolsChanged })
	case capture.EventPromptsChanged:
		s.notify(schema.NotifyPromptsChanged, nil, func(to *subscriber) bool { return to.filter.PromptsChanged })
	default:
		s.notify(schema.NotifyResourcesChanged, nil, func(to *subscriber) bool { return to.filter.ResourcesChanged })
	}
	return true
}
