package transport

import (
	"context"
	"errors"
	"net/http"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/sse"
	"mcploupe/internal/core/wire"
)

const (
	defaultRetry = 250 * time.Millisecond
	minRetry     = 10 * time.Millisecond
	// maxEmptyReads is how many times in a row a stream may end with no new event before it is given up.
	maxEmptyReads = 3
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
	// polled is set if the server sent a retry time. It may then close the stream any number of times.
	polled bool
	// emptyReads counts the responses in a row that brought no new event id.
	emptyReads int
	// noBlankLine is set if a response ended with an event that was whole but for its blank line.
	noBlankLine bool
}

// awaitReply reads the stream of a request, resuming it if it breaks before the reply.
func (c *httpConn) awaitReply(ctx context.Context, response *httpResponse, message wire.Outgoing) error {
	stream := eventStream{conn: c, via: message.ID, exchange: message.Exchange, retry: defaultRetry}
	err := stream.readUntilReply(ctx, response, message)
	if broken, ok := errors.AsType[*wire.StreamError](err); ok {
		broken.NoBlankLine = stream.noBlankLine
	}
	return err
}

func (s *eventStream) readUntilReply(ctx context.Context, response *httpResponse, message wire.Outgoing) error {
	for {
		err := s.read(response, func() bool { return answered(message) })
		switch {
		case answered(message):
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case message.Revision.Stateless():
			why := "protocol version " + string(message.Revision) + " cannot resume a stream"
			return &wire.StreamError{Why: why, Err: err}
		case s.lastID == "":
			return &wire.StreamError{Why: "its events had no id to resume from", Err: err}
		case s.exhausted():
			return &wire.StreamError{Why: "resuming it brought nothing new", Err: err}
		}
		response, err = s.reopen(ctx, s.retry)
		if err != nil {
			if status, ok := errors.AsType[*wire.StatusError](err); ok && (status.Refused() || status.SessionExpired()) {
				status.Resuming = true
				return err
			}
			return &wire.StreamError{Why: "resuming it failed (" + err.Error() + ")", Err: err}
		}
	}
}

// exhausted reports whether reopening the stream has stopped bringing new events.
func (s *eventStream) exhausted() bool { return s.emptyReads >= maxEmptyReads && !s.polled }

func (s *eventStream) reopen(ctx context.Context, wait time.Duration) (*httpResponse, error) {
	select {
	case <-time.After(max(wait, minRetry)):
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
	if s.via != "" {
		stop := s.conn.peer.Link.WatchUnfinished(s.via, events.Unfinished)
		defer stop()
	}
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
		s.conn.deliver(wire.Packet{Raw: event.Data, Truncated: true, Exceeded: wire.EventLimit(err), Via: s.via})
	} else if len(event.Data) > 0 {
		s.noBlankLine = rawjson.Valid(event.Data)
		s.record(event, "The stream ended inside this event, before the blank line that completes it.")
	}
}

// record records an event that is not delivered as a message.
func (s *eventStream) record(event sse.Event, fault string) {
	s.conn.peer.Link.Record(capture.Record{
		Kind: capture.KindStream, Exchange: s.exchange, SSE: &event.SSE, Raw: event.Data, Fault: fault,
	})
}
