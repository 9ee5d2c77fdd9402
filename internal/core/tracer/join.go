package tracer

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/traceline"
	"mcploupe/internal/core/wire"
)

// maxSent is how many of the latest messages to the server can be joined to a flow.
const maxSent = 4096

// sentMessages remembers the latest messages to the server. They stay after their response,
// since an adapter's lines may arrive later than that.
type sentMessages struct {
	mu     sync.Mutex
	latest []*sentMessage
}

type sentMessage struct {
	dispatch.Sent
	joined bool
}

// Sending tells the tracer of a message that is about to be sent to the server.
func (t *Tracer) Sending(message dispatch.Sent) {
	s := &t.sent
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.latest) == 2*maxSent {
		s.latest = slices.Delete(s.latest, 0, maxSent)
	}
	message.ID = message.ID.Key()
	s.latest = append(s.latest, &sentMessage{Sent: message})
}

func (s *sentMessages) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest = nil
}

// find returns the message that a flow is about, and marks it as joined.
func (s *sentMessages) find(method string, id jsonrpc.ID) (dispatch.Sent, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var found *sentMessage
	if id == "" {
		found = s.oldestUnjoined(method)
	} else {
		found = s.newestWithID(method, id.Key())
	}
	if found == nil {
		return dispatch.Sent{}, false
	}
	found.joined = true
	return found.Sent, true
}

func (s *sentMessages) oldestUnjoined(method string) *sentMessage {
	for _, message := range s.latest {
		if !message.joined && message.Method == method {
			return message
		}
	}
	return nil
}

// newestWithID prefers a message that has no flow yet. A second flow for one message is a nested chain,
// such as a mounted server's, which may have another method.
func (s *sentMessages) newestWithID(method string, id jsonrpc.ID) *sentMessage {
	var newest *sentMessage
	for _, message := range slices.Backward(s.latest) {
		if message.ID != id {
			continue
		}
		if !message.joined && message.Method == method {
			return message
		}
		if newest == nil {
			newest = message
		}
	}
	return newest
}

// join finds the exchange that a flow belongs to, or starts one.
func (c *connection) join(open *flow, method string, id jsonrpc.ID, message []byte) {
	if message == nil {
		open.origin = dispatch.Sent{Exchange: capture.NewExchange, Record: c.tracer.link.Record}
		return
	}
	if sent, found := c.tracer.sent.find(method, id); found {
		open.origin = sent
		return
	}
	if outer := c.enclosingFlow(open.session, method, id); outer != nil {
		open.origin = outer.origin
		return
	}
	open.rebuilt = c.rebuild(open, method, id, message)
}

// enclosingFlow returns the open flow within which a nested chain runs, or nil.
// Clients without sessions may use the same id at once, so there only another method counts as nested.
func (c *connection) enclosingFlow(session, method string, id jsonrpc.ID) *flow {
	for _, other := range c.flows {
		sameRequest := id != "" && other.rebuilt != nil && other.origin.ID == id.Key() && other.session == session
		if sameRequest && (session != "" || other.origin.Method != method) {
			return other
		}
	}
	return nil
}

// rebuiltExchange is a message that did not pass through us, as under `mcploupe trace`.
// The capture gets the adapter's version of it and of its response.
type rebuiltExchange struct {
	link    *wire.Link
	message wire.Message
}

func (c *connection) rebuild(open *flow, method string, id jsonrpc.ID, message []byte) *rebuiltExchange {
	if id == "" && !strings.HasPrefix(method, "notifications/") {
		id = jsonrpc.ID(rawjson.Quote("unknown-" + strconv.FormatInt(open.number, 10)))
		message = rawjson.Set(message, rawjson.Value(id), "id")
	}
	link := wire.NewLink(c.tracer.store, traceline.MaxLine)
	link.SetSession(open.session)
	frame := link.Observe(capture.ToServer, wire.Packet{Raw: message})
	exchange := &rebuiltExchange{link: link, message: wire.Message{Exchange: frame.Seq}}
	if len(frame.Messages) == 1 {
		exchange.message = frame.Messages[0]
	}
	link.Record(capture.Record{
		Kind:     capture.KindNote,
		Exchange: frame.Seq,
		Note:     "These messages are rebuilt from the server's objects. For the bytes on the wire, use a tap.",
	})
	open.origin = dispatch.Sent{
		ID:       id.Key(),
		Method:   method,
		Exchange: frame.Seq,
		Session:  dispatch.StatelessSession(exchange.message.Params),
		Record:   link.Record,
	}
	if open.origin.Session == nil && open.session != "" {
		open.origin.Session = dispatch.NewSession(dispatch.Identity{ID: open.session})
	}
	return exchange
}

// finish records the response, or that none is known.
func (r *rebuiltExchange) finish(lastMessage string) {
	if r.message.Kind != jsonrpc.Request {
		return
	}
	envelope := rawjson.Members([]byte(lastMessage))
	if !envelope.Has("result") && !envelope.Has("error") {
		r.link.Abandon(capture.ToServer, r.message, capture.OutcomeCancelled, "The adapter saw no response.")
		return
	}
	response := envelope.With("id", rawjson.Value(r.message.ID)).Raw()
	r.link.Observe(capture.ToClient, wire.Packet{Raw: response})
}
