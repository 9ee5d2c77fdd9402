package check

import (
	"cmp"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/exchange"
)

// maxTracked limits the connections that are tracked, and the pending requests of each.
const maxTracked = 4096

// run is what is known about a server from one restart to the next.
type run struct {
	checker      *Checker
	connections  map[string]*connection
	disconnected bool
	// discovered has the capabilities for stateless requests, which may each use a new connection.
	discovered schema.ServerCapabilities

	// traffic has the findings that do not belong to a listing.
	traffic *report
	// listed has the newest complete listing, by method.
	listed map[string]*listing
	// paging has the listings that wait for their next page.
	paging []*listing
}

type connection struct {
	firstSeq     int64
	version      schema.Revision
	capabilities schema.ServerCapabilities
	pending      exchange.Pending[*request]
	// lastServerRequest is the Seq of the server's latest request.
	lastServerRequest int64
	http              bool
	// sentBatch is set once the client has sent a batch, and so may receive one.
	sentBatch bool
	// sawHTTPError is set once an HTTP request has failed. The error in its body may have any id.
	sawHTTPError bool
	// forbiddenProbe is the exchange of a server/discover that got status 403, and badRequest of the last 400.
	forbiddenProbe, badRequest int64
	// unreliable is set once a client error or a lost record could explain a reply that matches no request.
	unreliable bool
}

// request is what is needed to check a reply.
type request struct {
	exchange     int64
	method, name string
	cursor       *string
	version      schema.Revision
	// invalid marks a request that the client got wrong.
	invalid bool
	// altered says that the client's reply is not the server's own, and paused that it waited at a breakpoint.
	altered, paused bool
}

func newRun(checker *Checker) *run {
	return &run{
		checker:     checker,
		connections: map[string]*connection{},
		traffic:     newReport(checker.Mask),
		listed:      map[string]*listing{},
	}
}

func (r *run) ended() bool { return r.disconnected && len(r.connections) == 0 }

func (r *run) connectionOf(record capture.Record) *connection {
	conn := r.connections[record.Connection]
	if conn == nil {
		conn = &connection{firstSeq: record.Seq, pending: exchange.Pending[*request]{Capacity: maxTracked}}
		exchange.DropOldest(r.connections, maxTracked, func(c *connection) int64 { return c.firstSeq })
		r.connections[record.Connection] = conn
	}
	return conn
}

func (r *run) addRecord(record capture.Record) {
	conn := r.connections[record.Connection]
	switch record.Kind {
	case capture.KindConnect:
		r.connectionOf(record)
	case capture.KindDisconnect:
		delete(r.connections, record.Connection)
		r.disconnected = true
	case capture.KindMessage, capture.KindNoise:
		if record.Dir == capture.ToServer {
			r.connectionOf(record).fromClient(record)
		} else {
			r.checkErrorBody(conn, record)
			r.fromServer(cmp.Or(conn, &connection{}), record)
		}
	case capture.KindHTTPBody:
		r.checkErrorBody(conn, record)
	case capture.KindListener, capture.KindHold:
		if conn != nil {
			r.addStep(conn, record)
		}
	case capture.KindGap, capture.KindUnreadable:
		for _, conn := range r.connections {
			conn.unreliable = true
		}
	case capture.KindAuth:
		if record.Fault != "" {
			site{r.traffic, "sign-in", cmp.Or(record.Exchange, record.Seq), []byte(record.Method)}.add(oauthDeviation, record.Fault)
		}
	case capture.KindHTTPResponse:
		if conn != nil && record.HTTP != nil {
			r.checkStatus(conn, record)
		}
	case capture.KindAbandoned:
		if conn == nil {
			return
		}
		if req := conn.pending.Linked(record.Exchange); req != nil && !req.altered && !req.paused {
			r.checkNoReply(conn, req, record)
		}
	}
}

