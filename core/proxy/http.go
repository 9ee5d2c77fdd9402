package proxy

import (
	"cmp"
	"context"
	"io"
	"mime"
	"net/http"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/transport"
	"mcploupe/internal/base/endpoint"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/wire"
)

const (
	mcpPath     = "/mcp"
	mediaJSON   = "application/json"
	mediaStream = "text/event-stream"
)

// Handler meets clients over HTTP, at /mcp. It refuses a foreign Host or Origin,
// and has no authorization: serve it on loopback. The server must be valid.
func (t *Tap) Handler(server transport.Transport) http.Handler {
	var serve func(*exchange)
	if remote, ok := server.(transport.HTTP); ok {
		serve = newReverse(t, remote).serve
	} else {
		serve = (&stdioBridge{tap: t, server: server, sessions: map[string]*backend{}}).serve
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !t.enter() {
			http.Error(w, "The tap is closed.", http.StatusServiceUnavailable)
			return
		}
		defer t.running.Done()
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(t.ctx, cancel)()
		x := &exchange{conversation: t.converse(), w: w, r: r.WithContext(ctx)}
		if foreign := endpoint.Foreignness(r); foreign != "" {
			x.refuse(http.StatusForbidden, foreign)
			return
		}
		serve(x)
	})
}

// exchange is one HTTP request of a client. It starts with a conversation of its own.
type exchange struct {
	*conversation
	w     http.ResponseWriter
	r     *http.Request
	begun bool
	// id is that of the request in the body, if there is one.
	id jsonrpc.ID

	// The recorder guards these.
	frame wire.Frame
	row   int64
}

// readUpTo reads a body. Past the limit, Raw is all that has been read.
func readUpTo(body io.Reader, limit int) (wire.Packet, error) {
	raw, err := io.ReadAll(io.LimitReader(body, int64(limit)+1))
	return wire.Packet{Raw: raw, Truncated: len(raw) > limit}, err
}

// add queues a record of this exchange.
func (x *exchange) add(record capture.Record) {
	c := x.conversation
	x.tap.recorder.later(len(record.Raw), func(arrived time.Time) {
		record.Time, record.Exchange = arrived, cmp.Or(x.row, capture.NewExchange)
		x.row = cmp.Or(x.row, c.link.Record(record))
	})
}

// begin records the head of the request, after the message that it carries if there is one.
func (x *exchange) begin() {
	if !x.begun {
		x.begun = true
		x.addHead(capture.KindHTTPRequest, capture.HTTP{Method: x.r.Method, URL: "http://" + x.r.Host + x.r.URL.RequestURI(), Header: x.r.Header})
	}
}

func (x *exchange) addHead(kind capture.Kind, head capture.HTTP) {
	var masker secret.Masker
	head.URL, head.Header = masker.URL(head.URL), masker.Header(head.Header)
	x.add(capture.Record{Kind: kind, HTTP: &head, Masked: len(masker.Found) > 0})
}

func (x *exchange) carries(frame wire.Frame) {
	if x.frame, x.row = frame, frame.Seq; len(frame.Messages) > 0 {
		x.row = frame.Messages[0].Exchange
	}
}

// pass takes the body through its events.
func (x *exchange) pass(ctx context.Context, body wire.Packet) passage {
	passage := x.fromClient(ctx, body, func() {})
	x.tap.recorder.now(func() { x.carries(passage.frame) })
	x.begin()
	return passage
}

// giveUp records that the requests in the body will get no reply.
func (x *exchange) giveUp(outcome capture.Outcome, why string) {
	x.tap.recorder.later(0, func(time.Time) { x.abandon(x.frame, outcome, why) })
}

func (x *exchange) writeHead(status int) {
	x.begin()
	x.addHead(capture.KindHTTPResponse, capture.HTTP{Status: status, Header: x.w.Header()})
	x.w.WriteHeader(status)
}

// Write sends part of the response at once.
func (x *exchange) Write(part []byte) (int, error) {
	count, err := x.w.Write(part)
	return count, cmp.Or(err, http.NewResponseController(x.w).Flush())
}

// answer gives a whole response of our own. With no body it says that the message is accepted.
func (x *exchange) answer(status int, body []byte) {
	if body == nil {
		x.writeHead(http.StatusAccepted)
		return
	}
	x.w.Header().Set("Content-Type", mediaJSON)
	x.writeHead(status)
	_, _ = x.w.Write(body) // there is nobody left to tell
}

func (x *exchange) refuse(status int, why string) {
	body := jsonrpc.NewError(x.id, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: why})
	x.answer(status, body)
	x.add(capture.Record{Kind: capture.KindHTTPBody, Raw: body, Error: why})
}

// requestID returns the id of a request, of which raw may be only the start.
func requestID(raw []byte) jsonrpc.ID {
	if message := jsonrpc.Peek(raw); message.Kind == jsonrpc.Request {
		return message.ID
	}
	return ""
}

func mediaType(header http.Header) string {
	name, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return name
}
