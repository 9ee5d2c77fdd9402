package server

import (
	"net/http"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/core/streamable"
	"mcploupe/internal/core/wire"
)

// httpExchange is one HTTP request to the server.
type httpExchange struct {
	streamable.Exchange
	link *wire.Link
	// exchangeID links the records of this request in the capture.
	exchangeID int64
	stateless  bool
	// badRequest makes any error reply a 400.
	badRequest bool
}

func newHTTPExchange(w http.ResponseWriter, r *http.Request, link *wire.Link) *httpExchange {
	x := &httpExchange{link: link, exchangeID: capture.NewExchange}
	x.Exchange = streamable.Exchange{Writer: w, Request: r, Record: x.record, RecordMessage: x.recordMessage}
	return x
}

func (x *httpExchange) record(record capture.Record) {
	record.Exchange = x.exchangeID
	seq := x.link.Record(record)
	if x.exchangeID == capture.NewExchange {
		x.exchangeID = seq
	}
}

func (x *httpExchange) recordMessage(raw []byte) {
	x.link.Observe(capture.ToClient, wire.Packet{Raw: raw})
}

func (x *httpExchange) statusOf(reply []byte) int {
	code := streamable.ErrorCode(reply)
	status := http.StatusOK
	if x.stateless {
		status = streamable.StatelessStatus(code)
	}
	if status == http.StatusOK && code != 0 && (x.badRequest || x.ID == "") {
		return http.StatusBadRequest
	}
	return status
}

// serve hands a frame to a peer, and sends the peer's messages as the response.
func (x *httpExchange) serve(client *peer, frame wire.Frame, back replyPath) {
	response := streamable.NewResponse(&x.Exchange)
	back.header = x.Request.Header
	back.to = sender{
		send:    response.Send,
		forward: func(frame wire.Frame) <-chan error { return response.Forward(frame.Packet.Raw) },
	}
	back.reply = func(raw []byte) <-chan error { return response.SendLast(raw, x.statusOf(raw)) }
	handled := client.receive(frame, back)

	first := frame.Messages[0]
	expectsReply := frame.Batch || first.Kind == jsonrpc.Request || first.Malformed != ""
	if expectsReply {
		select {
		case <-handled:
		case <-response.Done():
		}
	} else if x.stateless {
		<-handled // the peer is closed when this request ends
	}
	started := response.Finish()
	if !started {
		x.WriteHeader(http.StatusAccepted)
	}
}
