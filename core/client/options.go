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

// The settings of a client that is given no others.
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
	pinned         schema.Revision
	fallback       schema.Revision
	maxMessage     int
	capture        *capture.Store
	credentials    secret.Set

	elicit func(context.Context, Question) (schema.ElicitResult, error)
	sample func(context.Context, Sampling) (json.RawMessage, error)
	roots  func(context.Context) ([]schema.Root, error)

	onNotification    func(method string, params json.RawMessage)
	onAttempt         func(number int)
	onDisconnect      func(*Error)
	onSubscriptionEnd func(uri string, err error)
}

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
		return fmt.Errorf("the revision %q is not one of %v", s.pinned, schema.Revisions())
	case !s.fallback.Known() || s.fallback.Stateless():
		return fmt.Errorf("the fallback revision %q is not one that has a handshake", s.fallback)
	}
	return nil
}

// WithConnectTimeout limits each attempt to connect.
func WithConnectTimeout(limit time.Duration) Option {
	return func(s *settings) { s.connectTimeout = limit }
}

// WithRequestTimeout limits the wait for a reply. Progress restarts the clock,
// for up to 10 minutes, and it stands still while a handler answers the server.
func WithRequestTimeout(limit time.Duration) Option {
	return func(s *settings) { s.requestTimeout = limit }
}

// WithRetries sets how often connecting is tried again after a failure.
func WithRetries(retries int) Option { return func(s *settings) { s.retries = retries } }

// WithRevision speaks that revision only, in place of detecting the server's.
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
// address and headers, besides those that are recognized by their names.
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
	// During is as in a Question.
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

// OnNotification hears every notification, in order. It must not block.
func OnNotification(hear func(method string, params json.RawMessage)) Option {
	return func(s *settings) { s.onNotification = hear }
}

// OnAttempt hears of each attempt to connect as it begins, counted from 1.
func OnAttempt(hear func(number int)) Option { return func(s *settings) { s.onAttempt = hear } }

// OnDisconnect hears when the server ends an established connection. It must not block.
func OnDisconnect(hear func(*Error)) Option { return func(s *settings) { s.onDisconnect = hear } }

// OnSubscriptionEnd hears when the server ends a subscription, with a nil error
// if it did so in good order. The URI is "" for that of WatchLists.
func OnSubscriptionEnd(hear func(uri string, err error)) Option {
	return func(s *settings) { s.onSubscriptionEnd = hear }
}

// CallOption is a setting of one request.
type CallOption func(*callSettings)

type callSettings struct {
	timeout    *time.Duration
	onProgress func(schema.Progress)
	onSent     func(exchange int64)
	asTask     bool
	onTask     func(schema.Task)
}

// Timeout gives a call a hard deadline, in place of the request timeout.
func Timeout(limit time.Duration) CallOption { return func(s *callSettings) { s.timeout = &limit } }

// OnProgress asks the server for progress, and hears it. It must not block.
func OnProgress(hear func(schema.Progress)) CallOption {
	return func(s *callSettings) { s.onProgress = hear }
}

// OnSent hears the capture's exchange id of each request that the call sends.
func OnSent(hear func(exchange int64)) CallOption {
	return func(s *callSettings) { s.onSent = hear }
}
