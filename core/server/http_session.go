package server

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"mcploupe/core/capture"
	"mcploupe/internal/core/mcpheader"
	"mcploupe/internal/core/streamable"
	"mcploupe/internal/core/wire"
)

const maxSessions = 1000

// httpSession is a client that began with initialize, across all of its HTTP requests.
type httpSession struct {
	*peer
	id      string
	endOnce sync.Once
	// stream is the response to the client's GET, or nil.
	stream atomic.Pointer[streamable.Response]
}

func (s *Server) serveInitialize(x *httpExchange, frame wire.Frame) {
	session := new(httpSession)
	session.peer = s.newPeer(x.link, sender{send: session.sendOnStream, forward: session.forwardOnStream})
	session.id = session.session.Identity().ID
	release, added := s.sessions.Add(session.id, session)
	if !added {
		session.close()
		x.Refuse(http.StatusServiceUnavailable, fmt.Sprintf("The server has reached its limit of %d sessions", maxSessions))
		return
	}
	defer release()
	x.Writer.Header().Set(mcpheader.Session, session.id)
	x.serve(session.peer, frame, replyPath{ctx: x.Request.Context()})
	if session.session.Identity().Revision == "" {
		session.end("The handshake failed.")
	}
}

func (h *httpSession) expire() {
	h.end(fmt.Sprintf("The session expired after %s with no request.", h.server.sessions.IdleTimeout))
}

func (h *httpSession) end(reason string) {
	h.endOnce.Do(func() {
		h.server.sessions.Remove(h.id, h)
		h.close()
		h.link.Record(capture.Record{Kind: capture.KindDisconnect, Note: reason})
	})
}

// serveStream keeps the GET stream open. A newer stream replaces an older one.
func (h *httpSession) serveStream(x *httpExchange) {
	response := streamable.NewResponse(&x.Exchange)
	h.stream.Store(response)
	response.OpenStream(": listening\n\n")
	select {
	case <-response.Done():
	case <-h.ctx.Done():
	}
	h.stream.CompareAndSwap(response, nil)
	response.Finish()
}

// forwardOnStream is sendOnStream for a message that has been recorded already.
func (h *httpSession) forwardOnStream(frame wire.Frame) <-chan error {
	if stream := h.stream.Load(); stream != nil {
		return stream.Forward(frame.Packet.Raw)
	}
	const note = "The message was not sent: the client has no stream open."
	h.link.Record(capture.Record{Kind: capture.KindNote, Exchange: frame.Seq, Note: note})
	return alreadySent()
}

// sendOnStream sends a message that belongs to no request. It is dropped if the client has no GET stream open.
func (h *httpSession) sendOnStream(raw []byte) <-chan error {
	if stream := h.stream.Load(); stream != nil {
		return stream.Send(raw)
	}
	return alreadySent()
}
