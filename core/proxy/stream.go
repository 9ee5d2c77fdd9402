package proxy

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"sync"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/streamable"
	"mcploupe/internal/core/wire"
)

// stream is the response to a client's POST or GET, fed by a server on stdio.
type stream struct {
	exchange *exchange
	response *streamable.Response
	// requests is nil for a GET.
	requests      []jsonrpc.Message
	progressToken jsonrpc.ID
	// alias replaces the request's id and progress token for a shared server, where those of clients could collide.
	alias jsonrpc.ID
	// complete is closed when every request has had its reply.
	complete chan struct{}

	mu sync.Mutex
	// awaited maps the ids that the server knows to the client's.
	awaited map[jsonrpc.ID]jsonrpc.ID
}

func newStream(x *exchange, requests []jsonrpc.Message) *stream {
	s := &stream{
		exchange: x,
		response: streamable.NewResponse(&x.Exchange),
		requests: requests,
		complete: make(chan struct{}),
		awaited:  map[jsonrpc.ID]jsonrpc.ID{},
	}
	for _, request := range requests {
		s.awaited[request.ID.Key()] = request.ID
		s.progressToken = cmp.Or(s.progressToken, wire.IDAt(request.Params, "_meta", schema.MetaProgressToken))
	}
	return s
}

func (s *stream) isGet() bool { return s.requests == nil }

func (s *stream) setAlias(alias jsonrpc.ID) {
	s.alias = alias
	s.awaited = map[jsonrpc.ID]jsonrpc.ID{alias: s.requests[0].ID}
}

// withAlias returns the request as the server gets it.
func (s *stream) withAlias(raw []byte) []byte {
	if s.alias == "" {
		return raw
	}
	raw = replaceID(raw, s.alias, "id")
	return replaceID(raw, s.alias, "params", "_meta", schema.MetaProgressToken)
}

// withoutAlias returns a server's message as the client gets it.
func (s *stream) withoutAlias(message jsonrpc.Message) []byte {
	if s.alias == "" {
		return message.Raw
	}
	id := s.requests[0].ID
	if message.Kind == jsonrpc.Response {
		raw := replaceID(message.Raw, id, "id")
		return replaceID(raw, id, "result", "_meta", schema.MetaSubscriptionID)
	}
	raw := replaceID(message.Raw, id, "params", "_meta", schema.MetaSubscriptionID)
	return replaceID(raw, s.progressToken, "params", "progressToken")
}

// replaceID sets the member at path, if it exists.
func replaceID(raw []byte, id jsonrpc.ID, path ...string) []byte {
	if old := jsonrpc.ID(rawjson.Get(raw, path...)); old == "" || id == "" || old == id {
		return raw
	}
	return rawjson.Set(raw, rawjson.Value(id), path...)
}

func (s *stream) awaits(id jsonrpc.ID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.awaited[id.Key()] != ""
}

func (s *stream) awaitsAny() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.awaited) > 0
}

// send sends a message that is not a reply, unless it is nil.
func (s *stream) send(raw []byte) {
	if raw != nil {
		s.response.Send(raw)
	}
}

// reply marks a request as answered, and sends the reply unless it is nil. A second reply is dropped.
func (s *stream) reply(id jsonrpc.ID, raw []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.awaited[id.Key()] == "" {
		return
	}
	delete(s.awaited, id.Key())
	if len(s.awaited) > 0 {
		s.send(raw)
		return
	}
	if raw != nil {
		s.response.SendLast(raw, s.statusOf(raw))
	}
	close(s.complete)
}

// wait returns when every request is answered, the client has gone or the process has ended.
func (s *stream) wait(process context.Context) {
	select {
	case <-s.complete:
	case <-process.Done():
		s.failAwaited(context.Cause(process))
	case <-s.response.Done():
		return
	}
	s.response.OpenStream("") // a cancelled request gets an empty stream
}

// failAwaited answers the open requests with an error.
func (s *stream) failAwaited(cause error) {
	s.mu.Lock()
	awaited := maps.Clone(s.awaited)
	s.mu.Unlock()
	x := s.exchange
	for serverID, clientID := range awaited {
		x.cancelCall(clientID)
		s.reply(serverID, x.fromServer(wire.Packet{Raw: x.tap.noAnswer(clientID, cause)}, noYield).forward)
	}
}

func (s *stream) statusOf(reply []byte) int {
	if s.alias == "" {
		return http.StatusOK
	}
	code := streamable.ErrorCode(reply)
	if code != 0 && s.requests[0].Method == schema.MethodDiscover {
		return http.StatusBadRequest // makes the client fall back to initialize, which an older server needs
	}
	return streamable.StatelessStatus(code)
}
