package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/wire"
)

// The default settings.
const (
	DefaultConnectTimeout = 30 * time.Second
	DefaultRequestTimeout = 120 * time.Second
	DefaultRetries        = 3
	DefaultMaxMessage     = wire.DefaultMaxMessage
)

// Option is a setting of a client.
type Option func(*settings)

type settings struct {
	connectTimeout time.Duration
	requestTimeout time.Duration
	retries        int
	apps           bool
	pinned         schema.Revision
	fallback       schema.Revision
	maxMessage     int
	capture        *capture.Store
	credentials    secret.Set
	profile        Profile

	elicit func(context.Context, Question) (schema.ElicitResult, error)
	sample func(context.Context, Sampling) (json.RawMessage, error)
	roots  func(context.Context) ([]schema.Root, error)

	onNotification    func(method string, params json.RawMessage)
	onAttempt         func(number int)
	onDisconnect      func(*Error)
	onSubscriptionEnd func(uri string, err error)
}

// WithApps declares that the client can show MCP Apps. Some servers list tools with views only to such a client.
func WithApps() Option { return func(s *settings) { s.apps = true } }

func (s *settings) validate() error {
	switch {
	case s.connectTimeout <= 0:
		return fmt.Errorf("the connect timeout must be positive, not %s", s.connectTimeout)
	case s.requestTimeout <= 0:
		return fmt.Errorf("the request timeout must be positive, not %s", s.requestTimeout)
	case s.retries < 0:
		return fmt.Errorf("the number of retries must be 0 or more, not %d", s.retries)
	case s.maxMessage <= 0 || s.maxMessage > 128<<20:
		return errors.New("the message limit must be between 1 byte and 128 MiB")
	case s.pinned != "" && !s.pinned.Known():
		return fmt.Errorf("the protocol version %q is not one of %v", s.pinned, schema.Revisions())
	case !s.fallback.Known() || s.fallback.Stateless():
		return fmt.Errorf("the fallback protocol version %q is not one that uses initialize", s.fallback)
	}
	return s.profile.Validate()
}

// WithConnectTimeout limits each attempt to connect.
func WithConnectTimeout(limit time.Duration) Option {
	return func(s *settings) { s.connectTimeout = limit }
}

// WithRequestTimeout limits the wait for a reply. Progress restarts the timeout, for
// up to 10 minutes in all. The timeout is paused while a handler answers the server.
func WithRequestTimeout(limit time.Duration) Option {
	return func(s *settings) { s.requestTimeout = limit }
}

// WithRetries sets how often connecting is tried again after a failure.
func WithRetries(retries int) Option { return func(s *settings) { s.retries = retries } }

// WithRevision uses only that protocol version, instead of detecting the server's.
func WithRevision(pinned schema.Revision) Option { return func(s *settings) { s.pinned = pinned } }

// WithFallbackRevision sets what initialize offers when the server/discover probe fails.
func WithFallbackRevision(fallback schema.Revision) Option {
	return func(s *settings) { s.fallback = fallback }
}

// WithMaxMessage limits the size in bytes of a message from the server.
func WithMaxMessage(bytes int) Option { return func(s *settings) { s.maxMessage = bytes } }

// WithCapture records everything that happens in store.
func WithCapture(store *capture.Store) Option { return func(s *settings) { s.capture = store } }

// WithCredentials names values to mask in the recorded command, environment,
// URL and headers, besides those that are recognized by their names.
func WithCredentials(values ...string) Option {
	return func(s *settings) { s.credentials = secret.NewSet(values) }
}

// Question is an elicitation, with the request that it is part of.
type Question struct {
	schema.Elicitation
	// During names the request, such as "tools/call book". Where the protocol
	// does not link the two, it is the newest one awaited, or else "".
	During string
}

// WithElicitation offers elicitation by form and by URL. The context of handle
// ends when the question is withdrawn.
func WithElicitation(handle func(context.Context, Question) (schema.ElicitResult, error)) Option {
	return func(s *settings) { s.elicit = handle }
}

// Sampling is a server's request for a message from a model.
type Sampling struct {
	Params json.RawMessage
	// During names the request that this is part of, like Question.During.
	During string
}

// WithSampling offers sampling. Handle returns the result.
func WithSampling(handle func(context.Context, Sampling) (json.RawMessage, error)) Option {
	return func(s *settings) { s.sample = handle }
}

// WithRoots offers roots, and allows NotifyRootsChanged.
func WithRoots(list func(context.Context) ([]schema.Root, error)) Option {
	return func(s *settings) { s.roots = list }
}

// OnNotification sets a callback for every notification, in order. It must not block.
func OnNotification(callback func(method string, params json.RawMessage)) Option {
	return func(s *settings) { s.onNotification = callback }
}

// OnAttempt sets a callback for the start of each attempt to connect. Attempts count from 1.
func OnAttempt(callback func(number int)) Option { return func(s *settings) { s.onAttempt = callback } }

// OnDisconnect sets a callback for when the server ends an established connection. It must not block.
func OnDisconnect(callback func(*Error)) Option {
	return func(s *settings) { s.onDisconnect = callback }
}

// OnSubscriptionEnd sets a callback for when the server ends a subscription. The error
// is nil if it ended normally. The URI is "" for the subscription of WatchLists.
func OnSubscriptionEnd(callback func(uri string, err error)) Option {
	return func(s *settings) { s.onSubscriptionEnd = callback }
}

// CallOption is a setting of one request.
type CallOption func(*callSettings)

type callSettings struct {
	timeout    *time.Duration
	onProgress func(schema.Progress)
	onSent     func(exchange int64)
	onWarning  func(text string)
	asTask     bool
	onTask     func(schema.Task)
	onStream   func(method string, params json.RawMessage)
}

// Timeout gives a call a hard deadline, in place of the request timeout.
func Timeout(limit time.Duration) CallOption { return func(s *callSettings) { s.timeout = &limit } }

// OnProgress asks the server for progress, and sets a callback for it. It must not block.
func OnProgress(callback func(schema.Progress)) CallOption {
	return func(s *callSettings) { s.onProgress = callback }
}

// OnWarning sets a callback for a response that may be meant for the call but does not have its id, such
// as an error whose id is null. The call keeps waiting. The text quotes the server. It must not block.
func OnWarning(callback func(text string)) CallOption {
	return func(s *callSettings) { s.onWarning = callback }
}

// OnSent sets a callback for each request that the call sends. It gets the request's exchange in the capture.
func OnSent(callback func(exchange int64)) CallOption {
	return func(s *callSettings) { s.onSent = callback }
}
