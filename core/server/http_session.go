package server

import (
	"fmt"
	"net/http"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/core/mcpheader"
	"mcploupe/internal/core/wire"
)

const maxSessions = 1000

// httpSession is a client of the handshake era, over as many requests as it makes.
type httpSession struct {
	*peer
	id     string
	ending sync.Once

	// The server's lock guards these. The timer runs while no request is open.
	active int
	idle   *time.Timer
	stream *httpExchange
}

func (s *Server) serveInitialize(x *httpExchange, frame wire.Frame) {
	session := &httpSession{active: 1}
	session.peer = s.newPeer(x.link, session.sendUnasked)
	session.id = session.session.Identity().ID
	s.mu.Lock()
	full := len(s.sessions) >= maxSessions
	if !full {
		s.sessions[session.id] = session
	}
	s.mu.Unlock()
	if full {
		session.close()
		x.refuse(http.StatusServiceUnavailable, fmt.Sprintf("The server has its limit of %d sessions", maxSessions))
		return
	}
	defer session.leave()
	x.w.Header().Set(mcpheader.Session, session.id)
	x.serve(session.peer, frame, route{ctx: x.r.Context()})
	if session.session.Identity().Revision == "" {
		session.end("The handshake failed.")
	}
}

// enterSession returns the session with that id, or nil. It cannot expire until it is left.
func (s *Server) enterSession(id string) *httpSession {
	s.mu.Lock()
	defer s.mu.Unlock()
	session := s.sessions[id]
	if session != nil {
		if session.active++; session.idle != nil {
			session.idle.Stop()
		}
	}
	return session
}

func (h *httpSession) leave() {
	s := h.server
	s.mu.Lock()
	defer s.mu.Unlock()
	if h.active--; h.active == 0 && s.sessions[h.id] == h {
		h.idle = time.AfterFunc(s.sessionTimeout, func() { h.end(fmt.Sprintf("The session expired after %s with no request.", s.sessionTimeout)) })
	}
}

func (h *httpSession) end(why string) {
	h.ending.Do(func() {
		s := h.server
		s.mu.Lock()
		if delete(s.sessions, h.id); h.idle != nil {
			h.idle.Stop()
		}
		s.mu.Unlock()
		h.close()
		h.link.Record(capture.Record{Kind: capture.KindDisconnect, Note: why})
	})
}

// serveStream holds the GET stream open. A newer one takes over from an older.
func (h *httpSession) serveStream(x *httpExchange) {
	x.openStream()
	s := h.server
	s.mu.Lock()
	h.stream = x
	s.mu.Unlock()
	x.stream.Put([]byte(": listening\n"))
	select {
	case <-x.r.Context().Done():
	case <-h.ctx.Done():
	}
	s.mu.Lock()
	if h.stream == x {
		h.stream = nil
	}
	s.mu.Unlock()
	x.finish()
}

// sendUnasked has nowhere to send to while the client keeps no stream open.
func (h *httpSession) sendUnasked(raw []byte) <-chan error {
	h.server.mu.Lock()
	stream := h.stream
	h.server.mu.Unlock()
	if stream == nil {
		return gone()
	}
	return stream.send(raw)
}