func (c *connection) fromClient(record capture.Record) {
	messages, batch, err := jsonrpc.Parse(record.Raw)
	c.sentBatch = c.sentBatch || batch
	c.unreliable = c.unreliable || err != nil || record.Truncated
	for _, message := range messages {
		if message.Kind != jsonrpc.Request {
			continue
		}
		c.unreliable = c.unreliable || record.Fault != ""
		if message.ID != "" {
			c.pending.Add(message.ID, record.Seq, newRequest(record, message))
		}
	}
}

func newRequest(record capture.Record, message jsonrpc.Message) *request {
	params := rawjson.Members(message.Params)
	req := &request{
		exchange: record.Seq,
		method:   message.Method,
		name:     cmp.Or(params.Text("name"), params.Text("uri")),
		version:  schema.Revision(rawjson.Text(rawjson.Get(params.Get("_meta"), schema.MetaRevision))),
		invalid:  record.Fault != "",
	}
	if cursor := params.Get("cursor"); cursor != nil && rawjson.Kind(cursor) != 'n' {
		req.cursor = new(rawjson.Plain(cursor))
	}
	return req
}

func (r *run) fromServer(conn *connection, record capture.Record) {
	if record.Kind == capture.KindMessage && record.Exchange == 0 && record.Fault == "" && record.Note == "" {
		return // a valid notification: skip parsing, since there may be millions
	}
	at := site{r.traffic, "messages", cmp.Or(record.Exchange, record.Seq), record.Raw}
	if record.Kind == capture.KindNoise {
		at.subject = "stdout"
		if conn.http {
			at.subject = "HTTP responses"
		}
		at.add(noise, "The server wrote something that is not a JSON-RPC message.")
		return
	}
	messages, batch, err := jsonrpc.Parse(record.Raw)
	if err != nil || record.Truncated {
		at.add(cannotCheck, "A message exceeds the size, batch or nesting limit.")
		return
	}
	if batch && conn.version != "" && conn.version != schema.Revision20250326 && !conn.sentBatch {
		at.add(malformedMessage, "The server sent a batch, which only protocol version 2025-03-26 allows.")
	}
	for _, message := range messages {
		r.checkMessage(conn, record, message, at.withEvidence(message.Raw))
	}
}

func (r *run) checkMessage(conn *connection, record capture.Record, message jsonrpc.Message, at site) {
	var req *request
	switch message.Kind {
	case jsonrpc.Request:
		conn.lastServerRequest = record.Seq
	case jsonrpc.Response:
		req = conn.takeRequest(record, message)
	}
	if req != nil && req.altered {
		return
	}
	if req != nil {
		at.subject = req.method
	}
	switch problem := cmp.Or(message.Malformed, message.Fault); {
	case problem != "":
		at.add(malformedMessage, "A message is malformed: "+problem+".")
	case message.Kind != jsonrpc.Response:
	case message.ID == "" && message.Error == nil:
		at.add(unknownID, "A result has no id.")
	case req == nil && record.Fault != "" && !conn.explainsUnmatched(message):
		at.add(unknownID, "A reply's id matches no pending request.")
	}
	r.checkReply(conn, req, message, at)
}

func (r *run) checkReply(conn *connection, req *request, message jsonrpc.Message, at site) {
	if req == nil || req.invalid || message.Malformed != "" {
		return
	}
	if message.Error != nil {
		r.checkError(conn, req, message.Error, at)
	} else {
		r.checkResult(conn, req, message.Result, at)
	}
}

// takeRequest returns the request that a reply answers, or nil.
// Only a reply with no usable id is paired by its record's link, since a wrong id is a finding.
func (c *connection) takeRequest(record capture.Record, reply jsonrpc.Message) *request {
	if reply.ID == "" || reply.ID == `""` && record.Exchange != 0 {
		return c.pending.Take("", record.Exchange)
	}
	return c.pending.Take(reply.ID, 0)
}

// explainsUnmatched reports whether a correct server could have sent this reply that matches no request.
func (c *connection) explainsUnmatched(reply jsonrpc.Message) bool {
	return c.unreliable || reply.Error != nil && (reply.ID == "" || c.sawHTTPError)
}
