package transport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/core/sse"
	"mcploupe/internal/core/wire"
)

// endpointWait keeps a stream that is not HTTP+SSE from delaying the error.
const endpointWait = 5 * time.Second

// SSE reports whether the connection speaks HTTP+SSE.
func (c *httpConn) SSE() bool { return c.settings.Style == SSE || c.messageEndpoint() != "" }

func (c *httpConn) messageEndpoint() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.endpoint
}

// suggestsSSE reports whether initialize failed in a way after which the specification says to try HTTP+SSE.
func suggestsSSE(err error) bool {
	status, ok := errors.AsType[*wire.StatusError](err)
	statuses := []int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}
	return ok && slices.Contains(statuses, status.Status)
}

// showsSSEServer reports whether opening the stream failed in a way that says more than the failed POST.
func showsSSEServer(err error) bool {
	if status, ok := errors.AsType[*wire.StatusError](err); ok {
		return status.Refused() || wire.KeepsMethod(status.Status)
	}
	_, foreign := errors.AsType[*wire.EndpointError](err)
	_, overLimit := errors.AsType[*wire.LimitError](err)
	return foreign || overLimit || errors.Is(err, wire.ErrNoBlankLine)
}

// postSSE sends a message whose reply, if it has one, comes on the connection's one stream.
func (c *httpConn) postSSE(ctx context.Context, message wire.Outgoing) error {
	if c.messageEndpoint() == "" {
		if err := c.openSSE(ctx); err != nil {
			return err
		}
	}
	header := http.Header{"Content-Type": {mediaJSON}}
	response, err := c.do(ctx, http.MethodPost, header, message.Raw, message.Exchange)
	if err != nil {
		return err
	}
	defer response.close()
	if response.StatusCode/100 != 2 {
		return c.failure(response, "")
	}
	c.recordBody(response, "")
	return nil
}

// openSSE opens the stream, and returns once that has named the endpoint for messages.
func (c *httpConn) openSSE(ctx context.Context) error {
	opened := make(chan error, 1)
	started := c.spawn(c.ctx, func(ctx context.Context) { c.followSSE(ctx, opened) })
	if !started {
		return net.ErrClosed
	}
	select {
	case err := <-opened:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *httpConn) followSSE(ctx context.Context, opened chan<- error) {
	stream := eventStream{conn: c, exchange: capture.NewExchange}
	response, err := stream.open(ctx)
	if err != nil {
		opened <- err
		return
	}
	defer response.close()
	events := sse.NewReader(response.Body, c.peer.Link.MaxMessage)
	timeout := time.AfterFunc(endpointWait, response.abort)
	err = c.readEndpoint(&stream, events, response.Request.URL)
	timeout.Stop()
	opened <- err
	if err != nil {
		return
	}
	stop := c.peer.Link.WatchUnfinished("", events.Unfinished)
	defer stop()
	for {
		event, err := events.Next()
		if err != nil {
			stream.takeUnfinished(event, err)
			break
		}
		stream.take(event)
	}
	if ctx.Err() == nil {
		cause := fmt.Errorf("the event stream ended, which ends the session: %w", io.EOF)
		if stream.noBlankLine {
			cause = fmt.Errorf("the event stream ended, which ends the session: %w", wire.ErrNoBlankLine)
		}
		c.peer.Ended(&wire.NetworkError{Host: response.Request.URL.Host, Err: cause})
	}
}

func (c *httpConn) readEndpoint(stream *eventStream, events *sse.Reader, base *url.URL) error {
	for {
		event, err := events.Next()
		if err != nil && event.Event == "endpoint" && len(event.Data) > 0 && !errors.Is(err, sse.ErrTooLarge) {
			stream.takeUnfinished(event, err)
			return &wire.NetworkError{Host: base.Host, Err: wire.ErrNoBlankLine}
		}
		if err != nil || event.Event != "endpoint" && len(event.Data) > 0 {
			return errors.New("the event stream does not begin with an endpoint event, as HTTP+SSE must")
		}
		stream.take(event)
		if event.Event != "endpoint" {
			continue
		}
		// Credentials go with every message, so they must stay with this server.
		endpoint, err := base.Parse(strings.TrimSpace(string(event.Data)))
		if err != nil {
			return fmt.Errorf("the event stream names the endpoint %.200q, which is not a URL", event.Data)
		}
		if !wire.SameOrigin(endpoint, base) {
			return &wire.EndpointError{Origin: fmt.Sprintf("%.20s://%.200s", endpoint.Scheme, endpoint.Host)}
		}
		c.mu.Lock()
		c.endpoint = endpoint.String()
		c.mu.Unlock()
		return nil
	}
}
