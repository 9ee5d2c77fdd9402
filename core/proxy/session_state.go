package proxy

import (
	"crypto/sha256"
	"slices"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

// maxKept and maxKeptBytes bound the requests that are kept for a restart.
const (
	maxKept      = 1000
	maxKeptBytes = 16 << 20
)

// sessionState is what a client has set up with its server, and a new process has to be told again.
type sessionState struct {
	// initialize has the params of a successful handshake. A client of 2026-07-28 has meta instead.
	initialize, meta rawjson.Value
	initialized      bool
	// declared is the result of initialize or server/discover.
	declared rawjson.Value
	// kept has the log level, the subscriptions, and the requests whose replies will change this state.
	kept       []*keptRequest
	overflowed bool
	// lists has a digest of each whole list, and paging of the pages so far, by method.
	lists, paging map[string]digest
}

type keptRequest struct {
	jsonrpc.Message
	answered bool
	// acknowledged is for subscriptions/listen.
	acknowledged bool
}

// digest stands for the items of a list, however they are paged. The zero value is the empty list.
type digest [sha256.Size]byte

func (d digest) with(items rawjson.Value) digest {
	for _, item := range rawjson.Elements(items) {
		d = sha256.Sum256(append(d[:], item...))
	}
	return d
}

// observe follows a message that has been forwarded.
func (s *sessionState) observe(dir capture.Direction, message *jsonrpc.Message) {
	switch {
	case dir == capture.ToServer && message.Kind == jsonrpc.Request:
		s.requested(message)
	case dir == capture.ToClient && message.Kind == jsonrpc.Response:
		s.answered(message)
	case message.Method == schema.NotifyInitialized:
		s.initialized = true
	case message.Method == schema.NotifyAcknowledged:
		if listen := s.listen(subscriptionOf(*message)); listen != nil {
			listen.acknowledged = true
		}
	case message.Method == schema.NotifyCancelled && (dir == capture.ToServer || s.initialize == nil):
		s.remove(s.open(wire.IDAt(message.Params, "requestId")))
	}
}

func (s *sessionState) requested(request *jsonrpc.Message) {
	if s.initialize == nil && s.meta == nil || request.Method == schema.MethodListen {
		s.meta = statelessMeta(request.Params)
	}
	switch request.Method {
	case schema.MethodInitialize, schema.MethodDiscover, schema.MethodSetLogLevel,
		schema.MethodSubscribe, schema.MethodUnsubscribe, schema.MethodListen,
		schema.MethodListTools, schema.MethodListPrompts, schema.MethodListResources, schema.MethodListTemplates:
		s.keep(*request)
	}
}

// statelessMeta returns the part of a request's _meta that takes the place of a handshake, or nil.
func statelessMeta(params rawjson.Value) (meta rawjson.Value) {
	for _, key := range []string{schema.MetaRevision, schema.MetaClientInfo, schema.MetaCapabilities} {
		value := rawjson.Get(params, "_meta", key)
		if value != nil {
			meta = rawjson.Set(meta, value, key)
		} else if key == schema.MetaRevision {
			return nil
		}
	}
	return meta
}

func (s *sessionState) keep(request jsonrpc.Message) {
	s.remove(s.open(request.ID))
	size := len(request.Raw)
	for _, kept := range s.kept {
		size += len(kept.Raw)
	}
	if len(s.kept) >= maxKept || size > maxKeptBytes {
		s.overflowed = true
		return
	}
	request.ID = request.ID.Key()
	s.kept = append(s.kept, &keptRequest{Message: request})
}

func (s *sessionState) answered(reply *jsonrpc.Message) {
	request := s.open(reply.ID)
	if request == nil {
		return
	}
	s.remove(request)
	if reply.Result == nil {
		if request.Method == schema.MethodDiscover {
			s.meta = nil // the client will try another protocol version
		}
		return
	}
	request.answered = true
	switch request.Method {
	case schema.MethodInitialize:
		s.initialize = request.Params
		s.declared = reply.Result
	case schema.MethodDiscover:
		s.declared = reply.Result
	case schema.MethodSetLogLevel, schema.MethodSubscribe:
		s.removeSetting(request.Method, request.Params)
		s.kept = append(s.kept, request)
	case schema.MethodUnsubscribe:
		s.removeSetting(schema.MethodSubscribe, request.Params)
	case schema.MethodListen:
	default:
		s.addPage(request.Message, reply.Result)
	}
}

// removeSetting removes the log level, which has no URI, or the subscription to a URI.
func (s *sessionState) removeSetting(method string, params rawjson.Value) {
	uri := rawjson.Text(rawjson.Get(params, "uri"))
	s.kept = slices.DeleteFunc(s.kept, func(kept *keptRequest) bool {
		return kept.answered && kept.Method == method && rawjson.Text(rawjson.Get(kept.Params, "uri")) == uri
	})
}

func (s *sessionState) addPage(request jsonrpc.Message, result rawjson.Value) {
	if rawjson.Text(rawjson.Get(request.Params, "cursor")) == "" {
		delete(s.paging, request.Method)
	}
	page := rawjson.Members(result)
	sum := s.paging[request.Method].with(page.Get(itemsKeys[request.Method]))
	s.paging[request.Method] = sum
	_, known := s.lists[request.Method]
	if !known || page.Text("nextCursor") == "" {
		s.lists[request.Method] = sum
	}
}

func newSessionState() *sessionState {
	return &sessionState{lists: map[string]digest{}, paging: map[string]digest{}}
}

// open returns the kept request that awaits a reply with this id, or nil.
func (s *sessionState) open(id jsonrpc.ID) *keptRequest {
	for _, kept := range s.kept {
		if !kept.answered && kept.ID == id.Key() {
			return kept
		}
	}
	return nil
}

// listen returns the open subscriptions/listen with this id, or nil.
func (s *sessionState) listen(id jsonrpc.ID) *keptRequest {
	if kept := s.open(id); kept != nil && kept.Method == schema.MethodListen {
		return kept
	}
	return nil
}

func (s *sessionState) remove(request *keptRequest) {
	s.kept = slices.DeleteFunc(s.kept, func(kept *keptRequest) bool { return kept == request })
}

func subscriptionOf(notification jsonrpc.Message) jsonrpc.ID {
	return wire.IDAt(notification.Params, "_meta", schema.MetaSubscriptionID)
}
