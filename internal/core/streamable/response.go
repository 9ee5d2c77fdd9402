package streamable

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

const (
	// writeTimeout is how long a client may take to accept one event.
	writeTimeout = 30 * time.Second
	// maxErrorReply is the size past which a reply is not searched for an error code.
	maxErrorReply = 64 << 10
)

// Response carries JSON-RPC messages to the client. It is plain JSON if its first message is also its last,
// and otherwise an event stream. Send and SendLast may be called from any goroutine, and never wait for the client.
type Response struct {
	exchange *Exchange
	ctx      context.Context
	cancel   context.CancelFunc
	// cut is set once the client has been given up on. Events that are still queued are then dropped.
	cut atomic.Bool

	mu     sync.Mutex
	closed bool
	// At most one of these is set. The body is written by Finish, so that its sender does not wait.
	events *wire.Outbox
	body   []byte
}

// NewResponse returns the response for an exchange. The request's goroutine must call Finish.
func NewResponse(exchange *Exchange) *Response {
	ctx, cancel := context.WithCancel(exchange.Request.Context())
	return &Response{exchange: exchange, ctx: ctx, cancel: cancel}
}

// Done is closed when the client has gone, or has fallen too far behind.
func (r *Response) Done() <-chan struct{} { return r.ctx.Done() }

// OpenStream starts the event stream before its first message, with a preamble such as a comment.
// It does nothing if a message has been sent.
func (r *Response) OpenStream(preamble string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.started() {
		r.startStream()
		_, _ = r.exchange.Write([]byte(preamble)) // a failure closes Done
	}
}

// Send queues a message as an event. The channel gets the result of writing it.
func (r *Response) Send(raw []byte) <-chan error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sendEvent(raw, r.record)
}

// Forward is Send for a message that has been recorded already.
func (r *Response) Forward(raw []byte) <-chan error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sendEvent(raw, func([]byte) {})
}

// AwaitRoom returns when the client is not far behind, or has gone, or ctx ends.
func (r *Response) AwaitRoom(ctx context.Context) {
	r.mu.Lock()
	events := r.events
	r.mu.Unlock()
	if events != nil {
		events.AwaitRoom(ctx)
	}
}

// SendLast sends the final reply. The status is used if it is also the first message.
func (r *Response) SendLast(raw []byte, status int) <-chan error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed || r.started() {
		return r.sendEvent(raw, r.record)
	}
	r.exchange.Writer.Header().Set("Content-Type", MediaJSON)
	r.exchange.WriteHeader(status)
	r.record(raw)
	r.body = raw
	r.closed = true
	return result(nil)
}

// Finish writes what is still queued, and reports whether the response was started. Later messages are dropped.
func (r *Response) Finish() (started bool) {
	defer r.cancel()
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	if r.events != nil {
		r.events.Wait()
	}
	if r.body != nil {
		r.setWriteDeadline(time.Now().Add(writeTimeout))
		_, err := r.exchange.Writer.Write(r.body)
		r.noteTimeout(err)
	}
	return r.started()
}

func (r *Response) started() bool { return r.events != nil || r.body != nil }

func (r *Response) startStream() {
	header := r.exchange.Writer.Header()
	header.Set("Content-Type", MediaEvents)
	header.Set("Cache-Control", "no-cache")
	header.Set("X-Accel-Buffering", "no")
	r.exchange.WriteHeader(http.StatusOK)
	r.events = wire.NewOutbox(eventWriter{r})
}

func (r *Response) sendEvent(raw []byte, record func([]byte)) <-chan error {
	if r.closed || r.cut.Load() {
		return r.drop("the response was already closed")
	}
	if r.events == nil {
		r.startStream()
	}
	if r.events.Full() {
		r.cutOff()
		r.setWriteDeadline(time.Now()) // ends the write that is stuck
		return r.drop(fmt.Sprintf("the client fell %d MiB behind, so its stream was closed", wire.MaxBacklog>>20))
	}
	record(raw)
	if bytes.ContainsAny(raw, "\r\n") {
		raw = rawjson.Compact(raw)
	}
	event := slices.Concat([]byte("event: message\ndata: "), raw, []byte("\n"))
	return r.events.Put(event) // the outbox adds the blank line
}

func (r *Response) cutOff() {
	r.cut.Store(true)
	r.cancel()
}

func (r *Response) setWriteDeadline(deadline time.Time) {
	_ = http.NewResponseController(r.exchange.Writer).SetWriteDeadline(deadline) // not every writer has deadlines
}

// noteTimeout records a write that took too long. Any other failure means that the client has gone.
func (r *Response) noteTimeout(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if errors.Is(err, os.ErrDeadlineExceeded) && !r.cut.Load() {
		r.drop(fmt.Sprintf("the client did not read it within %s, so its stream was closed", writeTimeout))
	}
}

func (r *Response) record(raw []byte) {
	if r.exchange.RecordMessage != nil {
		r.exchange.RecordMessage(raw)
	}
}

func (r *Response) drop(reason string) <-chan error {
	r.exchange.Record(capture.Record{Kind: capture.KindNote, Fault: "A message was not sent: " + reason + "."})
	return result(net.ErrClosed)
}

func result(err error) <-chan error {
	done := make(chan error, 1)
	done <- err
	return done
}

// eventWriter writes one event at a time for the outbox, within writeTimeout.
type eventWriter struct{ response *Response }

func (w eventWriter) Write(event []byte) (int, error) {
	r := w.response
	if r.cut.Load() {
		return 0, net.ErrClosed
	}
	r.setWriteDeadline(time.Now().Add(writeTimeout))
	count, err := r.exchange.Write(event)
	if err != nil {
		r.noteTimeout(err)
		r.cutOff()
		return count, err
	}
	r.setWriteDeadline(time.Time{})
	return count, nil
}

// ErrorCode returns the code of an error reply, or 0 for a result.
func ErrorCode(reply []byte) (code int64) {
	if len(reply) < maxErrorReply {
		_ = rawjson.Decode(rawjson.Get(reply, "error", "code"), &code) // a result has none
	}
	return code
}

// StatelessStatus returns the HTTP status that 2026-07-28 requires for a reply with this error code.
func StatelessStatus(code int64) int {
	switch {
	case code == jsonrpc.CodeMethodNotFound:
		return http.StatusNotFound
	case code >= schema.CodeUnsupportedRevision && code <= schema.CodeHeaderMismatch:
		return http.StatusBadRequest
	}
	return http.StatusOK
}
