package check

import (
	"cmp"
	"maps"
	"slices"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// maxTracked bounds the connections, and the open requests of each, that are remembered.
const maxTracked = 4096

// run is what is known of a server from one restart to the next.
type run struct {
	checker     *Checker
	connections map[string]*connection
	ended       bool
	// discovered has the capabilities for stateless requests, which may each have a connection of their own.
	discovered schema.ServerCapabilities

	traffic *report
	// listed has the newest whole listing by its method, and paging those under way.
	listed map[string]*listing
	paging []*listing
}

type connection struct {
	began        int64
	revision     schema.Revision
	capabilities schema.ServerCapabilities
	open         map[jsonrpc.ID]*request
	// lastQuestion is the Seq of the server's latest request.
	lastQuestion int64
	http         bool
	// batched says that the client has sent a batch, and so may get one.
	batched bool
	// refused says that an HTTP request was turned down, with an error that may have any id.
	refused bool
	// muddled says that the client's fault, or a lost record, may explain a reply that fits no request.
	muddled bool
}

// request is what its reply is judged by.
type request struct {
	exchange     int64
	method, name string
	cursor       *string
	revision     schema.Revision
	// faulty marks one that the client got wrong.
	faulty bool
}

func newRun(checker *Checker) *run {
	return &run{checker: checker, connections: map[string]*connection{}, traffic: newReport(checker.Mask), listed: map[string]*listing{}}
}

func (r *run) over() bool { return r.ended && len(r.connections) == 0 }

func (r *run) connectionOf(record capture.Record) *connection {
	conn := r.connections[record.Connection]
	if conn == nil {
		conn = &connection{began: record.Seq, open: map[jsonrpc.ID]*request{}}
		forgetOld(r.connections, func(c *connection) int64 { return c.began })
		r.connections[record.Connection] = conn
	}
	return conn
}

// forgetOld drops the older half of a map that is full.
func forgetOld[K comparable, V any](tracked map[K]V, seq func(V) int64) {
	if len(tracked) < maxTracked {
		return
	}
	keys := slices.SortedFunc(maps.Keys(tracked), func(a, b K) int { return cmp.Compare(seq(tracked[a]), seq(tracked[b])) })
	for _, key := range keys[:len(keys)/2] {
		delete(tracked, key)
	}
}

func (r *run) take(record capture.Record) {
	conn := r.connections[record.Connection]
	switch {
	case record.Kind == capture.KindDisconnect:
		delete(r.connections, record.Connection)
		r.ended = true
	case record.Kind == capture.KindConnect:
		r.connectionOf(record)
	case record.Kind == capture.KindMessage || record.Kind == capture.KindNoise:
		if record.Dir == capture.ToServer {
			r.connectionOf(record).fromClient(record)
		} else {
			r.fromServer(cmp.Or(conn, &connection{}), record)
		}
	case record.Kind == capture.KindGap || record.Kind == capture.KindUnreadable:
		for _, conn := range r.connections {
			conn.muddled = true
		}
	case conn == nil:
	case record.Kind == capture.KindHTTPResponse && record.HTTP != nil:
		conn.http, conn.refused = true, conn.refused || record.HTTP.Status >= 400
	case record.Kind == capture.KindAbandoned:
		if asked := conn.open[conn.idOf(record.Exchange)]; asked != nil {
			r.judgeSilence(conn, asked, record)
		}
	}
}

func (c *connection) idOf(exchange int64) jsonrpc.ID {
	for id, asked := range c.open {
		if asked.exchange == exchange {
			return id
		}
	}
	return ""
}

func (c *connection) fromClient(record capture.Record) {
	messages, batch, err := jsonrpc.Parse(record.Raw)
	c.batched = c.batched || batch
	c.muddled = c.muddled || err != nil || record.Truncated
	for _, message := range messages {
		if message.Kind != jsonrpc.Request {
			continue
		}
		c.muddled = c.muddled || record.Fault != ""
		params := rawjson.Members(message.Params)
		asked := &request{
			exchange: record.Seq, method: message.Method, name: cmp.Or(params.Text("name"), params.Text("uri")), faulty: record.Fault != "",
			revision: schema.Revision(rawjson.Text(rawjson.Get(params.Get("_meta"), schema.MetaRevision))),
		}
		if cursor := params.Get("cursor"); cursor != nil && rawjson.Kind(cursor) != 'n' {
			asked.cursor = new(rawjson.Plain(cursor))
		}
		if message.ID != "" {
			forgetOld(c.open, func(r *request) int64 { return r.exchange })
			c.open[message.ID.Key()] = asked
		}
	}
}

func (r *run) fromServer(conn *connection, record capture.Record) {
	if record.Kind == capture.KindMessage && record.Exchange == 0 && record.Fault == "" && record.Note == "" {
		return // an ordinary notification, as labelled when it was recorded
	}
	at := site{r.traffic, "messages", cmp.Or(record.Exchange, record.Seq), record.Raw}
	if record.Kind == capture.KindNoise {
		if at.subject = "stdout"; conn.http {
			at.subject = "HTTP responses"
		}
		at.flag(noise, "The server wrote something that is not a JSON-RPC message.")
		return
	}
	messages, batch, err := jsonrpc.Parse(record.Raw)
	if err != nil || record.Truncated {
		at.flag(cannotCheck, "A message is past the limit on size or nesting.")
		return
	}
	if batch && conn.revision != "" && conn.revision != schema.Revision20250326 && !conn.batched {
		at.flag(malformedMessage, "The server sent a batch, which only revision 2025-03-26 allows.")
	}
	for _, message := range messages {
		r.judgeMessage(conn, record, message, at.showing(message.Raw))
	}
}

func (r *run) judgeMessage(conn *connection, record capture.Record, message jsonrpc.Message, at site) {
	var asked *request
	switch message.Kind {
	case jsonrpc.Request:
		conn.lastQuestion = record.Seq
	case jsonrpc.Response:
		id := message.ID.Key()
		if id == "" {
			id = conn.idOf(record.Exchange)
		}
		if asked = conn.open[id]; asked != nil {
			delete(conn.open, id)
			at.subject = asked.method
		}
	}
	switch problem := cmp.Or(message.Malformed, message.Fault); {
	case problem != "":
		at.flag(malformedMessage, "A message is malformed: "+problem+".")
	case message.Kind != jsonrpc.Response:
	case message.ID == "" && message.Error == nil:
		at.flag(unknownID, "A result has no id.")
	case asked == nil && record.Fault != "" && !conn.muddled && (message.Error == nil || message.ID != "" && !conn.refused):
		at.flag(unknownID, "A reply has an id that no open request has.")
	}
	switch {
	case asked == nil || asked.faulty || message.Malformed != "":
	case message.Error != nil:
		r.judgeRefusal(conn, asked, message.Error, at)
	default:
		r.judgeResult(conn, asked, message.Result, at)
	}
}
