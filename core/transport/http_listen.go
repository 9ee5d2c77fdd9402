package transport

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/core/wire"
)

const (
	// listenWait is how long the first request waits for the GET stream, on which the server may send
	// requests of its own. The wait is limited because some servers send no headers until they have an event.
	listenWait = 250 * time.Millisecond
	// maxFailedOpens is how many times in a row opening the GET stream may fail for a passing reason.
	maxFailedOpens = 10
	maxBackoff     = 30 * time.Second
)

const (
	blockingStreamNote = "Closed the GET stream: the server stopped responding while it was open, " +
		"and seems to have a single worker. Notifications outside a request will not arrive."
	lostStreamNote = "Gave up reopening the GET stream. Notifications outside a request will not arrive."
)

// passingStatuses are those after which the same request may succeed later.
var passingStatuses = []int{
	http.StatusRequestTimeout, http.StatusTooManyRequests,
	http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout,
}

// listen opens the GET stream, on which servers up to 2025-11-25 send their own requests and notifications.
func (c *httpConn) listen() {
	ctx, stop := context.WithCancel(c.ctx)
	c.mu.Lock()
	c.stopListening = stop
	c.mu.Unlock()

	tried := make(chan struct{})
	c.spawn(ctx, func(ctx context.Context) {
		defer stop()
		stream := eventStream{conn: c, exchange: capture.NewExchange, retry: defaultRetry}
		response, err := stream.open(ctx)
		// A server need not offer this stream, and the capture has its refusal.
		refused := err != nil && !mayPass(err)
		if refused {
			stop()
		}
		close(tried)
		if err != nil && !refused {
			response, err = stream.reopenWithBackoff(ctx)
			c.spawn(ctx, func(ctx context.Context) { c.stopIfBlocking(ctx, stop) })
		}
		if err == nil {
			stream.follow(ctx, response)
		}
	})
	waitUpTo(listenWait, tried)
	c.stopIfBlocking(ctx, stop)
}

// follow reads the GET stream, and reopens it whenever it ends.
func (s *eventStream) follow(ctx context.Context, response *httpResponse) {
	var err error
	for err == nil {
		began := time.Now()
		_ = s.read(response, func() bool { return false })
		if time.Since(began) > time.Second {
			s.emptyReads = 0 // an idle stream that a proxy cut
		}
		if s.exhausted() {
			return
		}
		response, err = s.reopenWithBackoff(ctx)
	}
}

func (s *eventStream) reopenWithBackoff(ctx context.Context) (*httpResponse, error) {
	wait := s.retry
	for failures := 1; ; failures++ {
		s.exchange = capture.NewExchange
		response, err := s.reopen(ctx, wait)
		if err == nil || ctx.Err() != nil {
			return response, err
		}
		if !mayPass(err) || failures == maxFailedOpens {
			s.conn.peer.Link.Record(capture.Record{Kind: capture.KindNote, Note: lostStreamNote})
			return nil, err
		}
		wait = min(2*max(wait, minRetry), max(maxBackoff, s.retry))
	}
}

func mayPass(err error) bool {
	if status, ok := errors.AsType[*wire.StatusError](err); ok {
		return slices.Contains(passingStatuses, status.Status)
	}
	_, isNetwork := errors.AsType[*wire.NetworkError](err)
	return isNetwork
}

// stopIfBlocking closes the GET stream if the server does not respond while it is open. Ctx ends with that stream.
func (c *httpConn) stopIfBlocking(ctx context.Context, stop context.CancelFunc) {
	if !c.peer.Link.ClosesConnections() || ctx.Err() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, wire.WorkerWait)
	defer cancel()
	response, err := c.do(ctx, http.MethodOptions, http.Header{}, nil, capture.NewExchange)
	if err == nil {
		response.close()
	} else if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		stop()
		c.peer.Link.Record(capture.Record{Kind: capture.KindNote, Note: blockingStreamNote})
	}
}
