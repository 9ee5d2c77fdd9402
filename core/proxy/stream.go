package proxy

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

// stream is the response to a client's POST or GET, fed by a server on stdio.
type stream struct {
	x *exchange
	// requests are nil for a GET.
	requests []jsonrpc.Message
	token    jsonrpc.ID
	// alias is the id and the progress token that a shared server knows the request by.
	alias jsonrpc.ID
	news  chan struct{}

	mu sync.Mutex
	// awaited has the ids as the server knows them, each with the client's.
	awaited map[jsonrpc.ID]jsonrpc.ID
	queue   [][]byte
}

func newStream(x *exchange, requests []jsonrpc.Message) *stream {
	s := &stream{x: x, requests: requests, news: make(chan struct{}, 1), awaited: map[jsonrpc.ID]jsonrpc.ID{}}
	for _, request := range requests {
		s.awaited[request.ID.Key()] = request.ID
		s.token = cmp.Or(s.token, wire.IDAt(request.Params, "_meta", schema.MetaProgressToken))
	}
	return s
}

func (s *stream) takeAlias(alias jsonrpc.ID) {
	s.alias, s.awaited = alias, map[jsonrpc.ID]jsonrpc.ID{alias: s.requests[0].ID}
}

// outward puts the alias into the request.
func (s *stream) outward(raw []byte) []byte {
	if s.alias == "" {
		return raw
	}
	return replace(replace(raw, s.alias, "id"), s.alias, "params", "_meta", schema.MetaProgressToken)
}

// inward takes the alias out of a server's message.
func (s *stream) inward(message jsonrpc.Message) []byte {
	if s.alias == "" {
		return message.Raw
	}
	id := s.requests[0].ID
	if message.Kind == jsonrpc.Response {
		return replace(replace(message.Raw, id, "id"), id, "result", "_meta", schema.MetaSubscriptionID)
	}
	return replace(replace(message.Raw, id, "params", "_meta", schema.MetaSubscriptionID), s.token, "params", "progressToken")
}

// replace sets a member only where there is one.
func replace(raw []byte, id jsonrpc.ID, path ...string) []byte {
	if old := jsonrpc.ID(rawjson.Get(raw, path...)); old == "" || id == "" || old == id {
		return raw
	}
	return rawjson.Set(raw, rawjson.Value(id), path...)
}

// awaits reports whether the reply with that id is still to come, or with "" any reply.
func (s *stream) awaits(id jsonrpc.ID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.awaited[id] != "" || id == "" && len(s.awaited) > 0
}

// put queues a message unless it is nil, and notes which request is answered, if any. It never waits for the client.
func (s *stream) put(raw []byte, answered jsonrpc.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if answered != "" && s.awaited[answered.Key()] == "" {
		return // it has had its one reply
	}
	if delete(s.awaited, answered.Key()); raw != nil {
		s.queue = append(s.queue, raw)
	}
	select {
	case s.news <- struct{}{}:
	default:
	}
}

// serve writes the response: plain JSON if the reply is the first thing to send, and else an event stream.
func (s *stream) serve(process context.Context) {
	streaming := false
	for over := false; ; {
		s.mu.Lock()
		queue := s.queue
		s.queue, over = nil, over || s.requests != nil && len(s.awaited) == 0
		s.mu.Unlock()
		if !streaming && over && len(queue) == 1 {
			s.x.answer(s.status(queue[0]), queue[0])
			return
		}
		if !streaming && (len(queue) > 0 || s.requests == nil || over) {
			streaming = true
			s.x.w.Header().Set("Content-Type", mediaStream)
			s.x.w.Header().Set("Cache-Control", "no-cache")
			s.x.writeHead(http.StatusOK)
			_, _ = s.x.Write(nil) // a client that has gone ends the context
		}
		for _, raw := range queue {
			_, _ = s.x.Write(slices.Concat([]byte("event: message\ndata: "), oneLine(raw), []byte("\n\n")))
		}
		if over {
			return
		}
		select {
		case <-s.news:
		case <-s.x.r.Context().Done():
			return
		case <-process.Done():
			over = true
			s.fail(context.Cause(process))
		}
	}
}

// fail answers what the server no longer can.
func (s *stream) fail(why error) {
	s.mu.Lock()
	awaited := s.awaited
	s.awaited = nil
	s.mu.Unlock()
	for _, id := range awaited {
		s.x.forget(id)
		s.put(s.x.fromServer(wire.Packet{Raw: s.x.tap.noAnswer(id, why)}, func() {}), "")
	}
}

// status is the one that 2026-07-28 gives a reply.
func (s *stream) status(reply []byte) int {
	if s.alias == "" || len(reply) > 64<<10 {
		return http.StatusOK
	}
	switch failure := envelope(reply).Error; {
	case failure == nil:
	case failure.Code <= schema.CodeHeaderMismatch && failure.Code >= schema.CodeUnsupportedRevision, s.requests[0].Method == schema.MethodDiscover:
		return http.StatusBadRequest // which also has a client try the handshake, with a server of that era
	case failure.Code == jsonrpc.CodeMethodNotFound:
		return http.StatusNotFound
	}
	return http.StatusOK
}
