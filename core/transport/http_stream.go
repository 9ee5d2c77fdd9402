package transport

import (
	"context"
	"errors"
	"net/http"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/core/sse"
	"mcploupe/internal/core/wire"
)

const (
	defaultRetry = 250 * time.Millisecond
	// maxEmptyReads is how many times in a row a stream may end with no new event before it is given up.
	maxEmptyReads = 3
	// listenWait is how long the first request waits for the GET stream, on which the server may send
	// requests of its own. The wait is limited because some servers send no headers until they have an event.
	listenWait = 250 * time.Millisecond
	// lingerWait lets a server end a stream after the reply, so that its connection is reused.
	lingerWait = time.Second
)

const blockingStreamNote = "Closed the GET stream: the server stopped responding while it was open, " +
	"and seems to have a single worker. Notifications outside a request will not arrive."

// eventStream is a stream of events, over as many HTTP responses as it takes.
type eventStream struct {
	conn     *httpConn
	via      jsonrpc.ID
	exchange int64
	lastID   string
	retry    time.Duration
	// polled is set if the server sent a retry time. It may then close the stream any number of times.
	polled bool
	// emptyReads counts the responses in a row that brought no new event id.
	emptyReads int
}

// awaitReply reads the stream of a request, resuming it if it breaks before the reply.
func (c *httpConn) awaitReply(ctx context.Context, response *httpResponse, message wire.Outgoing) error {
	stream := eventStream{conn: c, via: message.ID, exchange: message.Exchange, retry: defaultRetry}
	for {
		err := stream.read(response, func() bool { return answered(message) })
		switch {
		case answered(message):
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case message.Revision.Stateless():
			why := "protocol version " + string(message.Revision) + " cannot resume a stream"
			return &wire.StreamError{Why: why, Err: err}
		case stream.lastID == "":
			return &wire.StreamError{Why: "its events had no id to resume from", Err: err}
		case stream.exhausted():
			return &wire.StreamError{Why: "resuming it brought nothing new", Err: err}
		}
		response, err = stream.reopen(ctx)
		if err != nil {
			if status, ok := errors.AsType[*wire.StatusError](err); ok && (status.Refused() || status.SessionExpired()) {
				status.Resuming = true
				return err
			}
			return &wire.StreamError{Why: "resuming it failed (" + err.Error() + ")", Err: err}
		}
	}
}

// listen opens the GET stream, on which servers up to 2025-11-25 send their own requests and notifications.
func (c *httpConn) listen() {
	ctx, stop := context.WithCancel(c.ctx)
	c.mu.Lock()
	c.stopListening = stop
	c.mu.Unlock()

	opened := make(chan struct{})
	c.spawn(ctx, func(ctx context.Context) {
		defer stop()
		stream := eventStream{conn: c, exchange: capture.NewExchange, retry: defaultRetry}
		response, err := stream.open(ctx)
		if err != nil {
			stop()
		}
		close(opened)
		// A server need not offer this stream, and the capture has its refusal.
		for err == nil {
			began := time.Now()
			_ = stream.read(response, func() bool { return false })
			if time.Since(began) > time.Second {
				stream.emptyReads = 0 // an idle stream that a proxy cut
			}
			if stream.exhausted() {
				return
			}
			stream.exchange = capture.NewExchange
			response, err = stream.reopen(ctx)
		}
	})
	waitUpTo(listenWait, opened)
	if c.peer.Link.ClosesConnections() && !c.hasFreeWorker(ctx) {
		stop()
		c.peer.Link.Record(capture.Record{Kind: capture.KindNote, Note: blockingStreamNote})
	}
}

// hasFreeWorker reports whether the server still responds while the GET stream is open. Ctx ends with that stream.
func (c *httpConn) hasFreeWorker(ctx context.Context) bool {
	if ctx.Err() != nil {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, wire.WorkerWait)
	defer cancel()
	response, err := c.do(ctx, http.MethodOptions, http.Header{}, nil, capture.NewExchange)
	if err == nil {
		response.close()
	}
	return err == nil || !errors.Is(ctx.Err(), context.DeadlineExceeded)
}

// exhausted reports whether reopening the stream has stopped bringing new events.
func (s *eventStream) exhausted() bool { return s.emptyReads >= maxEmptyReads && !s.polled }

func (s *eventStream) reopen(ctx context.Context) (*httpResponse, error) {
	select {
	case <-time.After(max(s.retry, 10*time.Millisecond)):
		return s.open(ctx)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *eventStream) open(ctx context.Context) (*httpResponse, error) {
	header := s.conn.sessionHeader()
	header.Set("Accept", mediaStream)
	if s.lastID != "" {
		header.Set("Last-Event-ID", s.lastID)
	}
	response, err := s.conn.do(ctx, http.MethodGet, header, nil, s.exchange)
	if err != nil {
		return nil, err
	}
	s.exchange = response.exchange
	if response.StatusCode != http.StatusOK || mediaType(response) != mediaStream {
		defer response.close()
		return nil, s.conn.failure(response, "")
	}
	return response, nil
}

// read handles the events of one response, until it ends or until lingerWait after done reports true.
func (s *eventStream) read(response *httpResponse, done func() bool) error {
	defer response.close()
	s.emptyReads++
	events := sse.NewReader(response.Body, s.conn.peer.Link.MaxMessage)
	lingering := false
	for {
		event, err := events.Next()
		if err != nil {
			s.takeUnfinished(event, err)
			return err
		}
		s.take(event)
		if !lingering && done() {
			lingering = true
			time.AfterFunc(lingerWait, response.abort)
		}
	}
}

func (s *eventStream) take(event sse.Event) {
	if event.ID != nil && *event.ID != s.lastID {
		s.lastID = *event.ID
		s.emptyReads = 0
	}
	if event.RetryMS != nil {
		s.retry = time.Duration(*event.RetryMS) * time.Millisecond
		s.polled = true
	}
	if len(event.Data) == 0 || event.Event != "" && event.Event != "message" {
		s.record(event, "")
		return
	}
	s.conn.deliver(wire.Packet{Raw: event.Data, SSE: &event.SSE, Via: s.via})
}

func (s *eventStream) takeUnfinished(event sse.Event, err error) {
	if errors.Is(err, sse.ErrTooLarge) {
		s.conn.deliver(wire.Packet{Raw: event.Data, Truncated: true, Via: s.via})
	} else if len(event.Data) > 0 {
		s.record(event, "The stream ended inside this event, before the blank line that completes it.")
	}
}

// record records an event that is not delivered as a message.
func (s *eventStream) record(event sse.Event, fault string) {
	s.conn.peer.Link.Record(capture.Record{
		Kind: capture.KindStream, Exchange: s.exchange, SSE: &event.SSE, Raw: event.Data, Fault: fault,
	})
}
