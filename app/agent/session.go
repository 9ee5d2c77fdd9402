package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"mcploupe/app/problem"
	"mcploupe/core/check"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/about"
)

// session is the lasting connection to one server.
type session struct {
	Server
	questions    questions
	catalog      catalog
	userRestarts userRestarts
	// down is why the server is not running. It stays until a restart.
	down atomic.Pointer[client.Error]

	// starting is a lock, held while the server starts. It guards started.
	starting chan struct{}
	started  bool

	// opening guards link and client, which do not change once they are set.
	opening sync.Mutex
	link    Link
	client  *client.Client

	// checking guards checker.
	checking sync.Mutex
	checker  check.Checker
	// startedAt is the length of the capture before the last start.
	startedAt atomic.Int64
}

func newSession(server Server) *session {
	return &session{Server: server, starting: make(chan struct{}, 1)}
}

// open prepares the link and the client, without starting the server.
func (s *session) open() (Link, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.client != nil {
		return s.link, nil
	}
	link, err := s.Open(s.restartForUser)
	if err != nil {
		return Link{}, err
	}
	options := append(s.Target.ClientOptions(),
		client.WithCapture(link.Store),
		client.WithElicitation(s.questions.elicit),
		client.WithSampling(s.questions.sample),
		client.OnDisconnect(s.down.Store),
	)
	if roots := s.Target.ListRoots(); len(roots) > 0 {
		options = append(options, client.WithRoots(func(context.Context) ([]schema.Root, error) { return roots, nil }))
	}
	s.client, err = client.New(about.Client(), link.Transport, options...)
	if err != nil {
		link.Close()
		return Link{}, err
	}
	s.link = link
	return link, nil
}

func (s *session) close() {
	s.userRestarts.stop()
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.client != nil {
		s.client.Close()
		s.link.Close()
	}
}

// lock waits for a start that is under way.
func (s *session) lock(ctx context.Context) (unlock func(), err error) {
	select {
	case s.starting <- struct{}{}:
		return func() { <-s.starting }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// ensureStarted starts the server at its first use. One that has stopped is never started silently,
// since the agent would not learn that its state is gone.
func (s *session) ensureStarted(ctx context.Context) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if !s.started {
		if err := s.start(ctx); err != nil {
			return err
		}
		s.catalog.refresh(ctx, s.client)
		return nil
	}
	if cause := s.down.Load(); cause != nil {
		return stoppedError{cause}
	}
	return nil
}

// stoppedError is a failure from before this request.
type stoppedError struct{ error }

func (e stoppedError) Unwrap() error { return e.error }

// start connects, in place of any earlier connection. The caller holds the lock.
func (s *session) start(ctx context.Context) error {
	link, err := s.open()
	if err != nil {
		return err
	}
	s.client.Close()
	s.down.Store(nil)
	s.startedAt.Store(recorded(link))
	err = s.client.Connect(ctx)
	s.started = !errors.Is(err, client.ErrCancelled)
	if cause, ok := errors.AsType[*client.Error](err); ok && s.started {
		s.down.Store(cause)
	}
	return err
}

// recorded returns the length of a link's capture.
func recorded(link Link) int64 {
	if link.Store == nil {
		return 0
	}
	return link.Store.Len()
}

// explain presents a failure with its evidence, and says what to do.
func (s *session) explain(err error) answer {
	p := problem.From(err, s.Target, s.Secrets, nil)
	lines := []string{strings.TrimSpace(p.Title + ". " + p.Detail)}
	if _, earlier := errors.AsType[stoppedError](err); earlier {
		lines[0] = "Nothing was sent, because of an earlier failure: " + lines[0]
	}
	if p.Reason != "" {
		lines = append(lines, "Cause: "+p.Reason)
	}
	if p.Hint != "" {
		lines = append(lines, "Hint: "+p.Hint)
	}
	if s.down.Load() != nil || errors.Is(err, client.ErrConnection) {
		lines = append(lines, "Fix the cause, then call restart.")
	}
	for _, section := range p.Evidence {
		lines = append(lines, "", section.Title+":", section.Text)
	}
	return failure(lines...)
}

// identity names the running server, such as "ledger 1.0 (protocol 2025-11-25)".
func (s *session) identity() string {
	connected := s.client.Server()
	name := cmp.Or(human.Line(s.Secrets.Text(connected.Info.Name+" "+connected.Info.Version), 120), s.Name)
	return fmt.Sprintf("%s (protocol %s)", name, connected.Revision)
}
