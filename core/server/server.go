// Package server is an MCP server for every protocol version. It dispatches
// an event for each message, and traces the listeners into a capture.
// In a process that MCP Loupe has started with tracing on, it also reports them there, and obeys its breakpoints.
package server

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/event"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/streamable"
	"mcploupe/internal/core/wire"
)

// DefaultSessionTimeout is how long an HTTP session may be idle, unless WithSessionTimeout is given.
const DefaultSessionTimeout = 30 * time.Minute

// Server serves tools, resources and prompts to any number of clients at once.
// It is safe for concurrent use.
type Server struct {
	info         schema.Implementation
	instructions string
	listeners    *dispatch.Table
	capture      *capture.Store
	maxMessage   int
	allowedHosts []string
	cache        cacheHints
	maxTasks     int
	maxTaskBytes int
	taskLifetime time.Duration
	// stateKey signs each requestState.
	stateKey []byte
	tracing  tracing

	ctx  context.Context
	stop context.CancelFunc
	// running has the requests and tasks that Close waits for.
	running  sync.WaitGroup
	sessions streamable.Sessions[*httpSession]

	mu          sync.Mutex
	started     bool
	tools       registry[tool]
	resources   registry[resource]
	templates   registry[resourceTemplate]
	prompts     registry[prompt]
	subscribers map[*subscriber]bool
	tasks       map[string]*task
	tasksMade   int
	// taskBytes is the sum of the tasks' sizes.
	taskBytes int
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
	return func(s *Server) { s.sessions.IdleTimeout = idle }
}

// WithAllowedHosts accepts these host names in the Host and Origin headers,
// besides loopback and the address on which a request arrived.
func WithAllowedHosts(names ...string) Option { return func(s *Server) { s.allowedHosts = names } }

// New returns a server that offers nothing yet.
func New(info schema.Implementation, options ...Option) *Server {
	s := &Server{
		info:         info,
		listeners:    new(dispatch.Table),
		maxMessage:   wire.DefaultMaxMessage,
		maxTasks:     defaultMaxTasks,
		maxTaskBytes: defaultMaxTaskBytes,
		taskLifetime: defaultTaskLifetime,
		stateKey:     []byte(rand.Text()),
		sessions: streamable.Sessions[*httpSession]{
			Limit:       maxSessions,
			IdleTimeout: DefaultSessionTimeout,
			Expire:      (*httpSession).expire,
		},
		subscribers: map[*subscriber]bool{},
		tasks:       map[string]*task{},
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	for _, option := range options {
		option(s)
	}
	s.tracing.start(s.listeners)
	return s
}

// start marks the end of start-up. Later changes to a list are announced.
func (s *Server) start() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.started = true
}

// Close cancels every request and task, ends every session and waits for the handlers.
func (s *Server) Close() {
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	for _, session := range s.sessions.All() {
		session.end("The server was closed.")
	}
	s.running.Wait()
}

// enter registers work that Close waits for, unless the server is closed. The work must call running.Done.
func (s *Server) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return false
	}
	s.running.Add(1)
	return true
}

// spawn runs work on a goroutine that Close waits for, unless the server is closed.
func (s *Server) spawn(work func()) (started bool) {
	if !s.enter() {
		return false
	}
	go func() {
		defer s.running.Done()
		work()
	}()
	return true
}

// subscriber receives change notifications. It is a session, or one subscriptions/listen request.
type subscriber struct {
	// filter is guarded by the server's lock.
	filter schema.SubscriptionFilter
	// id is that of the listen request, if there is one.
	id   jsonrpc.ID
	send sendFunc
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

// notify sends a notification to the subscribers that want it, without waiting for any of them.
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

// tagged adds the subscription's id to params.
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

// changeList edits a list under the lock. After start-up, it also announces the change.
func (s *Server) changeList(name capture.Event, edit func() (changed bool)) bool {
	s.mu.Lock()
	changed := edit()
	started := s.started
	s.mu.Unlock()
	if !changed || !started {
		return changed
	}
	flow := dispatch.Flow{Table: s.listeners, Record: s.capture.Append, Exchange: capture.NewExchange, Yield: func() {}}
	s.tracing.begin(&flow, nil)
	flow.ListChanged(s.ctx, name)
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
