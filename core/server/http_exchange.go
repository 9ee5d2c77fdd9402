package server

import (
	"cmp"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/wire"
)

// writeLimit is how long a client may take to accept one event.
const writeLimit = 30 * time.Second

// httpExchange is one HTTP request. Its response is plain JSON if the reply is
// the first thing to send, and else an event stream.
type httpExchange struct {
	w    http.ResponseWriter
	r    *http.Request
	link *wire.Link

	exchange   int64
	id         jsonrpc.ID
	recorded   bool
	stateless  bool
	badRequest bool

	mu     sync.Mutex
	stream *wire.Outbox
	over   bool
	// body is a reply that came before any event, for the request's own goroutine to write.
	body []byte
}

func (x *httpExchange) recordRequest() {
	if x.recorded {
		return
	}
	var masker secret.Masker
	head := capture.HTTP{Method: x.r.Method, URL: masker.URL("http://" + x.r.Host + x.r.URL.RequestURI()), Header: masker.Header(x.r.Header)}
	seq := x.link.Record(capture.Record{Kind: capture.KindHTTPRequest, Exchange: x.exchange, HTTP: &head, Masked: len(masker.Found) > 0})
	if x.recorded = true; x.exchange == capture.NewExchange {
		x.exchange = seq
	}
}

func (x *httpExchange) writeHead(status int, contentType string) {
	if contentType != "" {
		x.w.Header().Set("Content-Type", contentType)
	}
	x.recordRequest()
	x.link.Record(capture.Record{Kind: capture.KindHTTPResponse, Exchange: x.exchange, HTTP: &capture.HTTP{Status: status, Header: x.w.Header().Clone()}})
	x.w.WriteHeader(status)
}

// answer gives a response that no handler had a part in.
func (x *httpExchange) answer(status int, body []byte) {
	x.writeHead(status, "application/json")
	if x.id != "" {
		x.link.Observe(capture.ToClient, wire.Packet{Raw: body})
	} else {
		x.link.Record(capture.Record{Kind: capture.KindHTTPBody, Exchange: x.exchange, Raw: body, Error: rawjson.Text(rawjson.Get(body, "error", "message"))})
	}
	_, _ = x.w.Write(body) // there is nobody left to tell
}

func (x *httpExchange) refuse(status int, why string) {
	x.answer(status, jsonrpc.NewError(x.id, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: why}))
}

// Write sends part of the event stream. Only the outbox calls it.
func (x *httpExchange) Write(event []byte) (int, error) {
	control := http.NewResponseController(x.w)
	_ = control.SetWriteDeadline(time.Now().Add(writeLimit)) // not every ResponseWriter has one
	defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
	written, err := x.w.Write(event)
	return written, cmp.Or(err, control.Flush())
}

func (x *httpExchange) openStream() {
	x.w.Header().Set("Cache-Control", "no-cache")
	x.w.Header().Set("X-Accel-Buffering", "no")
	x.writeHead(http.StatusOK, "text/event-stream")
	x.stream = wire.NewOutbox(x)
}

func (x *httpExchange) send(raw []byte) <-chan error  { return x.put(raw, false) }
func (x *httpExchange) reply(raw []byte) <-chan error { return x.put(raw, true) }

func (x *httpExchange) put(raw []byte, isReply bool) <-chan error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.over {
		x.link.Record(capture.Record{Kind: capture.KindNote, Exchange: x.exchange, Fault: "A message was not sent: the client had closed the response."})
		failed := make(chan error, 1)
		failed <- net.ErrClosed
		return failed
	}
	if isReply && x.stream == nil {
		x.writeHead(x.statusOf(raw), "application/json")
		x.link.Observe(capture.ToClient, wire.Packet{Raw: raw})
		x.body = raw
		return gone()
	}
	if x.stream == nil {
		x.openStream()
	}
	x.link.Observe(capture.ToClient, wire.Packet{Raw: raw})
	return x.stream.Put(slices.Concat([]byte("event: message\ndata: "), raw, []byte("\n")))
}

func (x *httpExchange) statusOf(reply []byte) int {
	var code int64
	if len(reply) < 64<<10 {
		_ = rawjson.Decode(rawjson.Get(reply, "error", "code"), &code) // a result has none
	}
	switch {
	case x.stateless && code == jsonrpc.CodeMethodNotFound:
		return http.StatusNotFound
	case x.stateless && code <= schema.CodeHeaderMismatch && code >= schema.CodeUnsupportedRevision, code != 0 && (x.badRequest || x.id == ""):
		return http.StatusBadRequest
	}
	return http.StatusOK
}

// serve has a peer deal with the frame, and sends what comes of it.
func (x *httpExchange) serve(client *peer, frame wire.Frame, back route) {
	back.send, back.reply = x.send, x.reply
	handled := client.receive(frame, back)
	if first := frame.Messages[0]; frame.Batch || first.Kind == jsonrpc.Request || first.Malformed != "" {
		select {
		case <-handled:
		case <-x.r.Context().Done():
		}
	} else if x.stateless {
		<-handled // its peer ends with this request
	}
	x.finish()
}

// finish writes what is left, after which the response takes no more.
func (x *httpExchange) finish() {
	x.mu.Lock()
	x.over = true
	x.mu.Unlock()
	switch {
	case x.stream != nil:
		x.stream.Wait()
	case x.body != nil:
		_, _ = x.w.Write(x.body) // there is nobody left to tell
	default:
		x.writeHead(http.StatusAccepted, "")
	}
}
