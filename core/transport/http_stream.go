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
	// maxFruitless is how often in a row a stream is reopened with no new event.
	maxFruitless = 3
	// listenWait gives the GET stream a head start on the first request, whose
	// questions may come on it. Some servers send no headers until they have an event.
	listenWait = 250 * time.Millisecond
	// lingerWait lets a server end a stream after the reply, so that its connection is reused.
	lingerWait = time.Second
)

// eventStream is a stream of events, over as many HTTP responses as it takes.
type eventStream struct {
	conn     *httpConn
	via      jsonrpc.ID
	exchange int64
	lastID   string
	retry    time.Duration
	// polled says that the server named a retry time, so it may close as often as it likes.
	polled bool
	// fruitless counts the responses in a row that brought no new event id.
	fruitless int
}

// awaitReply reads the stream of a request, resuming it if it breaks before the reply.
func (c *httpConn) awaitReply(ctx context.Context, response *reply, message wire.Outgoing) error {
	stream := eventStream{conn: c, via: message.ID, exchange: message.Exchange, retry: defaultRetry}
	for {
		err := stream.read(response, func() bool { return answered(message) })
		switch {
		case answered(message):
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case message.Revision.Stateless():
			return &wire.StreamError{Why: "revision " + string(message.Revision) + " cannot resume a stream", Err: err}
		case stream.lastID == "":
			return &wire.StreamError{Why: "its events had no id to resume from", Err: err}
		case stream.fruitless >= maxFruitless && !stream.polled:
			return &wire.StreamError{Why: "resuming it brought nothing new", Err: err}
		}
		if response, err = stream.reopen(ctx); err != nil {
			if status, ok := errors.AsType[*wire.StatusError](err); ok && (status.Refused() || status.SessionExpired()) {
				status.Resuming = true
				return err
			}
			return &wire.StreamError{Why: "resuming it failed (" + err.Error() + ")", Err: err}
		}
	}
}

// listen opens the stream on which a server of the handshake era speaks unasked.
func (c *httpConn) listen() {
	ctx, stop := context.WithCancel(c.ctx)
	c.mu.Lock()
	c.stopListening = stop
	c.mu.Unlock()

	opened := make(chan struct{})
	c.spawn(ctx, func(ctx context.Context) {
		stream := eventStream{conn: c, exchange: capture.NewExchange, retry: defaultRetry}
		response, err := stream.open(ctx)
		close(opened)
		// A server need not offer this stream, and the log shows how it said no.
		for err == nil {
			began := time.Now()
			_ = stream.read(response, func() bool { return false })
			if time.Since(began) > time.Second {
				stream.fruitless = 0 // an idle stream that a proxy cut
			}
			if stream.fruitless >= maxFruitless && !stream.polled {
				return
			}
			stream.exchange = capture.NewExchange
			response, err = stream.reopen(ctx)
		}
	})
	within(listenWait, opened)
}

func (s *eventStream) reopen(ctx context.Context) (*reply, error) {
	select {
	case <-time.After(max(s.retry, 10*time.Millisecond)):
		return s.open(ctx)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *eventStream) open(ctx context.Context) (*reply, error) {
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
		return nil, s.conn.refusal(response, "")
	}
	return response, nil
}

// read takes in the events of one response, until it ends or a while after done.
func (s *eventStream) read(response *reply, done func() bool) error {
	defer response.close()
	s.fruitless++
	events := sse.NewReader(response.Body, s.conn.peer.Link.MaxMessage)
	for lingering := false; ; {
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
		s.lastID, s.fruitless = *event.ID, 0
	}
	if event.RetryMS != nil {
		s.retry, s.polled = time.Duration(*event.RetryMS)*time.Millisecond, true
	}
	peer := s.conn.peer
	if len(event.Data) == 0 || event.Event != "" && event.Event != "message" {
		peer.Link.Record(capture.Record{Kind: capture.KindStream, Exchange: s.exchange, SSE: &event.SSE, Raw: event.Data})
		return
	}
	peer.Deliver(peer.Link.Observe(capture.ToClient, wire.Packet{Raw: event.Data, SSE: &event.SSE, Via: s.via}))
}

func (s *eventStream) takeUnfinished(event sse.Event, err error) {
	peer := s.conn.peer
	if errors.Is(err, sse.ErrTooLarge) {
		peer.Deliver(peer.Link.Observe(capture.ToClient, wire.Packet{Raw: event.Data, Truncated: true, Via: s.via}))
	} else if len(event.Data) > 0 {
		peer.Link.Record(capture.Record{
			Kind: capture.KindStream, Exchange: s.exchange, SSE: &event.SSE, Raw: event.Data,
			Fault: "The stream ended inside this event, before the blank line that completes it.",
		})
	}
}
